"""What surrounds every page: the menu, styles, the address and notices."""

from pathlib import Path

import streamlit as st

from clustering_ui.features.pages import MENU, PAGES
from clustering_ui.lessons.task_panel import pin_task
from clustering_ui.session.address import read_address
from clustering_ui.session.tab import current_tab
from clustering_ui.shell.share_dialog import share_button, share_dialog, show_prompt
from clustering_ui.text import for_markdown
from clustering_ui.widgets.assets import styles
from clustering_ui.widgets.panel import scope

# Streamlit would fetch one of its own icons from another site.
_ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">'
    '<circle cx="10" cy="10" r="8" fill="#1f83c6"/><circle cx="24" cy="14" r="6" fill="#e69f00"/>'
    '<circle cx="14" cy="25" r="6" fill="#009e73"/></svg>'
)


def show(site: Path) -> None:
    """`site` is the folder that holds pages/."""
    st.set_page_config(page_icon=_ICON, layout="wide")
    menu = {
        group: [
            st.Page(site / p.script, title=p.title, url_path=p.path or None, default=not p.path)
            for p in pages
        ]
        for group, pages in MENU.items()
    }
    script = st.navigation(menu, position="top")
    page, tab = PAGES[script.url_path], current_tab()
    st.set_page_config(page_title=f"{page.title} · Clustering Lab")
    st.html(f"<style>{styles()}</style>")
    with st.container(key="masthead", horizontal=True, vertical_alignment="center"):
        st.html(f"<h1>{page.title}</h1>", width="content")
        share_button()
    by_menu = read_address(tab, page.path, page.data)
    if by_menu and page.follows_last_method and tab.last_method:
        tab.choose(method=tab.last_method)
    with scope("page"):
        # Always present, so that a notice never shifts the page's elements and remounts them.
        with st.container(key="notices"):
            show_prompt()
            for notice in tab.notices:
                st.info(for_markdown(notice), icon=":material/info:")
        pin_task(page.path)
        script.run()
    share_dialog(page.path)
