"""The widgets that bring a file in: the uploader, the paste box and the word on a refusal."""

import contextlib

import streamlit as st

from clustering import InputError
from clustering_ui.compat.take_file import take_file
from clustering_ui.errors import BUSY
from clustering_ui.parameters.core import UPLOAD
from clustering_ui.session import state
from clustering_ui.session.inbox import Inbox
from clustering_ui.text import for_markdown

PASTED = "Pasted cells"
DATA_PAGE = "pages/data.py"


def inbox() -> Inbox:
    box: Inbox = st.session_state.setdefault("inbox", Inbox())
    return box


def uploader(*, width: int | None = None) -> None:
    # A new key empties the widget, so it is ready for the next file, or the same one again.
    key = f"upload-{inbox().n_files}"
    st.file_uploader(
        "Your own table",
        key=key,
        on_change=_take_file,
        args=(key,),
        label_visibility="collapsed",
        width=width or "stretch",
    )


def _take_file(key: str) -> None:
    if file := take_file(key):
        inbox().take(file.name, file.content)


def paste_box() -> None:
    number = inbox().n_files
    key = f"pasted-{number}"
    with (
        st.popover("Paste cells", icon=":material/content_paste:", key=f"paste-{number}"),
        st.form(f"paste-form-{number}", border=False, width=420),
    ):
        st.text_area("Cells copied from a spreadsheet, or any table as text", key=key, height=200)
        st.form_submit_button("Use these cells", type="primary", on_click=_take_text, args=(key,))


def _take_text(key: str) -> None:
    if (text := st.session_state.get(key, "")).strip():
        inbox().take(PASTED, text.encode())


def receive() -> None:
    """Take in any waiting file and prepare the user's table, showing progress if that is slow."""
    box, tab = inbox(), state.current()
    if box.busy or tab["data"] == UPLOAD:
        with st.spinner("Reading and preparing the table…", show_time=True):
            box.deliver(tab)
            # The page reports data that cannot be prepared, once it has shown its controls.
            with contextlib.suppress(InputError):
                _ = tab.data


def doubt_about(codes: tuple[str, ...]) -> str:
    return f"{' and '.join(codes).replace('-', '−')} may stand for a missing value."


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
