"""One sweep over k, and everything that the Choose k page shows of it."""

from dataclasses import dataclass, replace
from functools import reduce
from operator import or_
from typing import NamedTuple, cast

import numpy as np

from clustering.arrays import Integers
from clustering.data.projection import principal_components
from clustering.evaluation.criteria import SILHOUETTE_ROWS, Criteria, Criterion, measure
from clustering.evaluation.gap import gap_statistic
from clustering.evaluation.matching import renumber
from clustering.evaluation.partitions import cluster_means
from clustering.evaluation.silhouette import silhouette
from clustering.evaluation.sweep import Sweep, sweep_k
from clustering.evaluation.verdict import Verdict, give_verdict, stages_for_verdict
from clustering.prepared_data import Data
from clustering_ui.features.choose_k import k_curves
from clustering_ui.features.choose_k.parameters import DEFAULT_K_MAX, DEFAULT_REFERENCES
from clustering_ui.figures import theme
from clustering_ui.figures.figure import Figure
from clustering_ui.figures.mixture import ellipses
from clustering_ui.figures.scatter import MOST_POINTS, Cloud
from clustering_ui.figures.silhouette import silhouette_plot
from clustering_ui.runtime.cache import cached
from clustering_ui.settings.parameter import Number
from clustering_ui.settings.settings import Settings
from clustering_ui.settings.shared import METHOD_NAMES
from clustering_ui.settings.table import parameter
from clustering_ui.text import count, duration

SMALL_SCATTER_POINTS = 1500


class Plan(NamedTuple):
    method: str = "kmeans"
    k_max: int = DEFAULT_K_MAX
    linkage: str = "ward"
    # The distance that the method uses, and why that is not the one in force.
    metric: str = "euclidean"
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, settings: Settings) -> "Plan":
        """The plan for these settings, less what the method cannot use."""
        run = settings.run(settings["sweep"])
        most = int(cast(Number, parameter(str(run.declared.count))).high)
        linkage = run.settings.get("linkage", "ward")
        return cls(run.method, min(settings["k_max"], most), linkage, run.metric, run.notes)


class CurveGuide(NamedTuple):
    """`picks` words the pick. `cost` is the work for one k, with n rows and d features."""

    title: str
    stage: str
    picks: str
    cost: str


CURVES = {
    "inertia": CurveGuide("Inertia (a hint)", "inertia", "Elbow at", "n·d"),
    "silhouette": CurveGuide("Silhouette", "silhouette", "Highest at", "n²·d"),
    "calinski_harabasz": CurveGuide("Calinski–Harabasz", "calinski_harabasz", "Highest at", "n·d"),
    "davies_bouldin": CurveGuide("Davies–Bouldin", "davies_bouldin", "Lowest at", "n·d + k²·d"),
    "gap": CurveGuide("Gap statistic", "gap", "Verdict at", "a fit per reference"),
    "stability": CurveGuide("Stability", "stability", "Last stable at", "a fit per resample"),
    "bic": CurveGuide("BIC", "information", "Lowest at", "a mixture fit"),
    "aic": CurveGuide("AIC", "information", "Lowest at", "BIC's fit again"),
}


@dataclass(frozen=True)
class Swept:
    """A finished sweep. Figures follow its plan, so all agree while a newer one is under way."""

    plan: Plan
    k_max: int
    seconds: float


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    basis: str


@cached
def sweep_of(data: Data, plan: Plan) -> Sweep:
    space = data.space(plan.metric)
    # Under the distances that suit a table by its columns, the verdict is that of the Find page.
    features = data.values if space.metric.read or data.prepared.distances is not None else None
    return sweep_k(space, plan.k_max, method=plan.method, linkage=plan.linkage, features=features)


@cached
def swept(data: Data, plan: Plan) -> Swept:
    sweep = sweep_of(data, plan)
    return Swept(plan, sweep.k_max, sweep.seconds)


@cached
def measured(data: Data, plan: Plan, stage: str) -> Criteria:
    return measure(sweep_of(data, plan), stage)


@cached
def judgement(data: Data, plan: Plan) -> Judgement:
    sweep = sweep_of(data, plan)
    stages = (measured(data, plan, stage) for stage in stages_for_verdict(sweep))
    method = METHOD_NAMES[plan.method]
    if "linkage" in sweep.run.settings:
        method += f", {plan.linkage}"
    if not sweep.space.is_euclidean:
        method += f", {sweep.space.metric.phrase}"
    basis = " ".join([f"{method}, k = 1 to {sweep.k_max}.", *plan.notes, *sweep.notes])
    return Judgement(give_verdict(sweep, reduce(or_, stages)), basis)


@cached
def verdict_of(data: Data) -> str:
    """The verdict of the default k-means sweep. Every stage samples large data."""
    return judgement(data, Plan()).verdict.text


@cached
def curve_views(data: Data, plan: Plan, stage: str) -> dict[str, tuple[Criterion, Figure]]:
    views = {}
    for key, curve in measured(data, plan, stage).curves.items():
        pick = f"{CURVES[key].picks} k = {curve.pick}" if curve.pick else "No pick"
        if key == "gap" and (top := int(np.nanargmax(curve.values)) + 1) != curve.pick:
            pick = f"Verdict {curve.pick}, highest at {top}"
        caption = f"{pick} ({duration(curve.seconds)})"
        views[key] = curve, k_curves.criterion_plot(curve, CURVES[key].title, caption)
    return views


def _numbers(data: Data, sweep: Sweep, k: int) -> Integers:
    """The numbers under which these clusters appear on every other page."""
    reference = replace(data.reference, cells=data.reference.cells[sweep.rows])
    return reference.numbers_for(sweep.labels[k - 1], k)


def _scatter(data: Data, sweep: Sweep, k: int, most: int = MOST_POINTS) -> Figure:
    numbers, own = _numbers(data, sweep, k), sweep.labels[k - 1]
    labels = renumber(own, numbers)
    cloud = Cloud.of(data.only(sweep.rows), labels, most=most)
    picture = cloud.colored(labels)
    if sweep.mixtures:
        return picture.adding(shapes=ellipses(data, sweep.mixtures[k - 1], numbers))
    return picture.adding(cloud.centers(cluster_means(cloud.data.values, own)))


@cached
def clustering_view(data: Data, plan: Plan, k: int) -> Figure:
    sweep = sweep_of(data, plan)
    sizes = np.bincount(sweep.labels[k - 1])
    sizes = sizes[sizes > 0]
    rows = count(int(sizes.max()), "row")
    rows = rows if sizes.min() == sizes.max() else f"{sizes.min():,} to {rows}"
    return _scatter(data, sweep, k).but(caption=f"{count(len(sizes), 'cluster')} of {rows}")


@cached
def silhouette_pair(data: Data, plan: Plan, k: int) -> tuple[Figure, Figure]:
    sweep = sweep_of(data, plan)
    labels = renumber(sweep.labels[k - 1], _numbers(data, sweep, k))
    score = silhouette(sweep.points, labels, sample_size=SILHOUETTE_ROWS, seed=sweep.seed)
    bands = silhouette_plot(score, labels).but(title=f"k = {k}")
    points = _scatter(data, sweep, k, most=SMALL_SCATTER_POINTS)
    return bands, points.but(caption=f"The {k} clusters behind it.")


@cached
def stability_view(data: Data, plan: Plan, k: int) -> Figure:
    stability = measured(data, plan, "stability").stability[k - 1]
    return k_curves.stability_plot(stability, _numbers(data, sweep_of(data, plan), k))


@cached
def gap_views(data: Data, plan: Plan, reference: str, n_references: int) -> tuple[Figure, ...]:
    """The data, one reference, both W curves and the gap."""
    sweep, gap = sweep_of(data, plan), None
    if (reference, n_references) == ("box", DEFAULT_REFERENCES):
        gap = measured(data, plan, "gap").gap
    gap = gap or gap_statistic(
        sweep.points,
        sweep.k_max,
        n_references=n_references,
        found=sweep.found,
        reference=reference,
        method=sweep.swept.for_gap,
        linkage=plan.linkage,
    )
    data = data.only(sweep.rows[gap.rows])
    if not sweep.space.metric.is_length:
        # The references lie among the sweep's own coordinates, which are not the features.
        points = sweep.points[gap.rows]
        data = replace(data, view=principal_components(points, 2).view(points))
    cloud = Cloud.of(data, most=SMALL_SCATTER_POINTS)
    xy = data.view.project(gap.reference_sample[cloud.rows])
    if data.view.kind == "strip":
        xy[:, 1] = cloud.y
    noise = cloud.marks(xy, "Reference point", **cloud.marker(0) | {"color": theme.GREY})
    # A turned box sticks out past the data, and both scatters must have the same frame.
    both = replace(data.view, xy=np.vstack([data.view.xy, xy]))
    frame = replace(cloud, data=replace(cloud.data, view=both))
    box = "their bounding box" if reference == "box" else "a box along their principal axes"
    return (
        frame.plain().but(title="The data", caption=f"{count(len(gap.rows), 'row')}, unclustered."),
        frame.figure([noise]).but(
            title=f"One of {n_references} references", caption=f"As many, spread evenly in {box}."
        ),
        k_curves.w_plot(gap),
        k_curves.gap_plot(gap),
    )
