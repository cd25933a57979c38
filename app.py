"""Clustering Lab. Start it with `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from clustering_ui import assets, server, shell


def main() -> None:
    shell.show(Path(__file__).parent / "pages")


app = st.App(main, lifespan=server.lifespan, routes=[assets.route()])
