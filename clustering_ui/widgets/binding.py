"""Widgets that show a value held elsewhere, such as in the tab's state."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st


def bound(key: str, value: Any, on_change: Callable[[Any], None]) -> dict[str, Any]:
    """The arguments that make a widget show `value` and report a change."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: on_change(st.session_state[key])}


def pick(
    label: str,
    key: str,
    options: Mapping[Any, str],
    value: Any,
    on_change: Callable[[Any], None],
    **more: Any,
) -> None:
    def choose(option: Any) -> None:
        # Just after the options change, the browser may still send the label of an old one.
        if option in options:
            on_change(option)

    shared = bound(key, value, choose)
    st.selectbox(label, list(options), format_func=options.__getitem__, **shared, **more)
