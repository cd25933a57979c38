"""Two to six runs side by side with their scores, or every method on every toy shape."""

import streamlit as st

from clustering_ui.features.compare import gallery
from clustering_ui.features.compare import runs as views
from clustering_ui.features.compare.gallery_figure import Thumbnail
from clustering_ui.features.compare.opening_a_run import open_chosen, open_clicked
from clustering_ui.features.compare.parameters import letters_in_use
from clustering_ui.methods.registry import VIEWS
from clustering_ui.session.tab import current_tab
from clustering_ui.settings.settings import OWN_METRIC_SLUGS
from clustering_ui.widgets.chart import chart
from clustering_ui.widgets.controls import control
from clustering_ui.widgets.data_picker import data_picker
from clustering_ui.widgets.panel import job, panel

# By the number of runs: how many stand in a row, and how high their scatters are.
LAYOUTS = {2: (2, 370), 3: (3, 340), 4: (4, 290), 5: (3, 250), 6: (3, 250)}
MATRIX_HEIGHT, GALLERY_HEIGHT = 220, 590
# The pool of slow jobs is shared, so the gallery queues only a few at a time.
GALLERY_JOBS = 9
QUICK_SECONDS = 0.25

tab = current_tab()


def run_controls(letter: str) -> views.Entrant | None:
    """One run's controls, and the latest fit that they led to."""
    settings = tab.settings
    method, prefix = settings[f"{letter}_method"], f"{letter}_"
    folded = list(VIEWS[method].folded)
    if method in OWN_METRIC_SLUGS:
        folded.append(OWN_METRIC_SLUGS[method])
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(f"**{letter.upper()}**", width="content")
        control(f"{prefix}method")
        if folded:
            with st.popover("More", key=f"more-{letter}"):
                for slug in folded:
                    control(prefix + slug, labelled=True)
    with st.container(horizontal=True, key=f"settings-{letter}"):
        for slug in VIEWS[method].main:
            control(prefix + slug)
    run = settings.of_run(prefix).run(method)
    return job(
        views.entered,
        settings.data,
        letter.upper(),
        run,
        slow=run.cost(settings.data) > QUICK_SECONDS,
        slot=letter,
    )


def scores(finished: tuple[views.Entrant, ...], baseline: views.Entrant | None) -> None:
    settings = tab.settings
    with_truth = settings.shows_truth and settings.data.classes is not None
    across = max(3, len(finished) + 1) if len(finished) <= 4 else 4
    grid = st.grid(across, min_column_width=235, gap="medium", key="matrices")
    with grid.cell():
        chart(
            "agreement",
            job(views.agreement_view, settings.data, finished, slow=True),
            MATRIX_HEIGHT,
        )
    for entrant in finished if with_truth else ():
        letter = entrant.letter.lower()
        table = job(
            views.contingency_view, settings.data, entrant, baseline, slow=True, slot=letter
        )
        with grid.cell():
            chart(f"contingency-{letter}", table, MATRIX_HEIGHT)
    # A slot shows its last result while it waits, which must never give away hidden classes.
    cards = [
        job(
            views.scorecard,
            settings.data,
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
    settings = tab.settings
    across, height = LAYOUTS[len(letters)]
    grid = st.grid(across, min_column_width=260, gap="medium", key=f"runs-{across}")
    cells, entrants = {letter: grid.cell() for letter in letters}, {}
    for letter, cell in cells.items():
        with cell:
            entrants[letter] = run_controls(letter)
    finished = tuple(entrant for entrant in entrants.values() if entrant and not entrant.problem)
    chosen = entrants[settings["baseline"]]
    baseline = chosen if chosen in finished else None
    for letter, entrant in entrants.items():
        arguments = (settings.data, entrant, baseline, settings["differences"])
        picture = job(views.run_view, *arguments, slot=letter) if entrant else None
        with cells[letter]:
            chart(f"run-{letter}", picture, height, link="runs")
    scores(finished, baseline)


def show_gallery() -> None:
    finished: dict[tuple[str, str], Thumbnail] = {}
    for asked, cell in enumerate(gallery.CELLS):
        if asked - len(finished) == GALLERY_JOBS:
            break
        arguments = (*cell, tab.settings.shows_truth)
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
            on_click=open_chosen,
            disabled=not tab.settings.hidden.isdisjoint(("data", "method", "compare_view")),
        )
    else:
        control("runs", width=120)
        control("baseline", width=160)
        control("differences")
if in_gallery:
    show_gallery()
else:
    data_picker(classes=False)
    side_by_side("".join(letters_in_use(tab.settings)))
