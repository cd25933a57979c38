"""Links that restore a page, and go on meaning the same when the defaults change."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode, urlsplit

import streamlit as st

from clustering_ui.parameters.core import DRAWING, UPLOAD
from clustering_ui.session.state import State
from clustering_ui.settings.links import write_query

UPLOADED = ("data", "picture")


def share_link(tab: State, page_path: str, changes: Mapping[str, Any] | None = None) -> str:
    """The absolute link to the page on show, whose URL path is `page_path`, with any `changes`.

    Call it once the page has run, or from a callback or a fragment.
    """
    browser = urlsplit(st.context.url or "")
    origin = f"{browser.scheme}://{browser.netloc}" if browser.netloc else ""
    prefix = str(st.get_option("server.baseUrlPath")).strip("/")
    path = f"{prefix}/{page_path.strip('/')}".lstrip("/")
    return f"{origin}/{path}?{urlencode(shared_query(tab, changes))}"


def shared_query(tab: State, changes: Mapping[str, Any] | None = None) -> dict[str, str]:
    values = tab.spelled_out() | dict(changes or {})
    if values.get("data") != DRAWING:
        values.pop("points", None)
    for slug in UPLOADED:
        if values.get(slug) == UPLOAD and slug not in tab.consulted:
            del values[slug]
    query = {slug: text for slug, text in write_query(values).items() if text}
    # A drawing goes last, so that a link cut short loses nothing else and says what it lost.
    first = ("v", "data", "n", "noise", "seed")
    order = [*first, *sorted(query.keys() - {*first, "points"}), "points"]
    return {slug: query[slug] for slug in order if slug in query}
