"""Moving between a step's introduction on the lessons page and the page that it works on."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import streamlit as st

from clustering_ui.features.pages import PAGES
from clustering_ui.lessons.catalogue import LESSONS
from clustering_ui.lessons.lesson import Step
from clustering_ui.settings.links import write_query
from clustering_ui.settings.settings import Settings

LESSONS_PAGE = "lessons"


@dataclass
class WorkSoFar:
    """How the student left each step's page, as a query, so that rereading a step costs nothing."""

    queries: dict[Step, dict[str, str]] = field(default_factory=dict)


def current_step(settings: Settings) -> Step | None:
    return LESSONS[settings["lesson"]].step(settings["task"]) if settings["lesson"] else None


def link_to(page: str, label: str, query: Mapping[str, str] | None = None) -> None:
    """Without a `query`, the settings carry on. `st.switch_page` would add a history entry."""
    st.page_link(
        PAGES[page].script,
        label=label,
        query_params=None if query is None else {**write_query({}), **query},
    )


def main_link(page: str, label: str, query: Mapping[str, str]) -> None:
    """The link that leads on, which looks like a primary button."""
    with st.container(key="lead-on"):
        link_to(page, label, query)
