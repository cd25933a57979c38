"""The cards on which a user names the clusters."""

import html
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from clustering.run import Run
from clustering_ui.features.results.analysis import LONGEST_NAME, Analysis, Names
from clustering_ui.figures.scatter import key_entry
from clustering_ui.session.tab import current_tab
from clustering_ui.widgets.binding import bound


@dataclass
class TypedNames:
    """Names belong to one partition, and come back with its data and settings."""

    by_run: defaultdict[Hashable, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))


def _typed(run: Run) -> dict[int, str]:
    tab = current_tab()
    return tab.kept(TypedNames).by_run[tab.settings.data.key, run]


def names_for(run: Run) -> Names:
    return {cluster: " ".join(text.split()) for cluster, text in _typed(run).items()}


def card(analysis: Analysis, cluster: int) -> None:
    typed = _typed(analysis.run)
    # Each run has its own boxes, so a name that is on its way cannot land in another run.
    key = f"name-{cluster}-{id(typed)}"
    st.text_input(
        f"Name of cluster {cluster + 1}",
        placeholder=f"Name cluster {cluster + 1}…",
        max_chars=LONGEST_NAME,
        label_visibility="collapsed",
        autocomplete="off",
        live=True,
        **bound(key, typed.get(cluster, ""), partial(typed.__setitem__, cluster)),
    )
    glyph, color, traits = key_entry(cluster, html.escape(analysis.profiles.describe(cluster)))
    st.html(
        f'<p class="cluster-card"><b><i style="color: {color}" aria-hidden="true">{glyph}</i> '
        f"{cluster + 1} · {html.escape(analysis.size_text(cluster))}:</b> {traits}</p>"
    )
