"""The last stage of choosing k: what `find_clusters` finds, set beside a sweep and its curves."""

from dataclasses import dataclass

import numpy as np

from clustering.evaluation.criteria import Criteria
from clustering.evaluation.finding import wording
from clustering.evaluation.finding.found import Found
from clustering.evaluation.finding.grouping import Grade, refines
from clustering.evaluation.partitions import K_LIMIT
from clustering.evaluation.sweep import Sweep

# Clusters that overlap are still clear when every valley is this many standard errors deep.
CLEAR = 5.0
# The swept method fits the clusters when it places this share of the rows alike.
FITS = 0.95


@dataclass(frozen=True)
class Verdict:
    """`best_k` is 1 when there is no evidence of clusters. `non_round` points to DBSCAN."""

    best_k: int
    text: str
    runner_up: int | None = None
    non_round: bool = False
    evidence: Grade = "none"


def stages_for_verdict(sweep: Sweep) -> tuple[str, ...]:
    """The stages that `give_verdict` reads, so that it need not wait for the others."""
    return ("silhouette", "information") if sweep.mixtures else ("silhouette",)


def give_verdict(sweep: Sweep, criteria: Criteria) -> Verdict:
    """The count comes from `sweep.found`. The criteria can only add a runner-up."""
    found, grade = sweep.found, sweep.found.grade
    k = found.free.n_groups
    if sweep.k_max == 1:
        return Verdict(1, "Nothing to compare: the rows or k_max allow only one cluster.")
    if k > sweep.k_max:
        advice = "raise k_max to see them" if k <= K_LIMIT else "use Find the clusters to see them"
        text = f"{k} clusters, but no k above {sweep.k_max} was tried, so {advice}."
        return Verdict(sweep.k_max, text, non_round=not found.is_round, evidence=grade)
    picks = {key: curve.pick for key, curve in criteria.curves.items()}
    if grade == "none":
        return _no_clusters(sweep, picks.get("bic") if sweep.mixtures else None)
    if not found.is_round and not _sweep_fits(sweep):
        text = (
            f"{k} dense groups, but they are not round. These criteria assume round clusters, "
            "so their picks mislead here: use DBSCAN."
        )
        return Verdict(k, text, non_round=True, evidence=grade)

    runner_up, reason = _second_thought(sweep, picks)
    text = _headline(found, says_overlap=runner_up is None)
    if runner_up:
        text += f"; {runner_up} is also defensible, because {reason}"
    if not found.is_round:
        method = "a mixture" if sweep.mixtures else "this method"
        text += f". They are not round, but {method} fits them"
    return Verdict(k, f"{text}.", runner_up, evidence=grade)


def explain_disagreement(verdict: Verdict, criteria: Criteria) -> str:
    """Why some curves pick another k, or nothing if they all agree."""
    picks = {key: curve.pick for key, curve in criteria.curves.items() if curve.pick}
    others = {pick for key, pick in picks.items() if key != "inertia"} - {verdict.best_k}
    if not others or verdict.non_round:
        return ""
    if verdict.evidence == "none":
        return (
            f"Curves pick {_listed(others)}, but they only compare splits, and one cloud has a "
            "best split too. No split runs through a valley."
        )
    said = []
    if fewer := {pick for pick in others if pick < verdict.best_k}:
        said.append(f"Curves that pick {_listed(fewer)} join groups with a valley between them.")
    if more := {pick for pick in others if pick > verdict.best_k}:
        said.append(f"Curves that pick {_listed(more)} split a group where no valley is sure.")
    return " ".join(said)


def _listed(counts: set[int]) -> str:
    *most, last = map(str, sorted(counts))
    return f"{', '.join(most)} or {last}" if most else last


def _no_clusters(sweep: Sweep, bic_pick: int | None) -> Verdict:
    said = ["No evidence of clusters: the rows form one cloud, with no valley in it."]
    runner_up = bic_pick if bic_pick and bic_pick > 1 else None
    if runner_up:
        said.append(f"BIC prefers {runner_up} components, which may just describe its shape.")
    if n_far := int(sweep.found.outlying(sweep.judged).sum()):
        said.append(wording.about_outliers(n_far))
    return Verdict(1, " ".join(said + wording.about_few_rows(sweep.found)), runner_up)


def _sweep_fits(sweep: Sweep) -> bool:
    """Whether the swept method, at the right k, gives the clusters that were found."""
    if not sweep.space.metric.is_length:
        return False
    own, found = sweep.labels[sweep.found.n_clusters - 1], sweep.found.predict(sweep.points)
    return refines(own, found, FITS) and refines(found, own, FITS)


def _headline(found: Found, says_overlap: bool) -> str:
    k, borders = found.n_clusters, found.grouping.borders
    if found.grade == "distinct":
        return f"{k} clusters, clearly"
    if min(border.sureness for border in borders) < CLEAR:
        return f"Probably {k} clusters, though they overlap"
    return (
        f"{k} clusters, clearly, though some overlap" if says_overlap else f"{k} clusters, clearly"
    )


def _second_thought(sweep: Sweep, picks: dict[str, int | None]) -> tuple[int | None, str]:
    """A defensible other k, if there is one, and the reason."""
    found, coarser = sweep.found, picks.get("silhouette")
    k = found.n_clusters
    if coarser and coarser < k and (joined := found.with_count(coarser).grouping).has_gaps:
        homes = np.bincount(joined.labels[np.unique(found.grouping.labels, return_index=True)[1]])
        merged = homes[homes > 1]
        if len(merged) == 1:
            return coarser, f"{merged[0]} of the {k} lie close together"
        return coarser, f"the {k} fall into {coarser} groups that lie well apart"
    by_bic = picks.get("bic") if sweep.mixtures else None
    return (by_bic, "BIC prefers it") if by_bic and by_bic != k else (None, "")
