"""Pixels and palette colours as points in the RGB cube."""

from typing import Any

from clustering.images.colors import Bytes
from clustering_ui.features.image.figures import hex_codes
from clustering_ui.figures import theme
from clustering_ui.figures.figure import Figure, KeyEntry, Trace

CHANNELS = ("red", "green", "blue")
# Without WebGL the cube is seen from three sides, in SVG, which affords fewer points.
FLAT_VIEWS = ((0, 1), (2, 1), (0, 2))
FLAT_THINNING = 5

_AXIS = {"range": [-8, 263], "tickvals": [0, 128, 255]}


def color_cube(pixels: Bytes, palette: Bytes) -> Figure:
    def cloud(colors: Bytes, **marker: Any) -> Trace:
        places = dict(zip("xyz", colors.T, strict=True))
        return {"type": "scatter3d", **places, **_markers(colors, **marker)}

    walls = {"showbackground": False, "showspikes": False, "gridcolor": theme.GREY}
    scene = {
        f"{axis}axis": _AXIS | walls | {"title": {"text": name}, "zeroline": False}
        for axis, name in zip("xyz", CHANNELS, strict=True)
    }
    camera = {"eye": {"x": 1.45, "y": -1.55, "z": 0.65}, "center": {"z": -0.15}}
    layout = {
        "scene": scene | {"aspectmode": "cube", "camera": camera},
        "margin": {"l": 0, "r": 0, "t": 0, "b": 0},
        "meta": {"withoutWebGL": _flat_views(pixels[::FLAT_THINNING], palette)},
    }
    data = [cloud(pixels, size=1.8, opacity=0.55), cloud(palette, size=5.5, symbol="diamond")]
    key = [KeyEntry("•", "", "sampled pixel"), KeyEntry("◆", "", "palette colour")]
    return Figure(data, layout, key=key)


def _markers(colors: Bytes, **marker: Any) -> Trace:
    codes, is_palette = hex_codes(colors), "symbol" in marker
    outline = {"color": theme.GREY, "width": 1.5 if is_palette else 0}
    style = {"mode": "markers", "marker": marker | {"color": codes, "line": outline}}
    if is_palette:
        return style | {"name": "palette", "hovertext": codes, "hoverinfo": "text"}
    return style | {"name": "pixels", "hoverinfo": "skip"}


def _flat_views(pixels: Bytes, palette: Bytes) -> dict[str, Any]:
    data: list[Trace] = []
    grid = {"rows": 2, "columns": 2, "pattern": "independent", "xgap": 0.25, "ygap": 0.3}
    layout: dict[str, Any] = {"grid": grid}
    for suffix, (across, up) in zip(("", "2", "3"), FLAT_VIEWS, strict=True):
        axes = {"type": "scatter", "xaxis": f"x{suffix}", "yaxis": f"y{suffix}"}
        for colors, style in (
            (pixels, _markers(pixels, size=3)),
            (palette, _markers(palette, size=9, symbol="diamond")),
        ):
            data.append(axes | style | {"x": colors[:, across], "y": colors[:, up]})
        layout[f"xaxis{suffix}"] = _AXIS | {"title": {"text": CHANNELS[across]}}
        layout[f"yaxis{suffix}"] = _AXIS | {"title": {"text": CHANNELS[up]}}
    return {"data": data, "layout": layout}
