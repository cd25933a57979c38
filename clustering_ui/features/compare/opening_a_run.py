"""From a cell of the gallery to that run, side by side with another."""

from clustering.methods.registry import METHODS
from clustering_ui.features.compare.gallery_figure import cell_at
from clustering_ui.features.compare.parameters import TOY_SHAPES
from clustering_ui.session.tab import current_tab
from clustering_ui.widgets.mount import Gesture


def open_run(method: str, shape: str) -> None:
    """Run A becomes the cell's run, and B stays beside it unless it is the same method."""
    tab = current_tab()
    tab.choose(data=shape, compare_view="runs", a_method=method)
    tab.reset("baseline")
    if tab.settings["b_method"] == method:
        tab.choose(b_method=next(other for other in METHODS if other != method))


def open_chosen() -> None:
    settings = current_tab().settings
    open_run(settings["gallery_method"], settings["gallery_shape"])


def open_clicked(click: Gesture) -> None:
    x, y = click.get("x"), click.get("y")
    if isinstance(x, int | float) and isinstance(y, int | float):
        row, column = cell_at(x, y)
        if 0 <= row < len(METHODS) and 0 <= column < len(TOY_SHAPES):
            open_run(list(METHODS)[row], list(TOY_SHAPES)[column])
