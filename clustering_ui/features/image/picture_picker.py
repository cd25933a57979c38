"""The bar that chooses the picture."""

import streamlit as st

from clustering import InputError
from clustering.images.reading import FORMAT_NAMES
from clustering_ui.compat.take_file import take_file
from clustering_ui.features.image.pictures import PHOTOS, Picture, photo
from clustering_ui.parameters.core import UPLOAD
from clustering_ui.runtime import memory
from clustering_ui.session import state
from clustering_ui.text import for_markdown
from clustering_ui.widgets.controls import control

COUNT_KEY, OWN_PICTURE_KEY = "pictures-taken", "own-picture"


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
            key = f"picture-upload-{st.session_state.setdefault(COUNT_KEY, 0)}"
            st.file_uploader(
                f"Your own picture: {FORMAT_NAMES}",
                key=key,
                on_change=_take_upload,
                args=(key,),
                label_visibility="collapsed",
                width=170,
            )
    return own if own and slug == UPLOAD else photo(slug)


def _take_upload(key: str) -> None:
    """A file that cannot be read leaves the picture and the settings as they were."""
    tab, file = state.current(), take_file(key)
    if file is None:
        return
    st.session_state[COUNT_KEY] += 1
    try:
        memory.hold(file)
        with memory.turn_to_read():
            picture = Picture.read(file.name, file.content)
            memory.hold(picture, replacing=(file, st.session_state.get(OWN_PICTURE_KEY)))
    except InputError as error:
        tab.notices = [f"{file.name} could not be used. {error}"]
    else:
        st.session_state[OWN_PICTURE_KEY], tab["picture"] = picture, UPLOAD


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
