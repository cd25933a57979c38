"""Widgets that show a value held elsewhere, for choices that `control` cannot list."""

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
    shared = bound(key, value, on_change)
    st.selectbox(label, list(options), format_func=options.__getitem__, **shared, **more)
