"""Streamlit's widgets, showing a value that is held elsewhere, such as in the settings.

A value set through `st.session_state` is sent once, so a widget that mounts late misses it, shows
its first option and may send that back. Here the value is always the widget's default, and a
value that the widget did not report itself gets a new widget.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import streamlit as st

from clustering_ui.compat.widget_keys import key_of_generation
from clustering_ui.session.tab import current_tab
from clustering_ui.widgets.actions import LastAction, action


class Showing(NamedTuple):
    value: Any
    generation: int = 0


@dataclass
class Widgets:
    """What each of a tab's widgets shows, by its key."""

    showing: dict[str, Showing] = field(default_factory=dict)
    options: dict[str, Mapping[Any, str]] = field(default_factory=dict)


def keyed(key: str, value: Any, on_change: Callable[[Any], object]) -> dict[str, Any]:
    """The `key` and `on_change` of a widget. The caller gives it `value` as its default."""
    tab = current_tab()
    showing = tab.kept(Widgets).showing
    shown, generation = showing.get(key, Showing(value))
    if shown != value:
        generation += 1
    showing[key] = Showing(value, generation)
    own_key, report = key_of_generation(key, generation), action(on_change)

    def changed() -> None:
        typed = st.session_state[own_key]
        if showing[key].generation == generation and typed != showing[key].value:
            showing[key], tab.kept(LastAction).dragging = Showing(typed, generation), False
            report(typed)

    return {"key": own_key, "on_change": changed}


def bound(key: str, value: Any, on_change: Callable[[Any], object]) -> dict[str, Any]:
    """The arguments that make a toggle, a text box or a number box show `value`."""
    return keyed(key, value, on_change) | {"value": value}


def pick(
    label: str,
    key: str,
    options: Mapping[Any, str],
    value: Any,
    on_change: Callable[[Any], object],
    **more: Any,
) -> None:
    """A list to choose from. With a `value` of None it is empty."""

    def choose(option: Any) -> None:
        # Just after the options change, the browser may still send the label of an old one.
        if option in options:
            on_change(option)

    widgets, title = current_tab().kept(Widgets), options.get(value)
    earlier = widgets.options.get(key, options)
    if key in widgets.showing and earlier.get(value, title) != title:
        # The browser would keep the old label, as when another table's features take these places.
        widgets.showing[key] = Showing(value, widgets.showing[key].generation + 1)
    widgets.options[key] = options
    index = None if value is None else list(options).index(value)
    shared = keyed(key, value, choose)
    st.selectbox(label, list(options), index, options.__getitem__, **shared, **more)


def download(label: str, make: Callable[[], bytes | str], filename: str, **more: Any) -> None:
    """A file that is made at the press. `waiting.js` holds the press until the page is current."""
    st.download_button(label, make, filename, on_click="ignore", icon=":material/download:", **more)
