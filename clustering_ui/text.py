"""Wording shared by pages, and the places where users' text is made inert."""

import html
import re


def count(n: int, noun: str, plural: str | None = None) -> str:
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"


def number(value: float) -> str:
    """About four significant digits, without an exponent where people would not write one."""
    if 1000 <= abs(value) < 1e12:
        return f"{value:,.0f}".replace("-", "−")
    return f"{value:.4g}".replace("-", "−")


def for_markdown(text: object) -> str:
    """For labels, alerts and captions, which all render Markdown, images and links included."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(str(text).split()))
    # Streamlit finds emoji, icons and bare links after unescaping; a word joiner breaks them up.
    return re.sub(r"(\\[:@]|(?i:www))(?=\S)", "\\1\u2060", escaped)


def for_plotly(text: object) -> str:
    """For titles, ticks and hover text, where Plotly renders tags, `%{…}` and `$…$`."""
    return html.escape(str(text), quote=False).replace("%{", "&#37;{").replace("$", "&#36;")
