"""Clicks and drags on the k-means page."""

from clustering_ui.features.kmeans import steps
from clustering_ui.features.kmeans.experiments import restart_seed
from clustering_ui.features.kmeans.parameters import MOST_PLACED_CENTERS
from clustering_ui.features.kmeans.steps import Setup
from clustering_ui.session.tab import current_tab
from clustering_ui.widgets.asking_why import choose_point
from clustering_ui.widgets.mount import Gesture


def on_plot(gesture: Gesture) -> None:
    """A drag moves a starting centre. A click places one by hand, or else asks about a point."""
    if gesture["figure"]:
        return
    tab = current_tab()
    data, setup = tab.settings.data, Setup.of(tab.settings)
    place = steps.round_place(data, gesture["x"], gesture["y"])
    if gesture["type"] == "drag":
        centers = list(steps.starting_places(data, setup))
        centers[gesture["index"] : gesture["index"] + 1] = [place]
        tab.choose(init="hand", centers=tuple(centers), step=0)
    elif setup.init == "hand" and gesture["step"] == 0:
        placed = (*setup.centers[: setup.k], place)[: min(MOST_PLACED_CENTERS, data.n_rows)]
        tab.choose(centers=placed, k=max(setup.k, len(placed)))
    else:
        choose_point(gesture)


def choose_start(init: str) -> None:
    """Centres are placed at the player's first step, so placing them by hand goes there."""
    current_tab().choose(init=init, **({"step": 0} if init == "hand" else {}))


def open_restart(gesture: Gesture) -> None:
    tab = current_tab()
    setup, cell = Setup.of(tab.settings), int(gesture["subplot"].partition("y")[2] or 1) - 1
    init = "random" if setup.init == "hand" else setup.init
    tab.choose(fit_seed=restart_seed(setup, cell), n_init=1, init=init)
