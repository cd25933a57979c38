"""The Share button and its dialog, and the prompt that a shared link may carry."""

import html
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import segno
import streamlit as st

from clustering_ui.session.sharing import is_upload, share_link
from clustering_ui.session.tab import Tab, current_tab
from clustering_ui.settings.shared import LONGEST_PROMPT
from clustering_ui.settings.table import PARAMETERS
from clustering_ui.text import for_markdown
from clustering_ui.widgets.binding import bound, keyed
from clustering_ui.widgets.mount import mount
from clustering_ui.widgets.panel import scope

# Past this version a code has over 100 modules a side, too fine to scan across a room.
DENSE_QR_VERSION = 20
OWN_COMPUTER = ("localhost", "127.0.0.1", "::1")


@dataclass
class Sharing:
    """The teacher's additions. They change the link, not the page, and outlast the dialog."""

    is_open: bool = False
    additions: dict[str, Any] = field(default_factory=dict)


def share_button() -> None:
    st.button("Share", icon=":material/qr_code_2:", key="share", on_click=_set_open, args=(True,))


def share_dialog(page_path: str) -> None:
    """Call this after the page. The button reruns it all, so the link holds every slider."""
    if current_tab().kept(Sharing).is_open:
        _dialog(page_path)


def show_prompt() -> None:
    if prompt := current_tab().settings["prompt"].strip():
        st.html(f'<p class="link-prompt"><b>Task from this link:</b> {html.escape(prompt)}</p>')


def _set_open(is_open: bool = False) -> None:
    current_tab().kept(Sharing).is_open = is_open


@st.dialog("Share this page", width="large", on_dismiss=_set_open)
def _dialog(page_path: str) -> None:
    with scope("share"):
        _contents(page_path)


def _contents(page_path: str) -> None:
    tab = current_tab()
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


def _for_a_class(tab: Tab) -> dict[str, Any]:
    additions, settings = tab.kept(Sharing).additions, tab.settings
    prompt = additions.get("prompt", settings["prompt"])
    hidden = additions.get("hidden", sorted(settings["hide"]))
    secret = additions.get("secret", not settings.shows_truth)
    st.text_area(
        "Task for the class",
        max_chars=LONGEST_PROMPT,
        placeholder="Optional. It is shown above the page, as plain text.",
        height=90,
        **bound("share-prompt", prompt, partial(additions.__setitem__, "prompt")),
    )
    # Whoever opens a link to an upload needs the control that takes their copy of the file.
    hidden = [slug for slug in hidden if slug not in ("classes", *_uploads(tab))]
    controls = [slug for slug in tab.screen.controls if slug not in ("classes", *_uploads(tab))]
    ticked = [slug for slug in hidden if slug in controls]

    def hide(chosen: list[str]) -> None:
        additions["hidden"] = [slug for slug in hidden if slug not in controls] + chosen

    if controls:
        st.pills(
            "Controls to hide",
            controls,
            selection_mode="multi",
            default=ticked,
            format_func=lambda slug: for_markdown(PARAMETERS[slug].label),
            wrap=True,
            **keyed("share-hide", ticked, hide),
        )
    st.checkbox(
        "Hide the true classes, and every score that uses them",
        **bound("share-secret", secret, partial(additions.__setitem__, "secret")),
    )
    if secret:
        return {"prompt": prompt.strip(), "hide": {*hidden, "classes"}, "classes": False}
    return {"prompt": prompt.strip(), "hide": hidden}


def _uploads(tab: Tab) -> list[str]:
    """The settings by which this page uses an uploaded file."""
    return [slug for slug, value in tab.screen.values.items() if is_upload(slug, value)]


def _caveats(tab: Tab, link: str) -> list[str]:
    caveats = []
    if _uploads(tab):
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
