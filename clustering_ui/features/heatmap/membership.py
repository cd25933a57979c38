"""The heatmap's download: every row of the table, with its cluster."""

import numpy as np
import pandas as pd

from clustering.arrays import NOISE, Integers
from clustering.distance.metrics import METRICS
from clustering.distance.space import Space
from clustering.distance.tables import space_of_cells
from clustering.prepared_data import Data
from clustering_ui.features.heatmap.analysis import Arrangement, Heatmap, Tree
from clustering_ui.features.heatmap.cells import Cells, all_cells


def membership(data: Data, arrangement: Arrangement, heatmap: Heatmap) -> pd.DataFrame:
    """`place` counts from the top of the picture. A row that is not drawn has none."""
    assert heatmap.tree is not None
    assert heatmap.labels is not None
    frame, drawn = data.dataset.frame, heatmap.cells.rows.places
    cells = all_cells(data, arrangement.scaling, arrangement.missing)
    labels = np.full(len(frame), NOISE)
    if len(drawn) < len(cells.values):
        nearest = _nearest_drawn(cells, heatmap.cells, heatmap.tree, arrangement.distance)
        labels[cells.rows.places] = np.where(nearest == NOISE, NOISE, heatmap.labels[nearest])
    labels[drawn] = heatmap.labels

    table = pd.DataFrame({"row": np.arange(len(frame)) + 1})
    if (column := data.dataset.column_for("name")) is not None:
        table["name"] = frame[column].array
    table["cluster"] = pd.Series(labels + 1, dtype="Int64").mask(labels == NOISE)
    places = np.argsort(heatmap.tree.hierarchy.leaf_order) + 1
    table["place"] = pd.Series(places, drawn, dtype="Int64")
    if (labels == NOISE).any():
        reasons = np.full(len(frame), "missing values", object)
        reasons[cells.rows.places] = "no distance to other rows"
        reasons[list(data.dataset.left_out)] = "by choice"
        table["left_out"] = np.where(labels == NOISE, reasons, "")
    return table


def _nearest_drawn(cells: Cells, drawn: Cells, tree: Tree, distance: str) -> Integers:
    """For each row, the nearest drawn row by the tree's own distance, or -1 if it has none."""
    metric = METRICS[distance]
    if metric.read and cells.rows.whole and drawn.rows.whole:
        everything = space_of_cells(cells.rows.whole, metric)
        return everything.nearest(space_of_cells(drawn.rows.whole, metric))[0]
    rows, among = (c.filled if tree.of_filled_cells else c.values for c in (cells, drawn))
    defined = ~metric.undefined.rows(rows) if metric.undefined else np.ones(len(rows), bool)
    nearest = np.full(len(rows), NOISE)
    nearest[defined] = Space(rows[defined], metric).nearest(Space(among, metric))[0]
    return nearest
