"""Choosing k in one call. Pages call the same stages one by one, to show quick curves first."""

from dataclasses import dataclass
from functools import reduce
from operator import or_

from clustering.arrays import Integers
from clustering.distance.edge import Source
from clustering.evaluation.criteria import STAGES, Criteria, Criterion, measure
from clustering.evaluation.sweep import Sweep, sweep_k
from clustering.evaluation.verdict import Verdict, explain_disagreement, give_verdict


@dataclass(frozen=True)
class KChoice:
    sweep: Sweep
    criteria: Criteria
    verdict: Verdict

    @property
    def best_k(self) -> int:
        """The number of clusters; 1 means that there is no evidence of any."""
        return self.verdict.best_k

    @property
    def disagreement(self) -> str:
        """Why some curves pick another k than the verdict, if any do."""
        return explain_disagreement(self.verdict, self.criteria)

    @property
    def curves(self) -> dict[str, Criterion]:
        return self.criteria.curves

    @property
    def labels(self) -> tuple[Integers, ...]:
        """`labels[k - 1]` splits `sweep.rows` of the data into k clusters."""
        return self.sweep.labels


def choose_k(
    X: Source,
    k_max: int,
    *,
    method: str = "kmeans",
    linkage: str = "ward",
    metric: str | None = None,
    seed: int = 0,
) -> KChoice:
    """Cluster `X` for k = 1…`k_max`, measure every criterion, and give a verdict.

    `method` is `"kmeans"`, `"hierarchical"` (with `linkage`), `"mixture"` or `"kmedoids"`.
    """
    sweep = sweep_k(X, k_max, method=method, linkage=linkage, metric=metric, seed=seed)
    criteria = reduce(or_, (measure(sweep, stage) for stage in STAGES))
    return KChoice(sweep, criteria, give_verdict(sweep, criteria))
