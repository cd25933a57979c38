"""Two to six runs side by side with their scores, or every method on every toy shape."""

import streamlit as st

from clustering.methods.registry import METHODS
from clustering_ui.features.compare import gallery
from clustering_ui.features.compare import runs as views
from clustering_ui.features.compare.gallery_figure import Thumbnail, cell_at
from clustering_ui.parameters.judging import RUN_LETTERS, TOY_SHAPES
from clustering_ui.session import state
from clustering_ui.widgets.chart import chart
from clustering_ui.widgets.controls import control
from clustering_ui.widgets.data_picker import data_picker
from clustering_ui.widgets.mount import Gesture
from clustering_ui.widgets.panel import job, panel
from clustering_ui.widgets.suggested import control_showing

OPENING_METHODS = ("kmeans", "dbscan", "hierarchical", "mixture", "hdbscan", "spectral")
FOLDED_AWAY = ("start", "metric", "fit_seed", "distance")
# By the number of runs: how many stand in a row, and how high their scatters are.
LAYOUTS = {2: (2, 370), 3: (3, 340), 4: (4, 290), 5: (3, 250), 6: (3, 250)}
MATRIX_HEIGHT, GALLERY_HEIGHT = 220, 590
# The pool of slow jobs is shared, so the gallery queues only a few at a time.
GALLERY_JOBS = 9

tab = state.current()


def method_of(letter: str) -> str:
    return str(tab.values.get(f"{letter}_method", OPENING_METHODS[RUN_LETTERS.index(letter)]))


def settings(letter: str) -> views.Entrant | None:
    """One run's controls, and the latest fit that they led to."""
    method, prefix = method_of(letter), f"{letter}_"
    slugs = METHODS[method].cut_parameters + METHODS[method].parameters
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(f"**{letter.upper()}**", width="content")
        control_showing(f"{prefix}method", method)
        if folded := [slug for slug in slugs if slug in FOLDED_AWAY]:
            with st.popover("More", key=f"more-{letter}"):
                for slug in folded:
                    control(prefix + slug, labelled=True)
    with st.container(horizontal=True, key=f"settings-{letter}"):
        for slug in slugs:
            if slug not in FOLDED_AWAY:
                control(prefix + slug)
    run = tab.run(method, prefix)
    return job(views.entered, tab.data, letter.upper(), run, slow=method == "affinity", slot=letter)


def scores(finished: tuple[views.Entrant, ...], baseline: views.Entrant | None) -> None:
    with_truth = tab.shows_truth and tab.data.classes is not None
    across = max(3, len(finished) + 1) if len(finished) <= 4 else 4
    grid = st.grid(across, min_column_width=235, gap="medium", key="matrices")
    with grid.cell():
        chart("agreement", job(views.agreement_view, tab.data, finished, slow=True), MATRIX_HEIGHT)
    for entrant in finished if with_truth else ():
        letter = entrant.letter.lower()
        table = job(views.contingency_view, tab.data, entrant, baseline, slow=True, slot=letter)
        with grid.cell():
            chart(f"contingency-{letter}", table, MATRIX_HEIGHT)
    # A slot shows its last result while it waits, which must never give away hidden classes.
    cards = [
        job(
            views.scorecard,
            tab.data,
            entrant,
            with_truth,
            slow=True,
            slot=f"{entrant.letter}/{with_truth}",
        )
        for entrant in finished
    ]
    with st.container(key="scores"):
        if ready := [card for card in cards if card]:
            st.html(views.score_table(ready))


@panel
def side_by_side(letters: str) -> None:
    across, height = LAYOUTS[len(letters)]
    grid = st.grid(across, min_column_width=260, gap="medium", key=f"runs-{across}")
    cells, entrants = {letter: grid.cell() for letter in letters}, {}
    for letter, cell in cells.items():
        with cell:
            entrants[letter] = settings(letter)
    finished = tuple(entrant for entrant in entrants.values() if entrant and not entrant.problem)
    baseline = entrants[tab["baseline"]] if entrants[tab["baseline"]] in finished else None
    for letter, entrant in entrants.items():
        arguments = (tab.data, entrant, baseline, tab["differences"])
        picture = job(views.run_view, *arguments, slot=letter) if entrant else None
        with cells[letter]:
            chart(f"run-{letter}", picture, height, link="runs")
    scores(finished, baseline)


def open_run(method: str, shape: str) -> None:
    """Run A becomes the cell's run, and B stays beside it unless it is the same method."""
    tab["data"], tab["compare_view"], tab["a_method"] = shape, "runs", method
    tab.reset("baseline")
    if method_of("b") == method:
        tab["b_method"] = "dbscan" if method == "kmeans" else "kmeans"


def open_clicked(click: Gesture) -> None:
    x, y = click.get("x"), click.get("y")
    if isinstance(x, int | float) and isinstance(y, int | float):
        row, column = cell_at(x, y)
        if 0 <= row < len(METHODS) and 0 <= column < len(TOY_SHAPES):
            open_run(list(METHODS)[row], list(TOY_SHAPES)[column])


def show_gallery() -> None:
    finished: dict[tuple[str, str], Thumbnail] = {}
    for asked, cell in enumerate(gallery.CELLS):
        if asked - len(finished) == GALLERY_JOBS:
            break
        arguments = (*cell, tab.shows_truth)
        if done := job(gallery.thumbnail, *arguments, slow=True, slot=str(arguments)):
            finished[cell] = done
    chart("gallery", gallery.gallery_view(finished), GALLERY_HEIGHT, on_gesture=open_clicked)


with st.container(horizontal=True, vertical_alignment="center", key="compare-bar"):
    in_gallery = control("compare_view", width=220) == "gallery"
    if in_gallery:
        st.space("stretch")
        control("gallery_method", width=200)
        control("gallery_shape", width=200)
        st.button(
            "Open this run",
            on_click=lambda: open_run(tab["gallery_method"], tab["gallery_shape"]),
            disabled=not tab.hidden.isdisjoint(("data", "method", "compare_view")),
        )
    else:
        shown = RUN_LETTERS[: int(control("runs", width=120))]
        control("baseline", only=list(shown), width=160)
        control("differences")
if in_gallery:
    show_gallery()
else:
    data_picker(classes=False)
    side_by_side(shown)
