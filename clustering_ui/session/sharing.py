"""Links that restore a page, and go on meaning the same when the defaults change."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode, urlsplit

import streamlit as st

from clustering_ui.session.tab import Tab
from clustering_ui.settings.links import write_query
from clustering_ui.settings.parameter import Choice
from clustering_ui.settings.settings import DRAWING, UPLOAD
from clustering_ui.settings.table import parameter


def share_link(tab: Tab, page_path: str, changes: Mapping[str, Any] | None = None) -> str:
    """The absolute link to the page on show, whose URL path is `page_path`, with any `changes`.

    Call it once the page has run, or from a callback or a fragment.
    """
    browser = urlsplit(st.context.url or "")
    origin = f"{browser.scheme}://{browser.netloc}" if browser.netloc else ""
    prefix = str(st.get_option("server.baseUrlPath")).strip("/")
    path = f"{prefix}/{page_path.strip('/')}".lstrip("/")
    return f"{origin}/{path}?{urlencode(shared_query(tab, changes))}"


def shared_query(tab: Tab, changes: Mapping[str, Any] | None = None) -> dict[str, str]:
    """What someone chose, and every value on which the page depends."""
    # A link asks for a file only if this page needs it.
    values = {
        slug: value for slug, value in tab.settings.chosen.items() if not is_upload(slug, value)
    }
    values |= tab.screen.values | dict(changes or {})
    if values.get("data") != DRAWING:
        values.pop("points", None)
    given = {slug: value for slug, value in values.items() if value is not None}
    query = {slug: text for slug, text in write_query(given).items() if text}
    # A drawing goes last, so that a link cut short loses nothing else and says what it lost.
    first = ("v", "data", "n", "noise", "seed")
    order = [*first, *sorted(query.keys() - {*first, "points"}), "points"]
    return {slug: query[slug] for slug in order if slug in query}


def is_upload(slug: str, value: object) -> bool:
    return isinstance(parameter(slug), Choice) and value == UPLOAD
