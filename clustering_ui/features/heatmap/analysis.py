"""A table's own cells, ordered by the trees of its rows and its columns."""

import contextlib
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

import clustering
from clustering.arrays import NOISE, Integers
from clustering.distance.metrics import EUCLIDEAN, METRICS
from clustering.distance.tables import space_of_cells
from clustering.evaluation.matching import Reference, renumber
from clustering.methods.hierarchy import Hierarchy
from clustering.methods.tree_layout import TreeLayout, lay_out
from clustering.prepared_data import Data
from clustering_ui.features.heatmap import figures
from clustering_ui.features.heatmap.cells import Cells, drawn_cells
from clustering_ui.features.heatmap.figures import Side
from clustering_ui.figures.figure import Figure
from clustering_ui.methods.views import cut_caption
from clustering_ui.runtime.cache import cached
from clustering_ui.settings.settings import Settings
from clustering_ui.text import count

MOST_LEAVES = 300
# Real names are worth a taller picture; row numbers are not.
MOST_NAMED_ROWS, MOST_NUMBERED_ROWS, MOST_NAMED_COLUMNS = 120, 50, 70
HEIGHT, LABEL_HEIGHT, MARGINS = 520, 9.6, 40
MOST_SIZES_TOLD, MOST_NAMES_TOLD = 12, 10


class Arrangement(NamedTuple):
    """All that decides the trees and the order of the cells."""

    scaling: str
    transposed: bool
    linkage: str
    distance: str
    row_tree: bool
    column_tree: bool
    missing: str = "auto"

    @classmethod
    def of(cls, settings: Settings) -> "Arrangement":
        is_matrix = settings.data.prepared.distances is not None
        return cls(
            "none" if is_matrix else settings["heat_scaling"],
            settings["transpose"],
            settings["linkage"],
            settings.run("hierarchical").metric,
            settings["row_tree"],
            settings["column_tree"],
            settings["missing"],
        )


class Tree(NamedTuple):
    hierarchy: Hierarchy
    of_filled_cells: bool


@dataclass(frozen=True, eq=False)
class Heatmap:
    """`labels` go with the rows of `cells`. `problems` say why a tree is absent."""

    figure: Figure
    cells: Cells
    tree: Tree | None
    labels: Integers | None
    problems: tuple[str, ...]

    @property
    def height(self) -> int:
        """In pixels: enough for every row's name, if they are written."""
        axis = self.figure.layout["yaxis"]
        needed = len(axis["ticktext"]) * LABEL_HEIGHT / axis.get("domain", [0, 1])[1] + MARGINS
        return max(HEIGHT, round(needed)) if axis["showticklabels"] else HEIGHT


def suggested_scaling(data: Data) -> str:
    return "none" if data.prepared.scaling == "none" else "columns"


@cached
def tree_of(cells: Cells, linkage: str, distance: str) -> Tree | str:
    """The tree of the rows, or why there is none. The cells are worth seeing either way.

    Two rows are compared on the cells that both have, unless some pair shares too few for that.
    """
    if (metric := METRICS[distance]).read:
        if cells.rows.whole is None:
            return tree_of(cells, linkage, EUCLIDEAN.name)
        try:
            space = space_of_cells(cells.rows.whole, metric)
            return Tree(clustering.hierarchy(space, linkage), of_filled_cells=False)
        except clustering.InputError as error:
            return str(error)
    names = [f"“{name[:60]}”" for name in cells.rows.names]
    build = partial(clustering.hierarchy, linkage=linkage, metric=distance, names=names)
    if np.isnan(cells.values).any():
        with contextlib.suppress(clustering.InputError):
            return Tree(build(cells.values, allow_missing=True), of_filled_cells=False)
    try:
        return Tree(build(cells.filled), of_filled_cells=bool(np.isnan(cells.values).any()))
    except clustering.InputError as error:
        return str(error)


def _trees(cells: Cells, arrangement: Arrangement) -> dict[str, Tree | str]:
    """The trees that are asked for, under "row" and "column"."""
    sides = {
        "row": (cells, arrangement.row_tree),
        "column": (cells.transposed(), arrangement.column_tree),
    }
    return {
        side: tree_of(rows, arrangement.linkage, arrangement.distance)
        for side, (rows, wanted) in sides.items()
        if wanted
    }


def _order(tree: Tree | str | None, length: int) -> Integers:
    return tree.hierarchy.leaf_order if isinstance(tree, Tree) else np.arange(length)


@cached
def _cell_plot(
    cells: Cells, arrangement: Arrangement, named: bool, start: int, stop: int
) -> Figure:
    """Rows `start` to `stop` of the ordered cells, under the column tree. No cut changes this."""
    trees = _trees(cells, arrangement)
    row_tree, column_tree = trees.get("row"), trees.get("column")
    down = _order(row_tree, len(cells.values))[start:stop]
    across = _order(column_tree, cells.values.shape[1])
    row_names_fit = len(down) <= (MOST_NUMBERED_ROWS if cells.rows.numbered else MOST_NAMED_ROWS)
    column_names_fit = len(across) <= MOST_NAMED_COLUMNS
    picture = figures.cell_plot(
        cells.values[np.ix_(down, across)],
        Side.of(
            [cells.rows.names[i] for i in down],
            start,
            figures.MOST_ROW_BANDS,
            named and row_names_fit,
        ),
        Side.of(
            [cells.columns.names[j] for j in across],
            0,
            figures.MOST_COLUMN_BANDS,
            named and column_names_fit,
        ),
        cells.values,
        scaled=arrangement.scaling != "none",
    )
    if named and not (row_names_fit and column_names_fit):
        picture = picture.but(notes=(*picture.notes, "Point at a cell for its names."))
    if isinstance(column_tree, Tree) and len(across) > 1:
        picture = figures.with_column_tree(picture, lay_out(column_tree.hierarchy, MOST_LEAVES))
    zoom_holds_for = str(hash((cells.key, arrangement, start, stop)))
    return picture.but(layout=picture.layout | {"uirevision": zoom_holds_for})


@cached
def _row_layout(cells: Cells, linkage: str, distance: str, n_leaves: int) -> TreeLayout:
    tree = tree_of(cells, linkage, distance)
    assert isinstance(tree, Tree)
    return lay_out(tree.hierarchy, n_leaves)


@cached
def _own_reference(cells: Cells) -> Reference:
    return Reference.of(np.ascontiguousarray(cells.filled))


def _numbered(data: Data, cells: Cells, labels: Integers, transposed: bool) -> Integers:
    """The table's rows take the numbers that other pages would give their clusters."""
    k = int(labels.max()) + 1
    if transposed:
        return renumber(labels, _own_reference(cells).numbers_for(labels, k))
    everywhere = np.full(len(data.dataset.frame), NOISE)
    everywhere[cells.rows.places] = labels
    return renumber(labels, data.reference.numbers_for(everywhere[data.prepared.rows], k))


@cached
def heatmap_view(data: Data, arrangement: Arrangement, named: bool, k: int, only: int) -> Heatmap:
    """`only` is the number, from 1, of the one cluster to show. With 0 all are shown."""
    cells = drawn_cells(data, arrangement.scaling, arrangement.missing)
    if arrangement.transposed:
        cells = cells.transposed()
    trees, (n_rows, n_columns) = _trees(cells, arrangement), cells.values.shape
    problems = tuple(
        f"There is no {side} dendrogram. {reason}"
        for side, reason in trees.items()
        if isinstance(reason, str)
    )
    title = f"{count(n_rows, 'row')} by {count(n_columns, 'column')}"
    notes = cells.notes + _gap_notes(cells, trees)
    if (metric := METRICS[arrangement.distance]).read:
        notes += (f"The table's rows are joined by {metric.phrase}, its columns by Euclidean.",)
    if not isinstance(row_tree := trees.get("row"), Tree):
        picture = _cell_plot(cells, arrangement, named, 0, n_rows)
        caption = "The rows are in the table's order."
        picture = picture.but(title=title, caption=caption, notes=notes + picture.notes)
        return Heatmap(picture, cells, None, None, problems)

    tree, k = row_tree.hierarchy, min(k, n_rows)
    labels = _numbered(data, cells, tree.cut(k), arrangement.transposed)
    ordered, one = labels[tree.leaf_order], 0 < only <= k
    shown = np.flatnonzero(ordered == only - 1) if one else np.arange(n_rows)
    picture = _cell_plot(cells, arrangement, named, int(shown[0]), int(shown[-1]) + 1)
    n_leaves = min(n_rows, max(k, MOST_LEAVES * n_rows // len(shown)))
    layout = _row_layout(cells, arrangement.linkage, arrangement.distance, n_leaves)
    link_clusters = layout.link_clusters(labels, n_rows - k)
    picture = figures.with_row_tree(
        picture, layout, link_clusters, ordered, None if one else tree.cut_height(k)
    )
    if one:
        caption = f"Cluster {only} holds {len(shown):,} of the {count(n_rows, 'row')}."
    else:
        caption = " ".join([cut_caption(tree, k), *_describe_clusters(cells, labels)])
    picture = picture.but(title=title, caption=caption, notes=notes + picture.notes)
    return Heatmap(picture, cells, row_tree, labels, problems)


def _gap_notes(cells: Cells, trees: dict[str, Tree | str]) -> tuple[str, ...]:
    built = {side: tree for side, tree in trees.items() if isinstance(tree, Tree)}
    if not built or not np.isnan(cells.values).any():
        return ()
    return tuple(
        f"Some {side}s share too few cells to be compared, so their tree fills the gaps from "
        "similar rows of the table."
        for side, tree in built.items()
        if tree.of_filled_cells
    ) or ("Each distance uses the cells that both have; nothing is filled in.",)


def _describe_clusters(cells: Cells, labels: Integers) -> list[str]:
    sizes = np.bincount(labels)
    if not 1 < len(sizes) <= MOST_SIZES_TOLD:
        return []
    sentences = [f"Their sizes are {', '.join(map(str, sizes[:-1]))} and {sizes[-1]}."]
    if sizes.min() <= MOST_NAMES_TOLD:
        names = [cells.rows.names[row][:28] for row in np.flatnonzero(labels == sizes.argmin())]
        sentences.append(f"Cluster {sizes.argmin() + 1}: {', '.join(names)}.")
    return sentences
