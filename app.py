"""Clustering Lab. Start it with `streamlit run app.py`."""

from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from clustering_ui import assets, panel, server, shell
from clustering_ui.arrivals import UploadGate


def main() -> None:
    shell.show(Path(__file__).parent / "pages")


app = st.App(
    main,
    lifespan=server.lifespan,
    routes=[assets.route()],
    middleware=[Middleware(UploadGate)],
    on_script_error=panel.show_uncaught,
)
