"""A table's own cells, ordered by the trees of its rows and its columns."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

import clustering
from clustering.arrays import NOISE, Floats, Integers
from clustering.data.cells import standardise
from clustering.distance.metrics import GIVEN
from clustering.evaluation.matching import Reference, renumber
from clustering.methods.hierarchy import Hierarchy
from clustering.methods.tree_layout import TreeLayout, lay_out
from clustering.prepared_data import Data
from clustering.sampling import sample_rows
from clustering.validation import as_points
from clustering_ui.features.heatmap import figures
from clustering_ui.features.heatmap.figures import Side
from clustering_ui.figures.figure import Figure
from clustering_ui.methods.views import cut_caption, tie_caption
from clustering_ui.runtime.cache import cached
from clustering_ui.settings.settings import Settings
from clustering_ui.text import count

# A tree stores every pair. Past these limits a table is drawn from a sample of its rows.
MOST_ROWS, MOST_CELLS = 5000, 1_000_000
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
        )


class Margin(NamedTuple):
    """The rows or the columns: each one's place in the table from 0, and its name."""

    noun: str
    places: Integers
    names: list[str]
    numbered: bool = False


@dataclass(frozen=True, eq=False)
class Cells:
    key: Hashable
    values: Floats
    rows: Margin
    columns: Margin
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Heatmap:
    """`labels` go with the rows of `cells`. `problems` say why a tree is absent."""

    figure: Figure
    cells: Cells
    tree: Hierarchy | None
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
def cells_of(data: Data, scaling: str, transposed: bool) -> Cells:
    """The numeric features as the table has them, with nothing filled in."""
    dataset, notes = data.dataset, []
    table = dataset.frame[dataset.features].select_dtypes(["number", "bool"])
    if n_categories := len(dataset.features) - table.shape[1]:
        notes.append(f"Not drawn: {count(n_categories, 'column')} of categories.")
    values = table.to_numpy(float, na_value=np.nan)
    present = ~np.isnan(values)
    if not present.any():
        raise clustering.InputError(
            "A heatmap needs numbers. Choose a numeric column as a feature."
        )
    rows, columns = np.flatnonzero(present.any(axis=1)), np.flatnonzero(present.any(axis=0))
    for noun, kept, total in (("row", rows, len(values)), ("column", columns, values.shape[1])):
        notes += [f"Left out: {count(total - len(kept), 'empty ' + noun)}."] * (len(kept) < total)
    values = as_points(values[np.ix_(rows, columns)], "The table", allow_missing=True)
    if scaling != "none":
        values = standardise(values, axis=0 if scaling == "columns" else 1)

    are_distances = data.metric == GIVEN.name
    most = len(rows) if are_distances else min(MOST_ROWS, max(500, MOST_CELLS // len(columns)))
    if len(rows) > most:
        notes.append(f"A random sample of {most:,} of the {len(rows):,} rows.")
        sample = sample_rows(len(rows), most)
        rows, values = rows[sample], values[sample]
    margins = [
        Margin("row", rows, _row_names(data, rows), dataset.column_for("name") is None),
        Margin("column", columns, [str(name) for name in table.columns[columns]]),
    ]
    if transposed:
        values, margins = values.T, margins[::-1]
    key = (data.key, scaling, transposed)
    return Cells(key, values, margins[0], margins[1], tuple(notes))


def _row_names(data: Data, rows: Integers) -> list[str]:
    column = data.dataset.column_for("name")
    given = [None] * len(rows) if column is None else data.dataset.frame[column].iloc[rows]
    return [
        f"Row {row + 1}" if pd.isna(name) else str(name)
        for row, name in zip(rows, given, strict=True)
    ]


@cached
def tree_of(cells: Cells, of_rows: bool, linkage: str, distance: str) -> Hierarchy | str:
    """The tree, or why there is none. The cells are worth seeing either way."""
    values, margin = (cells.values, cells.rows) if of_rows else (cells.values.T, cells.columns)
    try:
        return clustering.hierarchy(
            values,
            linkage,
            metric=distance,
            allow_missing=True,
            names=[f"“{name[:60]}”" for name in margin.names],
        )
    except clustering.InputError as error:
        reason = str(error).replace("in every column", "in every cell")
        return f"There is no {'row' if of_rows else 'column'} dendrogram. {reason}"


def _trees(cells: Cells, arrangement: Arrangement) -> list[Hierarchy | str | None]:
    return [
        tree_of(cells, of_rows, arrangement.linkage, arrangement.distance) if wanted else None
        for of_rows, wanted in ((True, arrangement.row_tree), (False, arrangement.column_tree))
    ]


def _order(tree: Hierarchy | str | None, length: int) -> Integers:
    return tree.leaf_order if isinstance(tree, Hierarchy) else np.arange(length)


@cached
def _cell_plot(
    cells: Cells, arrangement: Arrangement, named: bool, start: int, stop: int
) -> Figure:
    """Rows `start` to `stop` of the ordered cells, under the column tree. No cut changes this."""
    row_tree, column_tree = _trees(cells, arrangement)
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
    if isinstance(column_tree, Hierarchy) and len(across) > 1:
        picture = figures.with_column_tree(picture, lay_out(column_tree, MOST_LEAVES))
    zoom_holds_for = str(hash((cells.key, arrangement, start, stop)))
    return picture.but(layout=picture.layout | {"uirevision": zoom_holds_for})


@cached
def _row_layout(cells: Cells, linkage: str, distance: str, n_leaves: int) -> TreeLayout:
    tree = tree_of(cells, True, linkage, distance)
    assert isinstance(tree, Hierarchy)
    return lay_out(tree, n_leaves)


@cached
def _own_reference(cells: Cells) -> Reference:
    return Reference.of(np.where(np.isnan(cells.values), np.nanmean(cells.values), cells.values))


def _numbered(data: Data, cells: Cells, labels: Integers) -> Integers:
    """The table's rows take the numbers that other pages would give their clusters."""
    k = int(labels.max()) + 1
    if cells.rows.noun == "column":
        return renumber(labels, _own_reference(cells).numbers_for(labels, k))
    everywhere = np.full(len(data.dataset.frame), NOISE)
    everywhere[cells.rows.places] = labels
    return renumber(labels, data.reference.numbers_for(everywhere[data.prepared.rows], k))


@cached
def heatmap_view(data: Data, arrangement: Arrangement, named: bool, k: int, only: int) -> Heatmap:
    """`only` is the number, from 1, of the one cluster to show. With 0 all are shown."""
    cells = cells_of(data, arrangement.scaling, arrangement.transposed)
    trees, (n_rows, n_columns) = _trees(cells, arrangement), cells.values.shape
    tree, problems = trees[0], tuple(tree for tree in trees if isinstance(tree, str))
    title = f"{count(n_rows, 'row')} by {count(n_columns, 'column')}"
    if not isinstance(tree, Hierarchy):
        picture = _cell_plot(cells, arrangement, named, 0, n_rows)
        caption, notes = "The rows are in the table's order.", cells.notes + picture.notes
        picture = picture.but(title=title, caption=caption, notes=notes)
        return Heatmap(picture, cells, None, None, problems)

    k = min(k, n_rows)
    labels, height = _numbered(data, cells, tree.cut(k)), tree.cut_height(k)
    ordered, one = labels[tree.leaf_order], 0 < only <= k
    shown = np.flatnonzero(ordered == only - 1) if one else np.arange(n_rows)
    picture = _cell_plot(cells, arrangement, named, int(shown[0]), int(shown[-1]) + 1)
    n_leaves = min(n_rows, max(k, MOST_LEAVES * n_rows // len(shown)))
    layout = _row_layout(cells, arrangement.linkage, arrangement.distance, n_leaves)
    link_clusters = layout.link_clusters(labels, n_rows - k)
    picture = figures.with_row_tree(
        picture, layout, link_clusters, ordered, None if one else height
    )

    caption = _describe_cut(cells, labels, height)
    if one:
        caption = f"Cluster {only} holds {len(shown):,} of the {count(n_rows, 'row')}."
    notes = cells.notes + picture.notes
    if tree.is_tied(k):
        notes += (tie_caption(k),)
    if np.isnan(cells.values).any():
        notes += ("Each distance uses the cells that both have; nothing is filled in.",)
    picture = picture.but(title=title, caption=caption, notes=notes)
    return Heatmap(picture, cells, tree, labels, problems)


def _describe_cut(cells: Cells, labels: Integers, height: float) -> str:
    sizes = np.bincount(labels)
    sentence = cut_caption(height, len(sizes)).removesuffix(".")
    if not 1 < len(sizes) <= MOST_SIZES_TOLD:
        return sentence + "."
    sentence += f", of {', '.join(map(str, sizes[:-1]))} and {sizes[-1]} rows."
    if sizes.min() <= MOST_NAMES_TOLD:
        names = [cells.rows.names[row][:28] for row in np.flatnonzero(labels == sizes.argmin())]
        sentence += f" Cluster {sizes.argmin() + 1}: {', '.join(names)}."
    return sentence


def membership(heatmap: Heatmap) -> pd.DataFrame:
    """Each row of the table, with its cluster and its place from the top of the picture."""
    assert heatmap.tree is not None
    assert heatmap.labels is not None
    return pd.DataFrame(
        {
            "row": heatmap.cells.rows.places + 1,
            "cluster": heatmap.labels + 1,
            "place": np.argsort(heatmap.tree.leaf_order) + 1,
        }
    )
