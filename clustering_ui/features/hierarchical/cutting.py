"""The controls that cut the tree, by a count or at a height."""

from typing import NamedTuple

from clustering.methods.hierarchy import Hierarchy
from clustering_ui.session.tab import current_tab
from clustering_ui.settings.parameter import round_span
from clustering_ui.settings.settings import Settings
from clustering_ui.text import rounded
from clustering_ui.widgets.controls import control


class Cut(NamedTuple):
    """`height` is None for a cut by count."""

    n_clusters: int
    height: float | None = None

    @classmethod
    def of(cls, settings: Settings, tree: Hierarchy | None) -> "Cut":
        n_clusters, height = settings["n_clusters"], settings["height"]
        if settings["cut"] == "count" or tree is None:
            return cls(n_clusters)
        if height is None:
            return cls(n_clusters, rounded(tree.cut_height(min(n_clusters, tree.n_rows)), 4))
        return cls(tree.count_at(height), height)


def cut_at(tree: Hierarchy, height: float) -> None:
    """The count goes with the height, since the other pages cut by count."""
    current_tab().choose(cut="height", height=height, n_clusters=tree.count_at(height))


def cut_controls(tree: Hierarchy | None) -> Cut:
    tab = current_tab()
    cut = Cut.of(tab.settings, tree)
    control("cut", on_choice=lambda way: tab.choose(cut=way, n_clusters=cut.n_clusters))
    if tree is None or cut.height is None:
        control("n_clusters")
    else:
        span = round_span(1.05 * tree.heights.max(initial=0) or 1, from_zero=True)
        control("height", showing=cut.height, span=span, on_choice=lambda h: cut_at(tree, h))
    tab.carry_on("n_clusters", cut.n_clusters)
    return cut
