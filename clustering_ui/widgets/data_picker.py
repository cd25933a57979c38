"""The bar that chooses the data, shown at the top of every page that works on them."""

import contextlib

import streamlit as st

from clustering import InputError
from clustering.data.catalogue import CATALOGUE
from clustering.prepared_data import Data
from clustering_ui.session.tab import current_tab
from clustering_ui.settings.parameter import Span, round_span
from clustering_ui.settings.settings import DATA_SLUGS, DRAWING, UPLOAD, Settings
from clustering_ui.sources.reading_words import rows_left_out, unread_columns
from clustering_ui.text import count, for_markdown, shortened
from clustering_ui.widgets.controls import control
from clustering_ui.widgets.drawing_board import board, draw_button
from clustering_ui.widgets.uploader import DATA_PAGE, doubt_about, receive, refusal, uploader

FIND_PAGE = "pages/find.py"
SEEDS = Span(0, 200)
LONGEST_TITLE = 40
SCALED = {
    "standard": "standardised",
    "minmax": "scaled from 0 to 1",
    "robust": "robustly scaled",
    "log": "logged and standardised",
}


def data_picker(
    *,
    classes: bool = True,
    distance: bool = True,
    on_data_page: bool = False,
    on_find_page: bool = False,
    raw: bool = False,
) -> Data:
    """Show the bar and return the current data.

    `classes` offers the true-classes switch, and `distance` the choice of distance.
    `raw` is for pages that read the table's own cells.
    """
    tab = current_tab()
    bar = st.container(horizontal=True, vertical_alignment="center", key="data-bar")
    # One container for all that comes and goes, so that the page below never shifts and remounts.
    with st.container(key="data-about"):
        receive()
        settings = tab.settings
        tab.depends_on(*DATA_SLUGS)
        with bar:
            _controls(settings, classes=classes, distance=distance, upload=not on_data_page)
        board()
        refusal(with_link=not on_data_page)
        with st.container(horizontal=True, vertical_alignment="center", key="data-summary"):
            said = describe(settings, on_data_page=on_data_page, own_axes=on_find_page, raw=raw)
            st.caption(for_markdown(said), width="content")
            if settings.own_table and not on_data_page:
                st.page_link(DATA_PAGE, label="Check how it was read")
            if settings.own_table and not (on_data_page or on_find_page):
                st.page_link(FIND_PAGE, label="Find the clusters")
    return settings.data


def _controls(settings: Settings, *, classes: bool, distance: bool, upload: bool) -> None:
    control("data", width=180)
    if settings.recipe:
        control("n")
        control("noise", span=round_span(3 * settings.recipe.noise or 0.2, 30, from_zero=True))
        control("seed", span=SEEDS)
    else:
        st.space("stretch")
    if distance and len(settings.options("space")) > 1:
        control("space", width=190 if settings.recipe else 220)
    if classes and settings["data"] != DRAWING:
        # Data that cannot be prepared must not take away the means to replace them.
        with contextlib.suppress(InputError):
            control("classes", disabled=settings.data.classes is None)
    if "data" not in settings.hidden:
        draw_button()
    # A link that asks for a file must leave a way to bring it.
    if upload and ("data" not in settings.hidden or settings["data"] == UPLOAD):
        uploader(width=120)


def about(settings: Settings) -> str:
    """The catalogue's sentence, unless it would give away hidden classes or their number."""
    entry = CATALOGUE.get(settings["data"])
    secret = not settings.shows_truth and (
        settings.recipe is not None or settings.data.classes is not None
    )
    return "" if entry is None or secret else entry.about


def describe(
    settings: Settings, *, on_data_page: bool = False, own_axes: bool = False, raw: bool = False
) -> str:
    """The data in a line. The data page has the full account, so there it says less."""
    data, entry = settings.data, CATALOGUE.get(settings["data"])
    prepared = data.prepared
    title = shortened(data.title, LONGEST_TITLE)
    parts = [about(settings) or f"{title}:"]
    if raw:
        parts.append(f"{count(len(data.dataset.frame), 'row')}.")
    elif data.prepared.distances is None:
        facts = [count(data.n_rows, "row"), count(len(prepared.features), "feature")]
        if prepared.scaling in SCALED:
            facts.append(SCALED[prepared.scaling])
        if data.view.kind == "pca" and not (on_data_page or own_axes):
            facts.append("drawn on PCA axes")
        parts.append(f"{', '.join(facts)}.")
    else:
        parts.append(f"distances between {count(data.n_rows, 'row')}.")
        parts += () if on_data_page else prepared.notes
    if settings.own_table and (left_out := rows_left_out(settings.own_table.table)):
        parts.append(left_out)
    if prepared.n_dropped and not raw:
        parts.append(f"{count(prepared.n_dropped, 'incomplete row')} left out.")
    if prepared.n_left_out:
        parts.append(f"{count(prepared.n_left_out, 'row')} left out by you.")
    if prepared.n_wild and not (raw or on_data_page):
        parts.append(f"{count(prepared.n_wild, 'wild cell')} limited.")
    if prepared.n_filled and not raw:
        parts.append(f"{count(prepared.n_filled, 'missing cell')} filled in.")
    if (upload := settings.own_table) and (codes := upload.table.suspected_missing):
        parts += [] if on_data_page else [doubt_about(codes)]
    if upload and not on_data_page and (unread := unread_columns(upload.table)):
        parts.append(unread)
    if upload and upload.table.suggested_pivot and not on_data_page:
        parts.append("The table is in long form, and may need a pivot.")
    if entry and entry.credit:
        parts.append(f"Source: {entry.credit}")
    return " ".join(parts)
