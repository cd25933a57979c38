"""Tables as HTML, with every cell escaped here.

Streamlit's own grid would cut sentences short, and offer a CSV download with formulas left live.
"""

from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

import pandas as pd


class Cell(NamedTuple):
    """`remark` goes in small print under the text. The `best` cell of a row is starred."""

    text: str
    remark: str = ""
    best: bool = False
    link: str = ""


Row = Sequence[Cell | str]


def table_html(head: Row, rows: Iterable[Row], css_class: str = "") -> str:
    """Each row's first cell is its heading."""
    top = "".join(f'<th scope="col">{_content(cell)}</th>' for cell in head)
    body = "".join(
        f'<tr><th scope="row">{_content(first)}</th>'
        + "".join(f"<td>{_content(cell)}</td>" for cell in rest)
        + "</tr>"
        for first, *rest in rows
    )
    return f'<table class="{css_class}"><thead><tr>{top}</tr></thead><tbody>{body}</tbody></table>'


def frame_html(frame: pd.DataFrame) -> str:
    """A frame whose names and cells are all text, without its index."""
    return table_html(frame.columns.tolist(), frame.to_numpy().tolist())


def scrolling(title: str, table: str, css_class: str = "") -> str:
    """A box round a table's HTML, which the keyboard can reach and scroll."""
    region = f'tabindex="0" role="region" aria-label="{escape(title)}"'
    return f'<div class="{css_class}" {region}>{table}</div>'


def _content(cell: Cell | str) -> str:
    text, remark, best, link = cell if isinstance(cell, Cell) else Cell(str(cell))
    text = f"<b>{escape(text)} ★</b>" if best else escape(text)
    text = f'<a href="{escape(link)}">{text}</a>' if link else text
    return f"{text}<small>{escape(remark)}</small>" if remark else text
