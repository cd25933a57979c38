"""The bar that chooses the data, shown at the top of every page that works on them."""

import contextlib

import streamlit as st

from clustering import InputError
from clustering.data.catalogue import CATALOGUE
from clustering_ui.parameters.core import DRAWING, UPLOAD
from clustering_ui.session import state
from clustering_ui.session.data import Data
from clustering_ui.settings.kinds import Span, round_span
from clustering_ui.text import count, for_markdown
from clustering_ui.widgets.controls import control
from clustering_ui.widgets.drawing_board import board, draw_button
from clustering_ui.widgets.uploader import DATA_PAGE, doubt_about, receive, refusal, uploader

SEEDS = Span(0, 200)
LONGEST_TITLE = 40
SCALED = {
    "standard": "standardised",
    "minmax": "scaled from 0 to 1",
    "robust": "robustly scaled",
    "log": "logged and standardised",
}


def data_picker(*, classes: bool = True, on_data_page: bool = False, raw: bool = False) -> Data:
    """Show the bar and return the current data.

    `classes` offers the true-classes switch. `raw` is for pages that read the table's own cells.
    """
    tab = state.current()
    bar = st.container(horizontal=True, vertical_alignment="center", key="data-bar")
    # One container for all that comes and goes, so that the page below never shifts and remounts.
    with st.container(key="data-about"):
        receive()
        with bar:
            _controls(tab, classes=classes, upload=not on_data_page)
        board()
        refusal(with_link=not on_data_page)
        with st.container(horizontal=True, vertical_alignment="center", key="data-summary"):
            st.caption(
                for_markdown(describe(tab, on_data_page=on_data_page, raw=raw)), width="content"
            )
            if tab["data"] == UPLOAD and not on_data_page:
                st.page_link(DATA_PAGE, label="Check how it was read")
    return tab.data


def _controls(tab: state.State, *, classes: bool, upload: bool) -> None:
    own = [DRAWING] * bool(tab["points"].packed or tab["data"] == DRAWING)
    control("data", only=[*CATALOGUE, *own, *[UPLOAD] * bool(tab.upload)], width=180)
    if tab.recipe:
        control("n")
        control("noise", span=round_span(3 * tab.recipe.noise or 0.2, 30, from_zero=True))
        control("seed", span=SEEDS)
    else:
        st.space("stretch")
    if classes and tab["data"] != DRAWING:
        # Data that cannot be prepared must not take away the means to replace them.
        with contextlib.suppress(InputError):
            control("classes", disabled=tab.data.classes is None)
    if "data" not in tab.hidden:
        draw_button()
        if upload:
            uploader(width=120)


def about(tab: state.State) -> str:
    """The catalogue's sentence, unless it would give away hidden classes or their number."""
    entry = CATALOGUE.get(tab["data"])
    secret = not tab.shows_truth and (tab.recipe is not None or tab.data.classes is not None)
    return "" if entry is None or secret else entry.about


def describe(tab: state.State, *, on_data_page: bool = False, raw: bool = False) -> str:
    """The data in a line. The data page has the full account, so there it says less."""
    data, entry = tab.data, CATALOGUE.get(tab["data"])
    prepared = data.prepared
    title = data.title[:LONGEST_TITLE] + "…" * (len(data.title) > LONGEST_TITLE)
    parts = [about(tab) or f"{title}:"]
    if raw:
        parts.append(f"{count(len(data.dataset.frame), 'row')}.")
    elif data.distances is None:
        facts = [count(data.n_rows, "row"), count(len(prepared.features), "feature")]
        facts += [SCALED[prepared.scaling]] if prepared.scaling in SCALED else []
        facts += ["drawn on PCA axes"] * (not on_data_page and data.view.kind == "pca")
        parts.append(f"{', '.join(facts)}.")
    else:
        parts.append(f"distances between {count(data.n_rows, 'row')}.")
        parts += () if on_data_page else prepared.notes
    if prepared.n_dropped and not raw:
        parts.append(f"{count(prepared.n_dropped, 'incomplete row')} left out.")
    if prepared.n_filled and not raw:
        parts.append(f"{count(prepared.n_filled, 'missing cell')} filled in.")
    if tab["data"] == UPLOAD and tab.upload and (codes := tab.upload.table.suspected_missing):
        parts += [] if on_data_page else [doubt_about(codes)]
    if entry and entry.credit:
        parts.append(f"Source: {entry.credit}")
    return " ".join(parts)
