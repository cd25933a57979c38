"""A method's formula, strengths and weaknesses, with links to data that show them."""

from typing import NamedTuple

import streamlit as st


class Notes(NamedTuple):
    """`reading` explains the formula. Each claim comes with the query of a page that shows it."""

    formula: str
    reading: str
    strengths: list[tuple[str, str]]
    weaknesses: list[tuple[str, str]]


def method_notes(page: str, notes: Notes) -> None:
    formula, reading, strengths, weaknesses = notes
    with st.expander("The formula, strengths and weaknesses"):
        st.latex(formula)
        st.markdown(reading)
        lists = {"Strengths": strengths, "Weaknesses": weaknesses}
        for column, (title, claims) in zip(st.columns(2), lists.items(), strict=True):
            items = "\n".join(f"- [{claim}]({page}?{query})" for claim, query in claims)
            column.markdown(f"**{title}**\n{items}")
