"""Mounting an ES module from static/ on the page, and hearing its gestures.

A gesture is a dictionary with a `type`. `settled` is false while a drag is still going on.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from clustering_ui.errors import explain
from clustering_ui.session import state
from clustering_ui.widgets import assets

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

    def hear() -> None:
        # The rerun before may have removed the component while its gesture was on the way.
        gesture = st.session_state.get(key, {}).get("gesture")
        if listener and isinstance(gesture, dict):
            tab = state.current()
            tab.last_gesture, tab.dragging = gesture.get("id"), not gesture.get("settled", True)
            try:
                with tab.keeping_hidden():
                    listener(gesture)
            except Exception as error:
                # Raised from here, it would end the rerun before the page is drawn.
                tab.failure = explain(error)

    data = {"loader": assets.url_of("mount.js"), "module": module, "props": props}
    _component()(key=key, data=data, on_gesture_change=hear)
