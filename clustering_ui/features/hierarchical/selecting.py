"""Selecting points on the scatter, on the dendrogram or in the table of merges."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from clustering.arrays import Integers
from clustering_ui.features.hierarchical import merges
from clustering_ui.session.tab import current_tab
from clustering_ui.settings.settings import Settings
from clustering_ui.widgets.binding import keyed
from clustering_ui.widgets.layout import controls_and_figures
from clustering_ui.widgets.panel import job


@dataclass
class Selection:
    """It holds for one `tree` only. `ticked` is the merge table's state, if it was made there."""

    tree: Hashable = None
    rows: Integers = field(default_factory=lambda: np.empty(0, np.int64))
    ticked: Any = None


def _tree_key(settings: Settings) -> Hashable:
    return settings.data.key, settings.run("hierarchical", n_clusters=1)


def selection() -> Selection:
    tab = current_tab()
    kept = tab.kept(Selection)
    return kept if kept.tree == _tree_key(tab.settings) else Selection()


def select_rows(rows: Integers, ticked: Any = None) -> None:
    tab = current_tab()
    kept, inside = tab.kept(Selection), (rows >= 0) & (rows < tab.settings.data.n_rows)
    kept.tree, kept.rows, kept.ticked = _tree_key(tab.settings), rows[inside], ticked


def select_nodes(nodes: list[int], ticked: Any = None) -> None:
    settings = current_tab().settings
    rows = merges.rows_under(settings.data, settings.run("hierarchical"), tuple(nodes))
    select_rows(rows, ticked)


def merge_table() -> None:
    settings = current_tab().settings
    whole = settings.run("hierarchical", n_clusters=1)
    table = job(merges.merge_table, settings.data, whole)
    left, right = controls_and_figures("The merges")
    left.caption(
        "A negative number is a point, and a positive one an earlier merge. Select a row to see "
        f"its points. Large trees list their last {merges.TABLE_ROWS} merges."
    )
    left.markdown(job(merges.cophenetic_sentence, settings.data, whole, slow=True) or "")
    if table is None:
        return

    def tick(state: Any) -> None:
        chosen = table.index[state.selection.rows]
        select_nodes([int(table.index[-1] + merge) for merge in chosen], state)

    widget = keyed("merge-table", selection().ticked, tick)
    right.dataframe(
        table,
        key=widget["key"],
        height=280,
        hide_index=False,
        on_select=widget["on_change"],
        selection_mode="single-row",
        alt="The merges",
    )
