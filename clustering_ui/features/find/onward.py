"""From an answer to the other pages: the ordinary method that gives it, and links that carry it."""

from typing import Any

import streamlit as st

from clustering.evaluation.finding.ordinary import Ordinary
from clustering.run import Run
from clustering_ui.methods.registry import VIEWS
from clustering_ui.session.tab import current_tab
from clustering_ui.settings.links import write_query
from clustering_ui.settings.table import base_slug, parameter
from clustering_ui.text import for_markdown

# A mixture takes no more components than this.
MOST_CARRIED = 30
NO_METHOD = "No ordinary method that was tried gives these with its usual settings."


def about(ordinary: Ordinary | None) -> str:
    if ordinary is None:
        return NO_METHOD
    run, share = ordinary
    shown = [slug for slug in VIEWS[run.method].main if slug in run.settings]
    settings = ", ".join(f"{slug} = {parameter(slug).format(run[slug])}" for slug in shown)
    same = "gives the same clusters" if share == 1 else f"places {int(100 * share)}% of rows alike"
    return for_markdown(f"{run.declared.name} with {settings} {same}.")


def _counts(n_clusters: int) -> dict[str, int]:
    return dict.fromkeys(("k", "n_clusters", "n_components"), min(n_clusters, MOST_CARRIED))


def carry_count(n_clusters: int) -> None:
    """The next page opens on the count that was found, unless someone has chosen its own."""
    tab = current_tab()
    for slug, count in _counts(n_clusters).items():
        if slug not in tab.settings.chosen and slug not in tab.settings.hidden:
            tab.carry_on(slug, count)


def links(asked: int, n_clusters: int, ordinary: Ordinary | None, *, icons: bool = True) -> None:
    """Profiles shows the answer itself. Compare sets it beside the ordinary method, or k-means."""
    settings = current_tab().settings
    run = ordinary.run if ordinary else Run.of("kmeans", {"k": n_clusters})
    own = {slug: value for slug, value in run.settings.items() if slug != "metric"}
    # The ordinary methods were tried under Euclidean distance.
    space = {"space": "euclidean"} if "euclidean" in settings.options("space") else {}
    runs = {"compare_view": "runs", "a_method": "auto", "a_n_groups": asked, "b_method": run.method}
    counts = _counts(n_clusters)
    pages: list[tuple[str, str, str, dict[str, Any]]] = [
        ("results", "Profiles", "badge", {"method": "auto", "n_groups": asked}),
        ("compare", "Compare", "compare", space | runs | {f"b_{s}": v for s, v in own.items()}),
        ("playground", "Playground", "tune", space | counts | own),
    ]
    for page, label, icon, chosen in pages:
        free = {s: value for s, value in chosen.items() if base_slug(s) not in settings.hidden}
        query = write_query({**settings.chosen, **free})
        symbol = f":material/{icon}:" if icons else None
        st.page_link(f"pages/{page}.py", label=label, icon=symbol, query_params=query)
