"""The widgets that bring a file in: the uploader, the paste box and the word on a refusal."""

import contextlib
from collections.abc import Callable
from typing import Any

import streamlit as st

from clustering import InputError
from clustering_ui.compat.uploads import release
from clustering_ui.errors import BUSY
from clustering_ui.session.inbox import PASTED, Inbox
from clustering_ui.session.tab import current_tab
from clustering_ui.sources.upload import File
from clustering_ui.text import for_markdown

DATA_PAGE = "pages/data.py"


def inbox() -> Inbox:
    return current_tab().kept(Inbox)


def file_box(label: str, key: str, take: Callable[[File], None], width: int | None) -> None:
    """An uploader that keeps no copy. A new key after each file empties it."""

    def changed() -> None:
        if file := st.session_state.get(key):
            release(file.file_id)
            take(File(file.name, file.getvalue()))

    look: dict[str, Any] = {"label_visibility": "collapsed", "width": width or "stretch"}
    st.file_uploader(label, key=key, on_change=changed, **look)


def uploader(*, width: int | None = None) -> None:
    box = inbox()
    file_box("Your own table", f"upload-{box.n_files}", box.take, width)


def paste_box() -> None:
    box = inbox()
    key = f"pasted-{box.n_files}"

    def take_text() -> None:
        if (text := st.session_state.get(key, "")).strip():
            box.take(File(PASTED, text.encode()))

    with (
        st.popover("Paste cells", icon=":material/content_paste:", key=f"paste-{box.n_files}"),
        st.form(f"paste-form-{box.n_files}", border=False, width=420),
    ):
        label = "Cells copied from a spreadsheet, or any table as text"
        st.text_area(label, box.refused_paste, key=key, height=200)
        st.form_submit_button("Use these cells", type="primary", on_click=take_text)


def receive() -> None:
    """Take in any waiting file and prepare the user's table, showing progress if that is slow."""
    box, tab = inbox(), current_tab()
    if box.busy or tab.settings.own_table:
        with st.spinner("Reading and preparing the table…", show_time=True):
            box.deliver(tab)
            # The page reports data that cannot be prepared, once it has shown its controls.
            with contextlib.suppress(InputError):
                _ = tab.settings.data


def doubt_about(codes: tuple[str, ...]) -> str:
    return f"{' and '.join(codes).replace('-', '−')} looks like a code for a missing value."


def refusal(*, with_link: bool) -> None:
    """Why the last file is not in use, until it is corrected or discarded."""
    box = inbox()
    if box.turned_away:
        name, problem = box.turned_away, BUSY
    elif box.draft and box.draft.problem:
        name, problem = box.draft.file.name, box.draft.problem
    else:
        return
    with st.container(horizontal=True, vertical_alignment="center", key="refusal"):
        message = f"{name[:80]} could not be used. {problem}"
        st.warning(for_markdown(message), icon=":material/error:")
        if with_link and not box.turned_away:
            st.page_link(DATA_PAGE, label="Correct it", icon=":material/build:")
        st.button("Discard", on_click=box.discard, help="Go on with the data that are in use.")
