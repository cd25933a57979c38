"""The control for any parameter, built from its row in the table and bound to the state."""

from collections.abc import Collection
from typing import Any

import streamlit as st

from clustering_ui.parameters import parameter
from clustering_ui.session import state
from clustering_ui.settings.kinds import Choice, Number, Span, Switch
from clustering_ui.widgets.binding import bound
from clustering_ui.widgets.mount import Gesture, mount


def control(
    slug: str,
    *,
    labelled: bool = False,
    only: Collection[str] | None = None,
    span: Span | None = None,
    typed: bool = False,
    disabled: bool = False,
    width: int | None = None,
) -> Any:
    """Show a parameter's control, unless a lesson hides it, and return its value.

    `labelled` puts the label above a choice whose options do not explain themselves, and `only`
    narrows its options. `span` overrides a slider's range; `typed` adds a box to type in.
    """
    tab, row = state.current(), parameter(slug)
    if isinstance(row, Choice) and only is not None and tab[slug] not in only:
        tab[slug] = next(iter(only))
    value = tab[slug]
    if not tab.offers(slug):
        return value
    if isinstance(row, Number) and (reach := span or row.span):
        _slider(slug, row, reach if isinstance(reach, Span) else reach(tab.data), typed)
        return value

    def changed(chosen: object) -> None:
        tab.dragging = False
        accept(slug, chosen)

    shared = bound(f"control-{slug}", value, changed)
    shared |= {"help": row.help, "disabled": disabled, "width": width or "stretch"}
    if isinstance(row, Switch):
        shared["width"] = "content"
        st.toggle(row.label, **shared)
    elif isinstance(row, Number):
        kind = int if row.whole else float
        text = "%d" if row.whole else "%g"
        st.number_input(row.label, kind(row.low), kind(row.high), format=text, **shared)
    elif isinstance(row, Choice):
        options = [option for option in row.options if only is None or option in only]
        shared["label_visibility"] = "visible" if labelled else "collapsed"
        shared["format_func"] = row.options.__getitem__
        if row.buttons:
            st.segmented_control(row.label, options, required=True, **shared)
        else:
            st.selectbox(row.label, options, **shared)
    return value


def _slider(slug: str, row: Number, span: Span, typed: bool) -> None:
    """A slider that reports while it is dragged, which `st.slider` does not."""
    props = {
        "label": row.label,
        "help": row.help,
        "value": state.current()[slug],
        "limits": [row.low, row.high] if typed else None,
        "whole": row.whole,
        **span._asdict(),
    }

    def slide(gesture: Gesture) -> None:
        accept(slug, gesture.get("value"))

    mount("slider", f"control-{slug}-slider", props, slide)


def accept(slug: str, value: object) -> None:
    """Store a value. What a browser sends gets the same check as a link."""
    tab, row = state.current(), parameter(slug)
    try:
        tab[slug] = row.parse(row.format(value))
    except (ValueError, TypeError):
        return
