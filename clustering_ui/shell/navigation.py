"""What surrounds every page: navigation, styles, the URL and notices."""

from pathlib import Path

import streamlit as st

from clustering_ui.lessons.task_panel import pin_task
from clustering_ui.session import state
from clustering_ui.shell.share_dialog import share_button, share_dialog, show_prompt
from clustering_ui.text import for_markdown
from clustering_ui.widgets.assets import STATIC
from clustering_ui.widgets.panel import scope

# Navigation groups, each with its pages as (script, URL path, title).
PAGES = {
    "": [("playground", "", "Playground"), ("lessons", "lessons", "Lessons")],
    "Step by step": [
        ("kmeans", "kmeans", "k-means"),
        ("dbscan", "dbscan", "DBSCAN and HDBSCAN"),
        ("hierarchical", "hierarchical", "Hierarchical"),
        ("mixture", "mixture", "Gaussian mixture"),
    ],
    "Judge": [("choose_k", "choose-k", "Choose k"), ("compare", "compare", "Compare")],
    "At work": [
        ("image", "image", "Image colours"),
        ("digits", "digits", "Digits"),
        ("heatmap", "heatmap", "Heatmap"),
        ("density", "density", "Density and outliers"),
    ],
    "Analyse": [("data", "data", "Your data"), ("results", "results", "Profiles and export")],
}

# Streamlit would fetch one of its own icons from another site.
_ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">'
    '<circle cx="10" cy="10" r="8" fill="#1f83c6"/><circle cx="24" cy="14" r="6" fill="#e69f00"/>'
    '<circle cx="14" cy="25" r="6" fill="#009e73"/></svg>'
)
_STYLES = "".join(path.read_text(encoding="utf-8") for path in sorted(STATIC.glob("*.css")))


def show(pages_folder: Path) -> None:
    st.set_page_config(page_icon=_ICON, layout="wide")
    pages = {
        group: [
            st.Page(
                pages_folder / f"{script}.py", title=title, url_path=path or None, default=not path
            )
            for script, path, title in members
        ]
        for group, members in PAGES.items()
    }
    page = st.navigation(pages, position="top")
    st.set_page_config(page_title=f"{page.title} · Clustering Lab")
    st.html(f"<style>{_STYLES}</style>")
    with st.container(key="masthead", horizontal=True, vertical_alignment="center"):
        st.html(f"<h1>{page.title}</h1>", width="content")
        share_button()
    tab = state.current()
    tab.read_url(page.url_path)
    with scope("page"):
        # Always present, so that a notice never shifts the page's elements and remounts them.
        notices = st.container(key="notices")
        with notices:
            show_prompt()
        pin_task(page.url_path)
        try:
            page.run()
        finally:
            for notice in tab.notices:
                notices.info(for_markdown(notice), icon=":material/info:")
    share_dialog(page.url_path)
