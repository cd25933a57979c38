"""One look for every figure, in light and dark.

Whatever has no colour of its own gets the template's ink, and so suits both grounds.
"""

from typing import Any

# Okabe and Ito's and Paul Tol's colour-blind-safe hues, keeping those that show on both grounds.
PALETTE = (
    "#1f83c6",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#d55e00",
    "#56b4e9",
    "#8a63d2",
    "#999933",
    "#b0365c",
    "#44c0b0",
)
# Shapes back the colours up. Each has the character that stands for it in a legend.
SYMBOLS = {
    "circle": "●",
    "square": "■",
    "diamond": "◆",
    "triangle-up": "▲",
    "triangle-down": "▼",
    "cross": "✚",
    "star": "★",
}
# Clusters past this many repeat a look.
N_STYLES = 30
GREY = "#8b929c"
FAINT = "rgba(139,146,156,0.25)"


def color_of(cluster: int) -> str:
    return GREY if cluster < 0 else PALETTE[cluster % len(PALETTE)]


def symbol_of(cluster: int) -> str:
    return list(SYMBOLS)[max(0, cluster) % N_STYLES % len(SYMBOLS)]


def translucent(color: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(color[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def blend(first: str, second: str, share: float) -> str:
    """`first` with this `share` of `second` mixed in."""
    pairs = zip(bytes.fromhex(first[1:]), bytes.fromhex(second[1:]), strict=True)
    return "#" + bytes(round(a + share * (b - a)) for a, b in pairs).hex()


def _template(ink: str, soft_ink: str, ground: str, grid: str) -> dict[str, Any]:
    axis = {
        "gridcolor": grid,
        "zeroline": False,
        "ticks": "",
        "minorloglabels": "complete",
        "tickfont": {"size": 11, "color": soft_ink},
        "title": {"font": {"size": 12, "color": soft_ink}, "standoff": 4},
        "exponentformat": "SI",
    }
    return {
        "layout": {
            "colorway": [ink],
            "font": {"color": ink, "size": 12, "family": '"Source Sans", system-ui, sans-serif'},
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            "margin": {"l": 44, "r": 6, "t": 6, "b": 34},
            "showlegend": False,
            "hovermode": "closest",
            "hoverlabel": {"bgcolor": ground, "font": {"color": ink}},
            "modebar": {"bgcolor": ground, "color": soft_ink, "activecolor": ink},
            "shapedefaults": {"line": {"color": ink, "width": 1.2}},
            "xaxis": axis,
            "yaxis": axis,
        }
    }


TEMPLATES = {
    "light": _template("#1d2430", "#566070", "#ffffff", "#eceff3"),
    "dark": _template("#eef1f6", "#a9b2c0", "#12161d", "#242b36"),
}
