"""The bar that chooses the picture."""

import streamlit as st

from clustering import InputError
from clustering.images.reading import FORMAT_NAMES
from clustering_ui import state
from clustering_ui.controls import control
from clustering_ui.parameters.core import UPLOAD
from clustering_ui.pictures import PHOTOS, Picture, photo
from clustering_ui.text import for_markdown

UPLOADER_KEY, OWN_PICTURE_KEY = "picture-upload", "own-picture"


def picture_picker() -> Picture:
    """Show the bar and return the current picture."""
    tab = state.current()
    own: Picture | None = st.session_state.get(OWN_PICTURE_KEY)
    if tab["picture"] == UPLOAD and own is None:
        tab.reset("picture")
        tab.notices = [
            "This link used an uploaded picture, which links never hold. Upload it again."
        ]
    with st.container(horizontal=True, vertical_alignment="center", key="data-bar"):
        slug = control("picture", only=[*PHOTOS, *[UPLOAD] * bool(own)])
        if "picture" not in tab.hidden:
            st.file_uploader(
                f"Your own picture: {FORMAT_NAMES}",
                key=UPLOADER_KEY,
                on_change=_take_upload,
                label_visibility="collapsed",
                width=170,
            )
    return own if own and slug == UPLOAD else photo(slug)


def _take_upload() -> None:
    """A file that cannot be read leaves the picture and the settings as they were."""
    tab, file = state.current(), st.session_state[UPLOADER_KEY]
    if file is None:
        return
    try:
        st.session_state[OWN_PICTURE_KEY] = Picture.read(file.name, file.getvalue())
    except InputError as error:
        tab.notices = [f"{file.name} could not be used. {error}"]
    else:
        tab["picture"] = UPLOAD


def describe(picture: Picture) -> str:
    """Markdown: the photograph's credit, or the file's name and what was assumed in reading it."""
    if picture.recipe in PHOTOS:
        name = PHOTOS[str(picture.recipe)].photographer
        return (
            f"Photograph by [{name}](https://www.flickr.com/photos/{name}/), "
            "[CC BY 2.0](https://creativecommons.org/licenses/by/2.0/)."
        )
    preview = ["A preview; downloads are full size."]
    return for_markdown(
        " ".join([f"{picture.title}.", *preview * picture.is_reduced, *picture.notes])
    )
