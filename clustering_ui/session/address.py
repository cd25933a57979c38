"""Keeping a tab's settings and the browser's address in step."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from clustering_ui.compat.history import take_history_move
from clustering_ui.session.tab import Screen, Tab
from clustering_ui.settings.links import read_query, write_query


@dataclass
class Address:
    """The page on show, and the choices that the address bar was last known to hold."""

    page: str | None = None
    chosen: Mapping[str, Any] | None = None


def open_link(tab: Tab, query: Mapping[str, str]) -> None:
    """Take on a link's settings. A drawing stays at hand unless the link brings its own."""
    chosen, tab.notices = read_query(query)
    if "points" in tab.settings.chosen and chosen.get("data") != "drawing":
        chosen.setdefault("points", tab.settings["points"])
    tab.settings, tab.last_method = replace(tab.settings, chosen=chosen), None


def read_address(tab: Tab, page: str, default_data: str) -> bool:
    """Start a run of the whole page. True if the user has just come to it by the menu.

    The address is adopted on arrival, on Back or Forward, and on following a link. At other times
    it is our own last write or, if the user was quick, the one before it.
    """
    address, query = tab.kept(Address), st.query_params.to_dict()
    previous, moved_to = address.page, take_history_move()
    if previous != page:
        for leave in tab.screen.on_leave.values():
            leave()
        tab.slots.clear()
    address.page, tab.screen = page, Screen()
    tab.settings = replace(tab.settings, default_data=default_data)
    if moved_to is None and previous is not None:
        if previous == page:
            return False
        # The menu sends no query or, while the new page loads, the one of the page it left.
        if query in ({}, write_query(address.chosen or {})):
            address.chosen = None
            tab.reset("step")
            return True
    open_link(tab, query if moved_to is None else moved_to)
    address.chosen = tab.settings.chosen
    return False


def write_address(tab: Tab) -> None:
    """Each write adds a history entry, so write only what has changed."""
    address, chosen = tab.kept(Address), tab.settings.chosen
    if chosen != address.chosen:
        st.query_params.from_dict(write_query(chosen))
        address.chosen = chosen
