"""Pictures, shown without loss, with their palettes and their errors."""

import base64

import numpy as np
from PIL import Image

from clustering.arrays import Floats
from clustering.images.colors import Bytes
from clustering.images.png import FAST, indexed_image, png_of
from clustering_ui.figures.figure import Figure, KeyEntry, Trace

# One scale for every error map, so that maps can be compared. Lightness rises all along it.
LARGEST_ERROR = 48
ERROR_COLORS = np.array(
    [(8, 6, 20), (84, 24, 120), (188, 56, 104), (250, 140, 60), (250, 226, 90)], np.uint8
)
# A strip's colour is labelled if it has at least this share of the pixels.
LABELLED_SHARE = 0.13


def hex_codes(colors: Bytes) -> list[str]:
    return ["#" + color.tobytes().hex() for color in colors]


def percent(share: float) -> str:
    return f"{share:.1%}" if share >= 0.001 else "<0.1%"


def picture_plot(image: Image.Image, size: tuple[int, int]) -> Figure:
    """`image` stretched over `size` pixels, above a band that is left for a palette."""
    step_x, step_y = size[0] / image.width, size[1] / image.height
    trace = {
        "type": "image",
        "source": "data:image/png;base64," + base64.b64encode(png_of(image, FAST)).decode(),
        "x0": step_x / 2,
        "dx": step_x,
        "y0": step_y / 2,
        "dy": step_y,
        "hovertemplate": "RGB %{color}<extra></extra>",
    }
    layout = {
        "xaxis": {"visible": False},
        "yaxis": {"visible": False, "domain": [0.11, 1], "constraintoward": "bottom"},
        "margin": {"l": 0, "r": 0, "t": 0, "b": 2},
        "meta": {"aspect": size[1] / size[0] / 0.89},
        # A zoom outlives the slider, but not a change to a picture of another size.
        "uirevision": f"{size[0]}x{size[1]}",
    }
    return Figure([trace], layout)


def with_palette(picture: Figure, palette: Bytes, shares: Floats) -> Figure:
    """Add a strip in which each colour is as wide as its share of the pixels."""
    codes = hex_codes(palette)
    strip: Trace = {
        "type": "bar",
        "x": np.cumsum(shares) - shares / 2,
        "y": np.ones(len(shares), np.uint8),
        "width": shares,
        "marker": {"color": codes, "line": {"width": 0}},
        "text": [
            code if s >= LABELLED_SHARE else "" for code, s in zip(codes, shares, strict=True)
        ],
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
        "hovertext": [f"{code}, {s:.2%} of pixels" for code, s in zip(codes, shares, strict=True)],
        "hoverinfo": "text",
        "xaxis": "x2",
        "yaxis": "y2",
    }
    fixed = {"visible": False, "fixedrange": True, "range": [0, 1]}
    axes = {"xaxis2": fixed | {"anchor": "y2"}, "yaxis2": fixed | {"domain": [0, 0.09]}}
    return picture.but(data=[*picture.data, strip], layout=picture.layout | axes)


def error_map(errors: Floats, size: tuple[int, int]) -> Figure:
    """`errors` holds each pixel's root mean square error over its channels."""
    stops = np.linspace(0, LARGEST_ERROR, len(ERROR_COLORS))
    scale = [np.interp(np.arange(LARGEST_ERROR + 1), stops, channel) for channel in ERROR_COLORS.T]
    levels = np.minimum(np.rint(errors), LARGEST_ERROR).astype(np.uint8)
    picture = picture_plot(indexed_image(levels, np.column_stack(scale).astype(np.uint8)), size)
    labels = [f"{stop:g}" for stop in stops[:-1]] + [f"{LARGEST_ERROR} or more"]
    key = [KeyEntry("■", *entry) for entry in zip(hex_codes(ERROR_COLORS), labels, strict=True)]
    trace = picture.data[0] | {"hoverinfo": "skip", "hovertemplate": ""}
    return picture.but(data=[trace], key=key)


def palette_list(palette: Bytes, shares: Floats) -> str:
    """HTML: every colour with its hex value and its share."""
    items = "".join(
        f'<li><i style="background:{code}"></i>'
        f"<code>{code}</code> {percent(share).replace('<', '&lt;')}</li>"
        for code, share in zip(hex_codes(palette), shares, strict=True)
    )
    return f'<ol class="palette-list">{items}</ol>'
