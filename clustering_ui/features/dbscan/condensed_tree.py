"""HDBSCAN's condensed tree: each cluster as an icicle that narrows as its points fall away."""

from collections.abc import Sequence

import numpy as np

from clustering.arrays import NOISE, Integers
from clustering.methods.hdbscan import Branch
from clustering_ui.figures import theme
from clustering_ui.figures.figure import Figure, KeyEntry
from clustering_ui.text import count

TITLE = "Condensed tree"
OUTLINE_POINTS, MOST_BRANCHES = 40, 120


def condensed_tree(tree: Sequence[Branch], numbers: Integers) -> Figure:
    if not tree:
        return Figure([], title=TITLE, caption="There are fewer points than min_cluster_size.")
    sizes = np.array([branch.sizes.sum() for branch in tree])
    smallest = np.sort(sizes)[-MOST_BRANCHES:][0]
    # Children stand side by side within the width of their parent, which comes before them.
    taken, middles = np.zeros(len(tree)), np.zeros(len(tree))
    families = np.bincount([b.parent or 0 for b in tree[1:]], sizes[1:], len(tree))
    widths = sizes.astype(float)
    outlines: dict[int, list[np.ndarray]] = {}
    for node, branch in enumerate(tree):
        stem = np.empty((0, 2))
        if (parent := branch.parent) is not None:
            widths[node] = widths[parent] * sizes[node] / families[parent]
            middles[node] = middles[parent] - widths[parent] / 2 + taken[parent] + widths[node] / 2
            taken[parent] += widths[node]
            stem = np.array([[middles[parent], branch.born]])
        if sizes[node] >= smallest:
            cluster = NOISE if branch.label == NOISE else int(numbers[branch.label])
            outlines.setdefault(cluster, []).extend([stem, _icicle(branch, middles[node])])
    traces = []
    for cluster, parts in sorted(outlines.items()):
        x, y = np.concatenate(parts).T
        color = theme.color_of(cluster)
        traces.append(
            {
                "type": "scatter",
                "mode": "lines",
                "name": "Not chosen" if cluster == NOISE else f"Cluster {cluster + 1}",
                "x": x,
                "y": y,
                "fill": "toself",
                "fillcolor": theme.translucent(color, 0.35 if cluster == NOISE else 0.85),
                "line": {"color": color, "width": 1},
                "hoveron": "fills",
            }
        )
    layout = {
        "xaxis": {"visible": False},
        "yaxis": {"type": "log", "dtick": "D2", "title": {"text": "eps"}},
    }
    kept = f"{len(numbers):,} of {count(len(tree), 'branch', 'branches')}"
    caption = f"Kept as clusters, for lasting longest: {kept}."
    if len(numbers) == 0:
        caption = "No split of the points lasts, so no branch is kept as a cluster."
    key = [KeyEntry("■", theme.translucent(theme.GREY, 0.5), "not chosen. Width is points.")]
    return Figure(traces, layout, TITLE, caption, key=key)


def _icicle(branch: Branch, middle: float) -> np.ndarray:
    """A closed outline, followed by a gap."""
    before = branch.sizes[::-1].cumsum()[::-1]
    picks = np.unique(np.linspace(0, len(before) - 1, OUTLINE_POINTS).round().astype(int))
    levels = np.repeat([branch.born, *branch.exits[picks]], 2)[1:-1]
    half = np.repeat(before[picks], 2) * 0.42
    x = np.concatenate([middle - half, (middle + half)[::-1], [middle - half[0], np.nan]])
    return np.column_stack([x, np.concatenate([levels, levels[::-1], [levels[0], np.nan]])])
