"""Wording shared by pages, and the places where users' text is made inert."""

import html
import re


def count(n: int, noun: str, plural: str | None = None) -> str:
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"


def formatted(value: float, style: str) -> str:
    """`format`, with a true minus sign."""
    return format(value, style).replace("-", "−")


def rounded(value: float, digits: int = 2) -> float:
    """To so many significant digits, which keeps a setting short in a box and in a link."""
    return float(f"{value:.{digits}g}")


def number(value: float) -> str:
    """About four significant digits, without an exponent where people would not write one."""
    return formatted(value, ",.0f" if 1000 <= abs(value) < 1e12 else ".4g")


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def duration(seconds: float) -> str:
    if seconds < 0.001:
        return "< 1 ms"
    return f"{seconds * 1000:.0f} ms" if seconds < 0.9995 else f"{seconds:.1f} s"


def for_markdown(text: object) -> str:
    """For labels, alerts and captions, which all render Markdown, images and links included."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(str(text).split()))
    # Streamlit finds emoji, icons and bare links after unescaping; a word joiner breaks them up.
    return re.sub(r"(\\[:@]|(?i:www))(?=\S)", "\\1\u2060", escaped)


def for_plotly(text: object) -> str:
    """For titles, ticks and hover text, where Plotly renders tags, `%{…}` and `$…$`."""
    return html.escape(str(text), quote=False).replace("%{", "&#37;{").replace("$", "&#36;")
