"""Tables that mix numbers with sentences, which a data grid would cut short."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple


class Cell(NamedTuple):
    """`remark` goes in small print under the text. The `best` cell of a row is starred."""

    text: str
    remark: str = ""
    best: bool = False


def duration(seconds: float) -> str:
    if seconds < 0.001:
        return "< 1 ms"
    return f"{seconds * 1000:.0f} ms" if seconds < 0.9995 else f"{seconds:.1f} s"


def table_html(title: str, head: Sequence[Cell], rows: Iterable[Sequence[Cell]]) -> str:
    """Each row's first cell is its heading, and its last is prose."""
    top = "".join(f'<th scope="col">{_content(cell)}</th>' for cell in head)
    body = "".join(
        f'<tr><th scope="row">{_content(first)}</th>'
        + "".join(f"<td>{_content(cell)}</td>" for cell in rest)
        + "</tr>"
        for first, *rest in rows
    )
    return (
        f'<div class="score-table" tabindex="0" role="region" aria-label="{escape(title)}">'
        f"<table><thead><tr>{top}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def _content(cell: Cell) -> str:
    text = f"<b>{escape(cell.text)} ★</b>" if cell.best else escape(cell.text)
    return f"{text}<small>{escape(cell.remark)}</small>" if cell.remark else text
