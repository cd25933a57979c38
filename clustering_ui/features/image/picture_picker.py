"""The bar that chooses the picture."""

from dataclasses import dataclass

import streamlit as st

from clustering import InputError
from clustering.images.reading import FORMAT_NAMES
from clustering_ui.features.image.pictures import PHOTOS, Picture, photo
from clustering_ui.runtime import memory
from clustering_ui.session.tab import current_tab
from clustering_ui.settings.settings import UPLOAD
from clustering_ui.sources.upload import File
from clustering_ui.text import for_markdown
from clustering_ui.widgets.controls import control
from clustering_ui.widgets.uploader import file_box

PICTURE_WANTED = "This link used an uploaded picture, which links never hold. Upload it again."


@dataclass
class OwnPicture:
    """`n_files` counts arrivals, so that each gets an empty uploader."""

    picture: Picture | None = None
    n_files: int = 0


def picture_picker() -> Picture:
    """Show the bar and return the current picture."""
    tab = current_tab()
    own, slug = tab.kept(OwnPicture), tab.settings["picture"]
    with st.container(horizontal=True, vertical_alignment="center", key="data-bar"):
        control("picture", only=None if own.picture or slug == UPLOAD else PHOTOS)
        if "picture" not in tab.settings.hidden:
            label = f"Your own picture: {FORMAT_NAMES}"
            file_box(label, f"picture-upload-{own.n_files}", _take, width=170)
    if slug != UPLOAD:
        return photo(slug)
    if own.picture is None:
        raise InputError(PICTURE_WANTED)
    return own.picture


def _take(file: File) -> None:
    """A file that cannot be read leaves the picture and the settings as they were."""
    tab = current_tab()
    own = tab.kept(OwnPicture)
    own.n_files += 1
    try:
        memory.hold(file)
        with memory.turn_to_read():
            picture = Picture.read(file.name, file.content)
            memory.hold(picture, replacing=(file, own.picture))
    except InputError as error:
        tab.notices = [f"{file.name} could not be used. {error}"]
    else:
        own.picture = picture
        tab.choose(picture=UPLOAD)


def describe(picture: Picture) -> str:
    """Markdown: the photograph's credit, or the file's name and what was assumed in reading it."""
    if picture.key.name in PHOTOS:
        name = PHOTOS[str(picture.key.name)].photographer
        return (
            f"Photograph by [{name}](https://www.flickr.com/photos/{name}/), "
            "[CC BY 2.0](https://creativecommons.org/licenses/by/2.0/)."
        )
    preview = ["A preview; downloads are full size."] if picture.is_reduced else []
    return for_markdown(" ".join([f"{picture.title}.", *preview, *picture.notes]))
