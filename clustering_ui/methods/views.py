"""The picture of each method's result, and the figure that goes beneath it."""

from typing import NamedTuple

import numpy as np

from clustering.arrays import Floats
from clustering.distance.neighbours import k_distances
from clustering.evaluation.information import Information
from clustering.methods.hierarchy import Hierarchy
from clustering.methods.tree_layout import TreeLayout, lay_out
from clustering.prepared_data import Data
from clustering.run import Run
from clustering_ui.figures import overlays
from clustering_ui.figures.curves import criteria_plot, k_distance_plot
from clustering_ui.figures.dendrogram import dendrogram
from clustering_ui.figures.figure import Figure
from clustering_ui.figures.scatter import Cloud, class_scatter
from clustering_ui.figures.silhouette import silhouette_plot
from clustering_ui.methods.fits import fitted_of, model_of, silhouette_of, summary
from clustering_ui.methods.registry import VIEWS
from clustering_ui.runtime.cache import cached
from clustering_ui.text import count, number

# Enough rows for the shape of a k-distance curve.
CURVE_ROWS = 2000
CURVE_COMPONENTS = 10
SMALL_DENDROGRAM_LEAVES = 30


@cached
def run_scatter(data: Data, run: Run, with_truth: bool) -> Figure:
    """Any run's clusters, with its method's own marks and its result in a line."""
    model = model_of(data, run)
    picture = VIEWS[run.method].scatter(model, Cloud.of(data, model.labels))
    notes = model.notes
    if run.metric != data.metric and not run.notes:
        notes += (f"{model.space.metric.title}, in the silhouette too.",)
    return picture.but(caption=summary(data, run, with_truth), notes=notes + picture.notes)


@cached
def truth_scatter(data: Data) -> Figure:
    if data.classes is None:
        return Figure([], caption="These data have no known classes.")
    codes, names = data.classes
    caption = count(len(names), "class", "classes") + ", which no method sees"
    return class_scatter(Cloud.of(data, codes)).but(caption=caption)


@cached
def silhouette_view(data: Data, run: Run) -> Figure:
    return silhouette_plot(silhouette_of(data, run), model_of(data, run).labels)


@cached
def sorted_k_distances(data: Data, min_samples: int) -> Floats:
    space = data.space()
    affordable = max(100, min(CURVE_ROWS, 2 * 10**9 // space.points.size))
    return np.sort(k_distances(space, min_samples, sample_size=affordable))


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


def height_caption(height: float, k: int) -> str:
    return f"A cut at height {number(height)} leaves {count(k, 'cluster')}."


def cut_caption(tree: Hierarchy, k: int) -> str:
    if tree.is_tied(k):
        return f"No height gives exactly {k} clusters, so the order of merges decides."
    return height_caption(tree.cut_height(k), k)


def cut_tree(data: Data, run: Run, n_leaves: int) -> CutTree:
    k = run["n_clusters"]
    tree: Hierarchy = fitted_of(data, run).result
    layout = lay_out(tree, max(n_leaves, min(2 * k, 400)))
    names = []
    if tree.n_rows <= n_leaves * 0.85:
        names = [data.tag_of(row) for row in layout.leaf_rows]
    return CutTree(layout, names, tree.cut_height(k), cut_caption(tree, k))


@cached
def dendrogram_view(data: Data, run: Run) -> Figure:
    cut, model = cut_tree(data, run, SMALL_DENDROGRAM_LEAVES), model_of(data, run)
    labels = model.labels if model.fitted.sample is None else model.labels[model.fitted.sample]
    picture = dendrogram(cut.layout, labels, len(labels) - run["n_clusters"], cut.names)
    return picture.adding(shapes=[overlays.rule("y", cut.height)]).but(caption=cut.caption)


@cached
def information_criteria(data: Data, run: Run) -> Information:
    """BIC and AIC for each count up to the run's. They are the very fits that the slider shows."""
    counts = range(1, run["n_components"] + 1)
    fits = [fitted_of(data, run.but(n_components=count)).result for count in counts]
    return Information.of(fits)


def criteria_run(data: Data, run: Run) -> Run:
    """The run to ask `information_criteria` for, which stays the same while the slider moves."""
    most = max(CURVE_COMPONENTS, run["n_components"])
    return run.but(n_components=min(most, data.n_rows))


def criteria_view(criteria: Information | None, current: int) -> Figure | None:
    return None if criteria is None else criteria_plot(criteria, current)
