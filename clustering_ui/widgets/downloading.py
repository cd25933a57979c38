"""A download button for a file that depends on text typed just before the press."""

from collections.abc import Callable
from threading import Event
from typing import Any

import streamlit as st

# Seconds. A press waits this long if another rerun, which stores the text too, cuts its own off.
LONGEST_WAIT = 5


def download_after_typing(
    label: str, make: Callable[[], bytes | str], filename: str, *, key: str, **look: Any
) -> None:
    """Call `make` only once the press's own rerun has reached this button.

    Streamlit makes the file on another thread, which can overtake the rerun that stores the text.
    The press's rerun carries every box's text, so by then each `on_change` has run.
    """
    slot = f"{key}-pressed"
    if st.session_state.get(key) and slot in st.session_state:
        st.session_state.pop(slot).set()
    pressed: Event = st.session_state.setdefault(slot, Event())

    def file() -> bytes | str:
        pressed.wait(LONGEST_WAIT)
        return make()

    st.download_button(label, file, filename, key=key, icon=":material/download:", **look)
