"""Mounting an ES module from static/ on the page, and hearing its gestures.

A gesture is a dictionary with a `type`. `settled` is false while a drag is still going on.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from clustering_ui.session.tab import current_tab
from clustering_ui.widgets import assets
from clustering_ui.widgets.actions import LastAction, action

Gesture = dict[str, Any]
Listener = Callable[[Gesture], None]

_LOADER = """
let loaded;
export default async function (component) {
  component.parentElement.newest = component;
  loaded ??= await import(new URL(component.data.loader, location.href));
  return loaded.default(component);
}
"""


@cache
def _component() -> Callable[..., Any]:
    return st.components.v2.component("clustering_lab", js=_LOADER, isolate_styles=False)


def mount(
    module: str,
    key: str,
    props: dict[str, Any],
    listener: Listener | None = None,
) -> None:
    """`props` must be plain JSON: one NumPy scalar makes Streamlit send the lot as a string."""

    tab = current_tab()

    @action
    def act(gesture: Gesture) -> None:
        before = tab.settings
        if listener:
            listener(gesture)
        # A click on a figure must not get round a control that a teacher has hidden.
        if tab.settings.changes_hidden(before):
            tab.settings = before

    def hear() -> None:
        # The rerun before may have removed the component while its gesture was on the way.
        gesture = st.session_state.get(key, {}).get("gesture")
        # A poll has no id, and says nothing of what the user is doing.
        if isinstance(gesture, dict) and "id" in gesture:
            last = tab.kept(LastAction)
            last.gesture_id, last.dragging = gesture["id"], not gesture.get("settled", True)
            act(gesture)

    data = {"loader": assets.url_of("mount.js"), "module": module, "props": props}
    _component()(key=key, data=data, on_gesture_change=hear)
