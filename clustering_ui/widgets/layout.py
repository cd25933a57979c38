"""The arrangement that the step-by-step pages share."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator


def controls_and_figures(heading: str = "") -> tuple[DeltaGenerator, DeltaGenerator]:
    """A narrow column and a wide one. With a heading, they begin a new section of the page."""
    place = st.container(key=f"section-{heading}") if heading else st
    left, right = place.columns((1, 3.7), gap="medium")
    if heading:
        left.subheader(heading, anchor=False)
    return left, right
