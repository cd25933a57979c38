"""One sweep over k, and everything that the Choose k page shows of it."""

from functools import reduce
from operator import or_
from typing import NamedTuple

from clustering.evaluation.criteria import STAGES, Criteria, measure
from clustering.evaluation.sweep import Sweep, sweep_k
from clustering.evaluation.verdict import Verdict, give_verdict
from clustering_ui.cache import cached
from clustering_ui.data import Data
from clustering_ui.parameters.judging import DEFAULT_K_MAX


class Plan(NamedTuple):
    method: str = "kmeans"
    k_max: int = DEFAULT_K_MAX
    linkage: str = "ward"


@cached
def sweep_of(data: Data, plan: Plan) -> Sweep:
    return sweep_k(data.values, plan.k_max, method=plan.method, linkage=plan.linkage)


@cached
def measured(data: Data, plan: Plan, stage: str) -> Criteria:
    return measure(sweep_of(data, plan), stage)


@cached
def verdict_for(data: Data, plan: Plan) -> Verdict:
    stages = (measured(data, plan, stage) for stage in STAGES if stage != "stability")
    return give_verdict(sweep_of(data, plan), reduce(or_, stages))


@cached
def verdict_of(data: Data) -> str:
    """The verdict of the default k-means sweep. Every stage samples large data."""
    return verdict_for(data, Plan()).text
