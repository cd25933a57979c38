"""What the reader was unsure of, each with a button that settles it."""

from dataclasses import replace
from typing import Any

import streamlit as st

from clustering.data.tables import Pivot, Table
from clustering.data.tables.numbers import MOST_UNREAD
from clustering.data.tables.wording import quoted
from clustering_ui.sources.reading_words import OPTIONS, unread_columns
from clustering_ui.sources.upload import File
from clustering_ui.text import count, for_markdown
from clustering_ui.widgets.binding import bound, keyed, pick
from clustering_ui.widgets.uploader import inbox

MOST_PIVOT_COLUMNS = 50


def offers(file: File, table: Table) -> None:
    if codes := table.suspected_missing:
        action = f"Treat {' and '.join(codes).replace('-', '−')} as missing"
        # Not a warning, since preparing passes over codes anyway.
        hint = "The clustering already passes over it. This makes it a blank in every column."
        corrected = _with_missing(file, codes)
        look: dict[str, Any] = {"type": "tertiary", "icon": ":material/backspace:", "help": hint}
        st.button(action, on_click=inbox().offer, args=(corrected,), **look)
    few = [column for column in table.columns.values() if len(column.unread) <= MOST_UNREAD]
    if cells := tuple(dict.fromkeys(cell for column in few for cell in column.unread)):
        action = "Treat such cells as missing"
        _offer("unread", unread_columns(table), action, _with_missing(file, cells))
    if pivot := table.suggested_pivot:
        doubt = f"Each row holds just one {quoted([pivot.values])}."
        action = f"Make one row for each {quoted([pivot.rows])}"
        _offer("long-form", doubt, action, file.read_with("pivot", pivot))
    if reasons := [reason for reason in table.left_out.values() if reason in OPTIONS]:
        kept: dict[str, Any] = {OPTIONS[reason]: False for reason in reasons}
        st.button(
            f"Bring back the {count(len(reasons), 'row')} left out",
            type="tertiary",
            icon=":material/undo:",
            on_click=inbox().offer,
            args=(replace(file, options=replace(file.options, **kept)),),
        )


def _with_missing(file: File, cells: tuple[str, ...]) -> File:
    return file.read_with("missing", file.options.missing + cells)


def _offer(key: str, doubt: str, action: str, corrected: File) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key=f"offer-{key}"):
        st.warning(for_markdown(doubt), icon=":material/help:")
        st.button(for_markdown(action), type="primary", on_click=inbox().offer, args=(corrected,))


def pivot_pickers(file: File, table: Table | None) -> None:
    """Any narrow table can be pivoted, whether or not the reader saw that it is in long form."""
    pivot, long = file.options.pivot, table and (table.before_pivot or table)
    names = list(long.columns) if long else file.names_before_pivot
    if not 3 <= len(names) <= MOST_PIVOT_COLUMNS:
        return
    start = (long and long.suggested_pivot) or Pivot(names[0], (names[1],), names[-1])

    def use(chosen: Pivot | None) -> None:
        inbox().offer(file.read_with("pivot", chosen))

    switch = bound("read-pivot", pivot is not None, lambda on: use(start if on else None))
    st.toggle("Pivot: the file has one value in each row", **switch)
    if pivot is None or not {pivot.rows, *pivot.columns, pivot.values} <= set(names):
        return
    choices = {name: name for name in names}

    def set_rows(name: str) -> None:
        swapped = tuple(pivot.rows if column == name else column for column in pivot.columns)
        use(replace(pivot, rows=name, columns=swapped))

    def set_columns(chosen: list[str]) -> None:
        only = tuple(pair for pair in pivot.only if pair[0] not in chosen)
        use(replace(pivot, columns=tuple(chosen), only=only))

    with st.container(horizontal=True, vertical_alignment="bottom", key="pivot-choices"):
        pick("One row for each", "pivot-rows", choices, pivot.rows, set_rows, width=170)
        shared = keyed("pivot-columns", list(pivot.columns), set_columns)
        st.multiselect("One column for each", names, list(pivot.columns), width=220, **shared)
        pick(
            "Values",
            "pivot-values",
            choices,
            pivot.values,
            lambda name: use(replace(pivot, values=name)),
            width=170,
        )
