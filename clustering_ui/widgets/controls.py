"""The control for any parameter, built from its row in the table and bound to the settings."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any

import streamlit as st

from clustering_ui.session.tab import current_tab
from clustering_ui.settings.parameter import Choice, Number, Span, Switch
from clustering_ui.settings.table import parameter
from clustering_ui.widgets.binding import bound, keyed, pick
from clustering_ui.widgets.mount import mount


def control(
    slug: str,
    *,
    showing: Any = None,
    on_choice: Callable[[Any], None] | None = None,
    labelled: bool = False,
    only: Collection[str] | None = None,
    span: Span | None = None,
    typed: bool = False,
    disabled: bool = False,
    width: int | None = None,
) -> Any:
    """Show a parameter's control, unless a lesson hides it, and return its value.

    `showing` is the value in force where it follows from a job's result. `on_choice` takes the
    place of storing a choice. `labelled` puts the label above a choice whose options do not explain
    themselves, and `only` narrows its options. `span` overrides a slider's range; `typed` adds a
    box to type in.
    """
    tab, row = current_tab(), parameter(slug)
    value = tab.screen.values[slug] = tab.settings[slug] if showing is None else showing
    if not tab.offers(slug):
        return value
    key, changed = f"control-{slug}", partial(accept, slug, then=on_choice)
    look: dict[str, Any] = {"help": row.help, "disabled": disabled, "width": width or "stretch"}
    if isinstance(row, Number) and (reach := span or row.span):
        reach = reach if isinstance(reach, Span) else reach(tab.settings.data)
        _slider(key, row, value, reach, typed, changed)
    elif isinstance(row, Number):
        kind, text = (int, "%d") if row.whole else (float, "%g")
        shared = bound(key, kind(value), changed) | look
        st.number_input(row.label, kind(row.low), kind(row.high), format=text, **shared)
    elif isinstance(row, Switch):
        look["width"] = "content"
        st.toggle(row.label, **bound(key, value, changed), **look)
    elif isinstance(row, Choice):
        open_options = tab.settings.options(slug)
        options = {o: row.options[o] for o in open_options if only is None or o in only}
        look["label_visibility"] = "visible" if labelled else "collapsed"
        if row.buttons:
            look |= keyed(key, value, changed) | {"format_func": options.__getitem__}
            st.segmented_control(row.label, list(options), default=value, required=True, **look)
        else:
            pick(row.label, key, options, value, changed, **look)
    return value


def _slider(
    key: str, row: Number, value: float, span: Span, typed: bool, changed: Callable[[Any], None]
) -> None:
    """A slider that reports while it is dragged, which `st.slider` does not."""
    props = {
        "label": row.label,
        "help": row.help,
        "value": value,
        "limits": [row.low, row.high] if typed else None,
        "whole": row.whole,
        "zero": row.zero,
        **span._asdict(),
    }
    mount("slider", f"{key}-slider", props, lambda gesture: changed(gesture.get("value")))


def accept(slug: str, value: object, then: Callable[[Any], None] | None = None) -> None:
    """Store a value, or hand it to `then`. What a browser sends gets the same check as a link."""
    row = parameter(slug)
    try:
        checked = row.parse(row.format(value))
    except (ValueError, TypeError):
        return
    if then:
        then(checked)
    else:
        current_tab().choose(**{slug: checked})


def own_metric_control(method: str, **look: Any) -> None:
    """A link can give a method a distance of its own. While it does, that has a control too."""
    if slug := current_tab().settings.own_metric_slug(method):
        control(slug, labelled=True, **look)


def distance_notes(method: str) -> None:
    """Say so if the method cannot use the distance in force."""
    for note in current_tab().settings.run(method).notes:
        st.caption(note)
