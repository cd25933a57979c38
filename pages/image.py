"""A picture in few colours: k-means on its pixels, beside other ways to choose a palette."""

from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePath

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from clustering_ui.features.image import analysis as views
from clustering_ui.features.image.parameters import SAMPLED
from clustering_ui.features.image.picture_picker import describe, picture_picker
from clustering_ui.features.image.pictures import Picture
from clustering_ui.session.tab import current_tab
from clustering_ui.settings.parameter import Span
from clustering_ui.widgets.actions import LastAction
from clustering_ui.widgets.binding import download
from clustering_ui.widgets.chart import chart
from clustering_ui.widgets.controls import control
from clustering_ui.widgets.panel import job, panel

SIDES = ("palette", "versus")
PICTURE_HEIGHT = 320
SEEDS = Span(0, 50)
EXPLANATION = """
Each pixel is a point in the cube of red, green and blue. k-means finds `n_colors` centres among
those points, and every pixel is repainted with its nearest one, without dithering. A random
palette takes the colours of random pixels instead. Median cut keeps splitting a box of colours
into two halves with equally many pixels.

- **MSE** is the mean squared error per channel, on the 0–255 scale. It is k-means's inertia
  divided by three times the number of pixels.
- **PSNR** is 10 log₁₀(255² / MSE). Higher is better.
- **Bits per pixel** is what one pixel needs before compression: log₂ of the palette's size,
  rounded up.
- **PNG size** is that of the real file, which also gains from runs of one colour. So a worse
  palette often gives a smaller file.

Drag across a picture to zoom all of them, and double-click to zoom out.
"""

tab = current_tab()


@dataclass
class Settled:
    """The reductions as the last finished drag left them."""

    reductions: dict[str, views.Reduction] = field(default_factory=dict)


def downloads(picture: Picture, side: str, how: views.Reduction) -> None:
    stem = f"{PurePath(picture.title).stem}-{how.kind}-{how.n_colors}"
    with st.container(horizontal=True):
        for label, make, ending in (
            ("Full-size PNG", views.png_file, "png"),
            ("Palette as CSV", views.palette_file, "csv"),
        ):
            file = partial(make, picture, how)
            download(label, file, f"{stem}.{ending}", key=f"{side}-{ending}", type="tertiary")


def details(picture: Picture, settled: dict[str, views.Reduction]) -> None:
    # The figures are asked for first: the table needs whole PNG files, which take longer.
    cube = job(views.cube_view, picture, settled[SIDES[0]], slow=True)
    errors = {s: job(views.error_view, picture, settled[s], slow=True, slot=s) for s in SIDES}
    measures = [job(views.reduced_measures, picture, settled[s], slow=True, slot=s) for s in SIDES]
    st.html(views.measures_table([job(views.original_measures, picture, slow=True), *measures]))
    first, *columns = st.columns(3)
    with first:
        chart("cube", cube, PICTURE_HEIGHT)
    for side, column, measured in zip(SIDES, columns, measures, strict=True):
        with column:
            chart(f"{side}-errors", errors[side], PICTURE_HEIGHT, link="pictures")
            with st.expander("Hex values and shares"):
                st.html(measured.swatches if measured else "Working…")


@panel
def reductions(
    picture: Picture, bar: DeltaGenerator, columns: list[DeltaGenerator], below: DeltaGenerator
) -> None:
    with bar, st.container(horizontal=True, gap="medium", key="image-sliders"):
        control("n_colors", typed=True)
        if SAMPLED in (tab.settings[side] for side in SIDES):
            control("m_pixels")
        control("fit_seed", span=SEEDS)
    chosen = {side: views.Reduction.of(tab.settings, side) for side in SIDES}
    # Only the two pictures follow a drag. The rest waits for its end.
    settled = tab.kept(Settled)
    if not (tab.kept(LastAction).dragging and settled.reductions):
        settled.reductions = chosen
    for side, column in zip(SIDES, columns, strict=True):
        with column:
            control(side)
            reduced = job(views.reduced_view, picture, chosen[side], slot=side)
            chart(f"{side}-picture", reduced, PICTURE_HEIGHT, link="pictures")
            downloads(picture, side, chosen[side])
    with below:
        details(picture, settled.reductions)


# The original stays outside the panel, so that it is not sent again at every move.
bar = st.container()
left, *right = st.columns(3)
with left:
    current = picture_picker()
    chart("original", job(views.original_view, current), PICTURE_HEIGHT, link="pictures")
    st.caption(describe(current))
reductions(current, bar, right, st.container())
with st.expander("How to read this page"):
    st.markdown(EXPLANATION)
