"""Hierarchical clustering, one merge at a time."""

import numpy as np
import pandas as pd

from clustering.arrays import Floats, Integers
from clustering.methods.hierarchy import Hierarchy, cophenetic_correlation, hierarchy
from clustering.methods.tree_layout import TreeLayout, lineages
from clustering.prepared_data import Data
from clustering.run import Run
from clustering.sampling import sample_rows
from clustering_ui.figures import overlays
from clustering_ui.figures.curves import line, titled
from clustering_ui.figures.dendrogram import cluster_boxes, dendrogram, node_markers
from clustering_ui.figures.figure import Figure
from clustering_ui.figures.scatter import Cloud, cluster_key
from clustering_ui.figures.story import STORY_POINTS, Frame, Story
from clustering_ui.figures.why import Why, answer, subject
from clustering_ui.methods.fits import fitted_of, model_of, summary
from clustering_ui.methods.views import cut_tree, height_caption
from clustering_ui.runtime.cache import cached
from clustering_ui.text import count, number

LEAVES, MOST_FRAMES, TABLE_ROWS, COPHENETIC_ROWS = 60, 40, 500, 2000
BETWEEN = {
    "ward": "whose merger adds the least variance",
    "complete": "whose farthest points are nearest",
    "average": "whose points are nearest on average",
    "single": "whose nearest points are nearest",
    "centroid": "whose means are nearest",
}


@cached
def tree_of(data: Data, run: Run) -> Hierarchy:
    """The whole tree. Pass a run with `n_clusters=1`, so that no cut asks for it afresh."""
    tree: Hierarchy = fitted_of(data, run).result
    return tree


@cached
def _lineages(data: Data, run: Run) -> Integers:
    return lineages(tree_of(data, run))


def _tree_rows(data: Data, run: Run) -> tuple[Integers, Integers]:
    """The data row of each leaf, and the leaf of each data row."""
    fitted, everything = fitted_of(data, run), np.arange(data.n_rows)
    if fitted.sample is None or fitted.nearest is None:
        return everything, everything
    return fitted.sample, fitted.nearest


@cached
def story(data: Data, run: Run, with_truth: bool) -> Story:
    model, k = model_of(data, run), run["n_clusters"]
    whole = run.but(n_clusters=1)
    tree, lineage = tree_of(data, whole), _lineages(data, whole)
    (rows, leaf_of), n = _tree_rows(data, run), tree.n_rows
    cut = cut_tree(data, run, LEAVES)
    cloud = Cloud.of(data, model.labels, most=STORY_POINTS)
    # A cluster keeps its colour as it absorbs smaller ones, and ends with its colour in the result.
    shown = np.arange(n)
    shown[lineage[tree.nodes_at(k)]] = model.labels[rows]
    counts = _counts(n, k)
    heights = _height_curve(tree)
    opening = f"Each point starts as a cluster of its own, which makes {count(n, 'cluster')}."
    if n < data.n_rows:
        opening = f"Each of the {n:,} sampled points starts as a cluster of its own."

    frames = []
    for before, left in zip([n, *counts], counts, strict=False):
        nodes, done = tree.nodes_at(left), n - left
        labels = shown[lineage[nodes]]
        alone = (nodes < n)[leaf_of] if left > k else None
        picture = cloud.figure(cloud.traces(labels[leaf_of], waiting=alone))
        branches = dendrogram(cut.layout, labels, done, cut.names).adding(
            node_markers(cut.layout, n)
        )
        sentence, code_line = opening, 0
        if done:
            sentence, code_line = _describe_merge(data, tree, rows, done - 1, before - left), 2
            ends = _middles(data, tree, rows, done - 1)
            picture = picture.adding(shapes=overlays.lines([ends], width=3) if left > k else ())
            branches = branches.adding(shapes=_link(cut.layout, done - 1) if left > k else ())
        if left == k:
            sentence, code_line = f"{sentence} Result: {summary(data, run, with_truth)}.", 3
            picture = picture.but(key=cluster_key(model.labels), notes=model.notes + picture.notes)
        cursor = heights.adding(shapes=[overlays.rule("x", left, dash="solid")])
        frames.append(Frame((picture, branches, cursor), sentence, code_line))
    pseudocode = (
        "Make every point a cluster",
        f"Find the two clusters {BETWEEN[run['linkage']]}",
        "Merge them, and note the height",
        f"Repeat from 2 until {count(k, 'cluster')} {'is' if k == 1 else 'are'} left",
    )
    return Story(pseudocode, frames)


def _counts(n: int, k: int) -> list[int]:
    """Cluster counts from n down to k. Long runs show their first and last merges singly."""
    if n - k <= 1.5 * MOST_FRAMES:
        return list(range(n, k - 1, -1))
    spread = np.geomspace(1, n - k + 1, MOST_FRAMES).round().astype(int) + k - 1
    return sorted({n, n - 1, n - 2, *spread.tolist()}, reverse=True)


def _height_curve(tree: Hierarchy) -> Figure:
    left = np.unique(np.geomspace(1, max(1, tree.n_rows - 1), 120).round().astype(int))
    heights = tree.heights[::-1][left - 1] if tree.n_rows > 1 else [0.0]
    layout = titled(
        "clusters left",
        "height",
        type="log",
        range=[np.log10(tree.n_rows) + 0.03, -0.03],
        dtick="D2",
    )
    caption = "A jump in height is a merge of clusters that lie far apart."
    return Figure([line(left, heights, "height")], layout, caption=caption)


def _size(tree: Hierarchy, node: int) -> int:
    return 1 if node < tree.n_rows else int(tree.merges[node - tree.n_rows, 3])


def _node_name(data: Data, tree: Hierarchy, rows: Integers, node: int) -> str:
    return data.name_of(rows[node]) if node < tree.n_rows else f"a cluster of {_size(tree, node):,}"


def _describe_merge(data: Data, tree: Hierarchy, rows: Integers, merge: int, n_merges: int) -> str:
    first, second = (_node_name(data, tree, rows, node) for node in tree.children[merge])
    lead = f"{n_merges:,} merges; the last" if n_merges > 1 else f"Merge {merge + 1:,}"
    left = count(tree.n_rows - merge - 1, "cluster")
    height = number(tree.heights[merge])
    return f"{lead} joins {first} and {second} at height {height}, leaving {left}."


def _middles(data: Data, tree: Hierarchy, rows: Integers, merge: int) -> Floats:
    nodes = tree.nodes_at(tree.n_rows - merge)
    return np.array(
        [data.view.xy[rows[nodes == node]].mean(axis=0) for node in tree.children[merge]]
    )


def _link(layout: TreeLayout, merge: int, width: float = 3) -> list[overlays.Shape]:
    links = np.flatnonzero(layout.merges == merge)
    return overlays.lines([np.column_stack([layout.x[i], layout.y[i]]) for i in links], width=width)


@cached
def cut_overlay(data: Data, run: Run, height: float | None) -> Figure:
    """The cut line with its handle, and a box round each cluster."""
    cut, (rows, _) = cut_tree(data, run, LEAVES), _tree_rows(data, run)
    level = cut.height if height is None else height
    boxes = cluster_boxes(cut.layout, model_of(data, run).labels[rows], level)
    shapes = [*boxes, overlays.rule("y", level)]
    caption = cut.caption if height is None else height_caption(height, run["n_clusters"])
    return Figure(
        [], {"shapes": shapes}, caption=caption, handles=[{"y": level, "label": "Cut height"}]
    )


def rows_under(data: Data, run: Run, nodes: tuple[int, ...]) -> Integers:
    """The data rows in these nodes of the tree."""
    tree = tree_of(data, run.but(n_clusters=1))
    n, inside = tree.n_rows, np.zeros(tree.n_rows, bool)
    for node in sorted((node for node in nodes if node < 2 * n - 1), reverse=True)[: 2 * LEAVES]:
        inside |= tree.nodes_at(n if node < n else 2 * n - 1 - node) == node
    return np.flatnonzero(inside[_tree_rows(data, run)[1]])


@cached
def selection_overlays(data: Data, run: Run, packed_rows: bytes) -> tuple[Figure, Figure]:
    """The same selected rows on the scatter and on the dendrogram."""
    rows = np.frombuffer(packed_rows, np.int64)
    layout = cut_tree(data, run, LEAVES).layout
    leaves = np.unique(layout.leaf_of_row[_tree_rows(data, run)[1][rows]])
    marks = {
        "type": "scatter",
        "mode": "markers",
        "name": "Selected",
        "x": leaves,
        "y": np.zeros(len(leaves)),
        "marker": {"symbol": "triangle-up", "size": 9},
        "hoverinfo": "skip",
    }
    return Figure([Cloud.of(data, most=STORY_POINTS).rings(rows, "Selected")]), Figure([marks])


@cached
def why(data: Data, run: Run, row: int) -> Why:
    model, tree = model_of(data, run), tree_of(data, run.but(n_clusters=1))
    rows, leaf_of = _tree_rows(data, run)
    leaf, sentences = int(leaf_of[row]), []
    if rows[leaf] != row:
        sentences.append(
            f"{subject(data, row)} was not sampled, so it follows the nearest that was."
        )
    shapes = []
    for merge, side in np.argwhere(tree.children == leaf).tolist():
        other = _node_name(data, tree, rows, tree.children[merge, 1 - side])
        sentences.append(
            f"{subject(data, rows[leaf])} was alone until merge {merge + 1:,}, "
            f"which joined it to {other} at height {number(tree.heights[merge])}."
        )
        shapes = overlays.lines([_middles(data, tree, rows, merge)], width=3)
    cluster = model.labels[row]
    sentences.append(
        f"The cut leaves it in cluster {cluster + 1}, of {count(model.sizes[cluster], 'point')}."
    )
    return answer(data, row, sentences, shapes)


@cached
def merge_table(data: Data, run: Run) -> pd.DataFrame:
    """The last merges, indexed by their number."""
    tree, (rows, _) = tree_of(data, run), _tree_rows(data, run)
    pairs = tree.merge_table()
    pairs[pairs < 0] = -(data.prepared.rows[rows[-pairs[pairs < 0] - 1]] + 1)
    columns = {
        "first": pairs[:, 0],
        "second": pairs[:, 1],
        "height": tree.heights,
        "points": tree.merges[:, 3].astype(int),
    }
    return pd.DataFrame(columns, pd.RangeIndex(1, tree.n_rows, name="merge")).tail(TABLE_ROWS)


@cached
def cophenetic_sentence(data: Data, run: Run) -> str:
    tree = tree_of(data, run)
    # A wide table's own tree is of a sample, which a sample of the same size repeats.
    n_rows = min(COPHENETIC_ROWS, tree.n_rows)
    space = data.space(run.metric).take(sample_rows(data.n_rows, n_rows))
    if n_rows < tree.n_rows:
        tree = hierarchy(space, run["linkage"])
    value = cophenetic_correlation(tree, space)
    if value is None:
        return (
            "The cophenetic correlation is not defined: the distances or the heights do not vary."
        )
    on = f" on a tree of {n_rows:,} sampled rows" if n_rows < data.n_rows else ""
    meaning = "Near 1, pairs that are further apart join higher in the tree."
    return f"The cophenetic correlation is {value:.2f}{on}. {meaning}"
