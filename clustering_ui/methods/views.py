"""The picture of each method's result, and the figure that goes beneath it."""

from typing import NamedTuple

import numpy as np

from clustering.arrays import Floats
from clustering.distance.neighbours import k_distances
from clustering.evaluation.information import Information
from clustering.methods.hierarchy import Hierarchy
from clustering.methods.tree_layout import TreeLayout, lay_out
from clustering_ui.figures import overlays
from clustering_ui.figures.curves import criteria_plot, k_distance_plot
from clustering_ui.figures.dendrogram import dendrogram
from clustering_ui.figures.figure import Figure, KeyEntry
from clustering_ui.figures.mixture import ellipses
from clustering_ui.figures.scatter import Cloud, bounds, class_scatter
from clustering_ui.figures.silhouette import silhouette_plot
from clustering_ui.methods.fits import Run, model_of, result_of, silhouette_of, summary
from clustering_ui.runtime.cache import cached
from clustering_ui.session.data import CURVE_ROWS, Data
from clustering_ui.text import count, number

# A mixture's point is drawn pale when its likeliest component has less than this probability.
CONFIDENT = 0.8
CURVE_COMPONENTS = 10
SMALL_DENDROGRAM_LEAVES = 30


@cached
def run_scatter(data: Data, run: Run, with_truth: bool) -> Figure:
    """Any run's clusters, with its method's own marks and its result in a line."""
    result = result_of(data, run)
    cloud, model, notes = Cloud.of(data, result.labels), result.model.result, list(result.notes)
    if run.method == "dbscan":
        picture = cloud.colored(result.labels, pale=~model.core, words=("core", "border"))
        picture = picture.adding(shapes=_eps_ruler(data, run["eps"]))
        picture = picture.but(key=[*picture.key, KeyEntry("◯", "", "eps")])
    elif run.method == "mixture":
        doubtful = model.confidence < CONFIDENT
        picture = cloud.colored(result.labels, pale=doubtful, words=("", "doubtful"))
        picture = picture.adding(shapes=ellipses(data, model, result.numbers))
        notes += [f"EM had not converged after {model.n_iter} steps."] * (not model.converged)
    else:
        picture = cloud.colored(result.labels)
    if run.method == "kmeans":
        borders = overlays.cells(data, model.centers) if run["metric"] == "euclidean" else []
        picture = picture.adding(cloud.centers(model.centers), shapes=borders)
    metric = run.settings.get("metric") or run.settings.get("distance")
    if metric not in (None, "euclidean", "precomputed"):
        notes.append(f"{str(metric).capitalize()} distance; the silhouette is Euclidean.")
    return picture.but(caption=summary(data, run, with_truth), notes=(*notes, *picture.notes))


def _eps_ruler(data: Data, eps: float) -> list[overlays.Shape]:
    """An eps-sized circle round the point nearest the middle of the picture."""
    low, high = bounds(data)
    xy = data.view.xy[:: max(1, data.n_rows // 500)]
    nearest = xy[np.argmin((((xy - (low + high) / 2) / (high - low)) ** 2).sum(axis=1))]
    return overlays.circle(data, nearest, eps, width=1.5)


@cached
def truth_scatter(data: Data) -> Figure:
    if data.classes is None:
        return Figure([], caption="These data have no known classes.")
    codes, names = data.classes
    caption = count(len(names), "class", "classes") + ", which no method sees"
    return class_scatter(Cloud.of(data, codes)).but(caption=caption)


@cached
def silhouette_view(data: Data, run: Run) -> Figure:
    return silhouette_plot(silhouette_of(data, run), result_of(data, run).labels)


@cached
def sorted_k_distances(data: Data, min_samples: int) -> Floats:
    affordable = max(100, min(CURVE_ROWS, 2 * 10**9 // data.values.size))
    return np.sort(k_distances(data.values, min_samples, sample_size=affordable))


@cached
def k_distance_view(data: Data, run: Run) -> Figure:
    if run["min_samples"] > data.n_rows:
        return Figure([], title="k-distances", caption="min_samples exceeds the number of points.")
    return k_distance_plot(sorted_k_distances(data, run["min_samples"]), run["eps"])


class CutTree(NamedTuple):
    """The top of a run's tree, its leaves' names if they fit, and a height that makes its cut."""

    layout: TreeLayout
    names: list[str]
    height: float
    caption: str


def cut_caption(height: float, k: int) -> str:
    return f"A cut at height {number(height)} leaves {count(k, 'cluster')}."


def tie_caption(k: int) -> str:
    return f"No height gives exactly {k} clusters, so the order of merges decides."


def cut_tree(data: Data, run: Run, n_leaves: int) -> CutTree:
    model, k = model_of(data, run), run["n_clusters"]
    tree: Hierarchy = model.result
    height = tree.cut_height(k)
    layout = lay_out(tree, max(n_leaves, min(2 * k, 400)))
    names = []
    if tree.n_rows <= n_leaves * 0.85:
        names = [data.name_of(row).removeprefix("point ") for row in layout.leaf_rows]
    caption = tie_caption(k) if tree.is_tied(k) else cut_caption(height, k)
    return CutTree(layout, names, height, caption)


@cached
def dendrogram_view(data: Data, run: Run) -> Figure:
    cut, result = cut_tree(data, run, SMALL_DENDROGRAM_LEAVES), result_of(data, run)
    labels = result.labels if result.model.sample is None else result.labels[result.model.sample]
    picture = dendrogram(cut.layout, labels, len(labels) - run["n_clusters"], cut.names)
    return picture.adding(shapes=[overlays.rule("y", cut.height)]).but(caption=cut.caption)


@cached
def information_criteria(data: Data, run: Run) -> Information:
    """BIC and AIC for each count up to the run's. They are the very fits that the slider shows."""
    counts = range(1, run["n_components"] + 1)
    fits = [model_of(data, run.but(n_components=count)).result for count in counts]
    return Information.of(fits, data.values, run["covariance"])


def criteria_run(data: Data, run: Run) -> Run:
    """The run to ask `information_criteria` for, which stays the same while the slider moves."""
    most = max(CURVE_COMPONENTS, run["n_components"])
    return run.but(n_components=min(most, data.n_rows))


def criteria_view(criteria: Information | None, current: int) -> Figure | None:
    return None if criteria is None else criteria_plot(criteria, current)
