"""The last stage of choosing k: one number, and a sentence or two that a person can quote."""

from dataclasses import dataclass

import numpy as np

from clustering.errors import InputError
from clustering.evaluation.criteria import Criteria
from clustering.evaluation.evidence import ENOUGH_ROWS, FEWEST_ROWS
from clustering.evaluation.gap import Gap
from clustering.evaluation.partitions import K_LIMIT, sweep_limit
from clustering.evaluation.shape import count_non_round_groups
from clustering.evaluation.sweep import Sweep

# Clusters are clear when the gain is strong and they hardly overlap.
CLEAR_SEPARATION = 4.0
# In many dimensions clusters can part along one line and still be mingled in all the others.
CLEAR_SILHOUETTE = 0.25
SECOND_OPINIONS = {"silhouette": "the silhouette", "calinski_harabasz": "Calinski–Harabasz"}


@dataclass(frozen=True)
class Verdict:
    """`best_k` is 1 when there is no evidence of clusters. `non_round` points to DBSCAN."""

    best_k: int
    text: str
    runner_up: int | None = None
    non_round: bool = False


def decide_k(gap: Gap, non_round_groups: int | None, bic_pick: int | None = None) -> int:
    """The rule. `bic_pick` is for mixtures, where it counts the clusters that the gap has found."""
    if non_round_groups and not _are_chains(gap, non_round_groups):
        return non_round_groups
    return bic_pick if bic_pick and min(bic_pick, gap.best_k) > 1 else gap.best_k


def _are_chains(gap: Gap, groups: int) -> bool:
    """Whether dense groups are only round clusters that touch, and so not an odd shape."""
    return gap.best_k > groups and _distinct(gap)


def _distinct(gap: Gap) -> bool:
    return bool(gap.evidence.separation[gap.best_k - 1] >= CLEAR_SEPARATION)


def stages_for_verdict(sweep: Sweep) -> tuple[str, ...]:
    """The stages that `give_verdict` reads, so that it need not wait for the others."""
    return (*SECOND_OPINIONS, "gap", *["information"] * bool(sweep.mixtures))


def give_verdict(sweep: Sweep, criteria: Criteria) -> Verdict:
    """Judge from the gap, and for mixtures BIC. Other criteria may add a runner-up."""
    picks = {key: curve.pick for key, curve in criteria.curves.items()}
    if criteria.gap is None or (sweep.mixtures and "bic" not in picks):
        raise InputError("Measure the gap stage first, and for mixtures the information stage.")
    if sweep.k_max == 1:
        return Verdict(1, "Nothing to compare: the rows or k_max allow only one cluster.")
    groups = count_non_round_groups(sweep.points, seed=sweep.seed)
    if groups and (groups > sweep.k_max or _are_chains(criteria.gap, groups)):
        groups = None
    # BIC cannot overrule a k at which it is not defined.
    bic_judges = sweep.mixtures and not np.isnan(
        criteria.curves["bic"].values[criteria.gap.best_k - 1]
    )
    bic_pick = picks["bic"] if bic_judges else None
    k = decide_k(criteria.gap, groups, bic_pick)

    if groups and groups == bic_pick:
        return Verdict(k, f"{k} clusters, clearly. They are not round, but a mixture fits them.")
    if groups:
        text = (
            f"{k} dense groups, but they are not round. These criteria assume round clusters, "
            "so their picks mislead here: use DBSCAN."
        )
        return Verdict(k, text, non_round=True)
    if k == 1:
        return _no_clusters(sweep, bic_pick)
    runner_up, remark = _second_thought(sweep, criteria.gap, picks, k)
    if k == sweep.k_max and sweep_limit(sweep.points, K_LIMIT) > k:
        remark += f". No k above {k} was tried, so raise k_max to look for more"
    return Verdict(k, f"{_headline(sweep, criteria.gap, criteria, k)}{remark}.", runner_up)


def _no_clusters(sweep: Sweep, bic_pick: int | None) -> Verdict:
    if bic_pick and bic_pick > 1:
        text = (
            f"No evidence of clusters that stand apart. BIC prefers {bic_pick} components, "
            "which may describe overlapping groups or just the shape of one."
        )
        return Verdict(1, text, bic_pick)
    text = (
        f"No evidence of clusters: up to k = {sweep.k_max}, "
        "the data split no better than evenly spread points do."
    )
    if len(sweep.points) < ENOUGH_ROWS:
        text += f" With only {len(sweep.points)} rows, real groups are easy to miss."
    return Verdict(1, text)


def _headline(sweep: Sweep, gap: Gap, criteria: Criteria, k: int) -> str:
    strays = int((np.bincount(sweep.labels[k - 1]) < FEWEST_ROWS).sum())
    if strays and len(sweep.points) >= ENOUGH_ROWS:
        what = "is just an outlier" if strays == 1 else "are just outliers"
        return f"{k} clusters, but {strays} of them {what} of one or two rows"
    if k != gap.best_k:
        return f"{k} clusters, by BIC"
    if not _distinct(gap):
        return f"Probably {k} clusters, though they overlap"
    silhouette = criteria.curves.get("silhouette")
    mingled = silhouette is not None and silhouette.values[k - 1] < CLEAR_SILHOUETTE
    return (
        f"{k} clusters, clearly"
        if gap.evidence.strong and not mingled
        else f"Probably {k} clusters"
    )


def _second_thought(
    sweep: Sweep, gap: Gap, picks: dict[str, int | None], k: int
) -> tuple[int | None, str]:
    """A defensible other k, if there is one, and the end of the verdict's sentence."""
    if k != gap.best_k:
        return gap.best_k, f"; {gap.best_k} is also defensible, because the gap statistic picks it"
    coarser = picks.get("silhouette")
    if coarser and coarser < k and coarser in gap.evidence.well_apart:
        reason = _what_merges(sweep, k, coarser)
        return coarser, f"; {coarser} is also defensible, because {reason}"
    if k not in gap.evidence.well_apart:
        for key, name in SECOND_OPINIONS.items():
            other = picks.get(key)
            if other and other != k and other <= k + 1 and gap.evidence.passes(other):
                return other, f"; {other} is also defensible, because {name} prefers it"
    return None, ""


def _what_merges(sweep: Sweep, k: int, coarser: int) -> str:
    fine, coarse = sweep.labels[k - 1], sweep.labels[coarser - 1]
    homes = np.bincount([np.bincount(coarse[fine == each]).argmax() for each in np.unique(fine)])
    merged = homes[homes > 1]
    if len(merged) == 1:
        return f"{merged[0]} of the {k} lie close together"
    return f"the {k} fall into {coarser} groups that lie well apart"
