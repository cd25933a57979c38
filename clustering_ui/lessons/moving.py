"""Moving between a step's introduction on the lessons page and the page that it works on."""

from collections.abc import Mapping

import streamlit as st

from clustering_ui import drawing_board, state
from clustering_ui.lessons.catalogue import LESSONS, Step
from clustering_ui.parameters.core import DRAWING

LESSONS_PAGE = "lessons"


def script_of(page: str) -> str:
    return f"pages/{page.replace('-', '_') or 'playground'}.py"


def current_step(tab: state.State) -> Step | None:
    return LESSONS[tab["lesson"]].step(tab["task"]) if tab["lesson"] else None


def go_to(page: str, query: Mapping[str, str]) -> None:
    state.current().open(query)
    st.switch_page(script_of(page), query_params=dict(query))


def open_step(step: Step) -> None:
    query = step.query
    may_draw = query.get("data") == DRAWING and "data" not in query.get("hide", "").split(".")
    st.session_state[drawing_board.OPEN] = may_draw
    go_to(step.page, query)
