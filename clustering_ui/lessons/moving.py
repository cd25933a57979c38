"""Moving between a step's introduction on the lessons page and the page that it works on."""

from collections.abc import Mapping

import streamlit as st

from clustering_ui.lessons.catalogue import LESSONS, Step
from clustering_ui.session import state
from clustering_ui.settings.links import write_query

LESSONS_PAGE = "lessons"


def current_step(tab: state.State) -> Step | None:
    return LESSONS[tab["lesson"]].step(tab["task"]) if tab["lesson"] else None


def script_of(page: str) -> str:
    return f"pages/{page.replace('-', '_') or 'playground'}.py"


def link_to(page: str, label: str, query: Mapping[str, str] | None = None) -> None:
    """Without a `query`, the state carries on. `st.switch_page` would add a stray history entry."""
    st.page_link(
        script_of(page),
        label=label,
        query_params=None if query is None else {**write_query({}), **query},
    )


def main_link(page: str, label: str, query: Mapping[str, str]) -> None:
    """The link that leads on, which looks like a primary button."""
    with st.container(key="lead-on"):
        link_to(page, label, query)
