"""A role for each column, a screenful at a time."""

import math
from collections.abc import Mapping, Sequence
from functools import partial

import pandas as pd
import streamlit as st

from clustering.data.tables import Role, Table
from clustering_ui.sources.upload import File
from clustering_ui.text import count, for_markdown
from clustering_ui.widgets.binding import bound, pick
from clustering_ui.widgets.uploader import inbox

ROLES = {"feature": "Feature", "name": "Name", "class": "Known class", "ignored": "Ignored"}
PAGE = 12


def roles(file: File, table: Table) -> None:
    if table.is_distance_matrix or not file.options.find_distances:
        shared = bound(
            "read-distances",
            table.is_distance_matrix,
            lambda on: inbox().offer(file.read_with("find_distances", on)),
        )
        st.toggle("The numbers are distances between the rows", **shared)
    if table.role_notes:
        st.caption(for_markdown(" ".join(table.role_notes)))
    if table.is_distance_matrix:
        return

    def assign(names: Sequence[str], role: Role) -> None:
        inbox().offer(file.with_roles(dict.fromkeys(names, role)), table)

    names, first = list(table.roles), 0
    if len(names) > PAGE:
        with st.container(horizontal=True, vertical_alignment="center"):
            sought = st.text_input(
                "Find columns",
                placeholder="Find columns",
                label_visibility="collapsed",
                key=f"find-columns-{inbox().n_files}",
            )
            names = [name for name in names if sought.strip().casefold() in name.casefold()]
            numeric = [name for name in names if table.columns[name].numeric]
            st.button(f"Use {len(numeric):,} numeric", on_click=assign, args=(numeric, "feature"))
            st.button(f"Ignore all {len(names):,}", on_click=assign, args=(names, "ignored"))
        if (n_pages := math.ceil(len(names) / PAGE)) > 1:
            first = PAGE * (st.pagination(n_pages, key=f"column-pages-{n_pages}") - 1)

    grid = st.grid(4, min_column_width=140, key="roles")
    for name in names[first : first + PAGE]:
        with grid.cell():
            key = f"role-{table.columns[name].position}"
            label = for_markdown(name[:60])
            pick(label, key, ROLES, table.roles[name], partial(assign, [name]))
            st.caption(_about(table.frame[name], table.roles[name]))


def fixed_roles(given: Mapping[str, str]) -> None:
    """Built-in data keep their roles, so that a link means the same to everyone."""
    n_features = sum(role == "feature" for role in given.values())
    others = [
        f"“{name}”: {ROLES[role].lower()}." for name, role in given.items() if role != "feature"
    ]
    st.caption(for_markdown(" ".join([f"{count(n_features, 'feature')}.", *others])))


def _about(column: pd.Series, role: str) -> str:
    if column.dtype.kind in "if":
        kind = "numbers"
    else:
        kind = "categories, one-hot" if role == "feature" else "text"
    gaps = int(column.isna().sum())
    return f"{kind}, {gaps:,} missing" if gaps else kind
