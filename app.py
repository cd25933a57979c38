"""Clustering Lab. Start it with `streamlit run app.py`."""

from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from clustering_ui.shell import server
from clustering_ui.shell.upload_gate import UploadGate
from clustering_ui.widgets import assets


# The pages' libraries take seconds to import. They load in the background once the port is open,
# while the first browser is still fetching its scripts.
def main() -> None:
    from clustering_ui.shell import navigation

    navigation.show(Path(__file__).parent)


def show_error(error: Exception) -> bool:
    from clustering_ui.widgets import panel

    return panel.show_uncaught(error)


app = st.App(
    main,
    lifespan=server.lifespan,
    routes=[assets.route()],
    middleware=[Middleware(UploadGate)],
    on_script_error=show_error,
)
