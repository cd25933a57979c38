"""The Share button and its dialog, and the prompt that a shared link may carry."""

import html
from typing import Any
from urllib.parse import urlsplit

import segno
import streamlit as st

from clustering_ui.parameters import PARAMETERS
from clustering_ui.parameters.core import LONGEST_PROMPT, UPLOAD
from clustering_ui.session import state
from clustering_ui.session.sharing import UPLOADED, share_link
from clustering_ui.text import for_markdown
from clustering_ui.widgets.mount import mount

OPEN = "share-open"
# Past this version a code has over 100 modules a side, too fine to scan across a room.
DENSE_QR_VERSION = 20
OWN_COMPUTER = ("localhost", "127.0.0.1", "::1")


def share_button() -> None:
    st.button("Share", icon=":material/qr_code_2:", key="share", on_click=_set_open, args=(True,))


def share_dialog(page_path: str) -> None:
    """Call this after the page. The button reruns it all, so the link holds every slider."""
    if st.session_state.get(OPEN):
        _dialog(page_path)


def show_prompt() -> None:
    if prompt := state.current()["prompt"].strip():
        st.html(f'<p class="link-prompt"><b>Task from this link:</b> {html.escape(prompt)}</p>')


def _set_open(is_open: bool = False) -> None:
    st.session_state[OPEN] = is_open


@st.dialog("Share this page", width="large", on_dismiss=_set_open)
def _dialog(page_path: str) -> None:
    tab = state.current()
    code, words = st.columns(2, gap="medium")
    with words:
        about = st.container(key="share-link")
        link = share_link(tab, page_path, _for_a_class(tab))
    with about:
        mount("copy", "link", {"link": link})
        st.caption("The link holds the page as it is now. Nothing is stored on the server.")
        for caveat in _caveats(tab, link):
            st.markdown(f":material/info: {caveat}")
    with code:
        _qr_code(link)


def _for_a_class(tab: state.State) -> dict[str, Any]:
    """The teacher's additions. They change the link, and not the teacher's own page."""
    prompt = st.text_area(
        "Task for the class",
        tab["prompt"],
        max_chars=LONGEST_PROMPT,
        placeholder="Optional. It is shown above the page, as plain text.",
        height=90,
        key="share-prompt",
    )
    # Whoever opens a link to an upload needs the control that takes their copy of the file.
    kept = {"classes", *(slug for slug in UPLOADED if tab.values.get(slug) == UPLOAD)}
    controls = [slug for slug in tab.offered if slug not in kept]
    hide = set(tab["hide"]) - {*controls, *kept}
    if controls:
        hide.update(
            st.pills(
                "Controls to hide",
                controls,
                selection_mode="multi",
                default=[slug for slug in controls if slug in tab["hide"]],
                format_func=lambda slug: for_markdown(PARAMETERS[slug].label),
                wrap=True,
                key="share-hide",
            )
        )
    secret = st.checkbox(
        "Hide the true classes, and every score that uses them",
        not tab.shows_truth,
        key="share-secret",
    )
    if secret:
        return {"prompt": prompt.strip(), "hide": hide | {"classes"}, "classes": False}
    return {"prompt": prompt.strip(), "hide": hide}


def _caveats(tab: state.State, link: str) -> list[str]:
    caveats = []
    if any(tab.values.get(slug) == UPLOAD and slug in tab.consulted for slug in UPLOADED):
        caveats.append("**Your file is not included.** Send it separately, to be uploaded again.")
    if urlsplit(link).hostname in OWN_COMPUTER:
        caveats.append(
            "This address opens on this computer only. For a class, run the app on a server "
            "and share from there."
        )
    return caveats


def _qr_code(link: str) -> None:
    try:
        code = segno.make_qr(link, error="L")
    except segno.DataOverflowError:
        st.info(
            f"This link has {len(link):,} characters, too many for a QR code. Copy the link "
            "instead, or shorten it: each drawn point takes four characters."
        )
        return
    picture = code.png_data_uri(scale=8, border=4)
    st.html(f'<img class="qr-code" src="{picture}" alt="QR code of the link">')
    if int(code.version) > DENSE_QR_VERSION:
        st.caption("A long link makes a fine code, which may not scan from the back of a room.")
