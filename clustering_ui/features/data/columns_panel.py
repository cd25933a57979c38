"""Each column's kind and role, a screenful at a time."""

import math
from collections.abc import Mapping

import streamlit as st

from clustering.data.columns.kinds import ColumnKind, Role
from clustering.data.dataset import Dataset
from clustering.data.tables import Table
from clustering_ui.features.data.column_cards import KINDS, ROLES, card
from clustering_ui.features.data.column_editor import Editor
from clustering_ui.sources.upload import File
from clustering_ui.text import count, for_markdown
from clustering_ui.widgets.binding import bound
from clustering_ui.widgets.uploader import inbox

PAGE = 8


def columns_panel(file: File, table: Table) -> None:
    if table.is_distance_matrix or not file.options.find_distances:
        shared = bound(
            "read-distances",
            table.is_distance_matrix,
            lambda on: inbox().offer(file.read_with("find_distances", on)),
        )
        st.toggle("The numbers are distances between the rows", **shared)
    if table.is_distance_matrix:
        st.caption(for_markdown(" ".join(table.role_notes)))
        return

    with st.container(horizontal=True, vertical_alignment="center", key="columns-top"):
        st.subheader("Columns", anchor=False, width="content")
        sought = st.text_input(
            "Find columns",
            placeholder="Find by name, kind or role",
            label_visibility="collapsed",
            key=f"find-columns-{inbox().n_files}",
        )
        names = matching(table.roles, table.kinds, sought)
        with st.popover(f"Change all {len(names):,}", disabled=not names, key="change-all"):
            Editor(file, table, names, "all").in_a_list()
    listed, first = st.container(key="columns", gap=None), 0
    if (n_pages := math.ceil(len(names) / PAGE)) > 1:
        first = PAGE * (st.pagination(n_pages, key=f"column-pages-{n_pages}") - 1)
    if not names:
        st.caption("No column has that in its name, kind or role.")
    for name in names[first : first + PAGE]:
        column = table.columns[name]
        with listed.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            kind, role = table.kinds[name], table.roles[name]
            st.html(card(table.frame[name], kind, role, column.declared.description))
            Editor(file, table, [name], str(column.position)).in_a_row()


def matching(roles: Mapping[str, Role], kinds: Mapping[str, ColumnKind], sought: str) -> list[str]:
    """The columns with that text in their name, or whose kind or role is called just that."""
    text = sought.strip().casefold()
    called = {slug for slug, title in (*KINDS.items(), *ROLES.items()) if title.casefold() == text}
    return [n for n in roles if text in n.casefold() or called & {roles[n], kinds[n].kind}]


def fixed_columns(dataset: Dataset) -> None:
    """Built-in data keep their roles and kinds, so that a link means the same to everyone."""
    roles = dataset.roles
    others = [f"“{n}”: {ROLES[role].lower()}." for n, role in roles.items() if role != "feature"]
    st.caption(for_markdown(" ".join([f"{count(len(dataset.features), 'feature')}.", *others])))
    if dataset.kinds is None:
        return
    with st.container(key="columns", gap=None):
        for name in dataset.features:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.html(card(dataset.frame[name], dataset.kinds[name], "feature"))
                st.text(KINDS[dataset.kinds[name].kind], width=110)
