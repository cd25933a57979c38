"""A picture in few colours: the figures, the numbers and the downloads."""

import math
from typing import NamedTuple

import numpy as np
from PIL import Image

from clustering.images.colors import Bytes
from clustering.images.png import image_of, png_of
from clustering.images.quantizing import Quantized, choose_palette, repaint
from clustering_ui.features.image import figures
from clustering_ui.features.image.color_cube import color_cube
from clustering_ui.features.image.parameters import PALETTE_NAMES, SAMPLED
from clustering_ui.features.image.pictures import Picture
from clustering_ui.figures.figure import Figure
from clustering_ui.html_tables import table_html
from clustering_ui.runtime.cache import cached
from clustering_ui.settings.settings import Settings
from clustering_ui.text import count, number

CUBE_PIXELS = 3000
HEADINGS = ("Picture", "Distinct colours", "MSE", "PSNR", "Bits per pixel", "PNG size")
_EXACT = ("0", "exact")


class Reduction(NamedTuple):
    """How a palette is chosen. `kind` is a key of `PALETTE_NAMES`."""

    kind: str
    n_colors: int
    seed: int = 0
    sample_size: int | None = None

    @classmethod
    def of(cls, settings: Settings, side: str) -> "Reduction":
        """`side` is the slug of one of the two palettes."""
        sample_size = settings["m_pixels"] if settings[side] == SAMPLED else None
        return cls(settings[side], settings["n_colors"], settings["fit_seed"], sample_size)

    @property
    def name(self) -> str:
        if self.sample_size:
            return f"k-means on {self.sample_size:,} pixels"
        return PALETTE_NAMES[self.kind]


class Measures(NamedTuple):
    """A full-size picture's row of the table, and its palette as HTML."""

    row: tuple[str, ...]
    swatches: str = ""


@cached
def palette_of(picture: Picture, how: Reduction) -> Bytes:
    method = "kmeans" if how.kind == SAMPLED else how.kind
    return choose_palette(
        picture.full, how.n_colors, method=method, sample_size=how.sample_size, seed=how.seed
    )


def _previewed(picture: Picture, how: Reduction) -> Quantized:
    return repaint(picture.preview, palette_of(picture, how))


def in_full(picture: Picture, how: Reduction) -> Quantized:
    return repaint(picture.full, palette_of(picture, how))


@cached
def original_view(picture: Picture) -> Figure:
    width, height = picture.size
    colors = count(len(picture.full.colors), "colour")
    plot = figures.picture_plot(Image.fromarray(picture.preview.pixels), picture.size)
    return plot.but(caption=f"{width:,} × {height:,} pixels in {colors}, of 16,777,216 possible.")


@cached
def reduced_view(picture: Picture, how: Reduction) -> Figure:
    result = _previewed(picture, how)
    caption = f"{count(len(result.palette), 'colour')}, mean squared error {number(result.mse)}"
    caption += " in this preview." if picture.is_reduced else "."
    plot = figures.picture_plot(image_of(result), picture.size)
    return figures.with_palette(plot, result.palette, result.shares).but(caption=caption)


@cached
def error_view(picture: Picture, how: Reduction) -> Figure:
    result = _previewed(picture, how)
    offsets = result.palette[result.indices].astype(np.float32) - picture.preview.pixels[..., :3]
    errors = np.sqrt(np.einsum("ijk,ijk->ij", offsets, offsets) / 3)
    if result.alpha is not None:
        errors[result.alpha == 0] = 0
    typical = number(round(math.sqrt(result.mse), 1))
    return figures.error_map(errors, picture.size).but(
        title=f"Error: {how.name}",
        caption=f"A channel is typically off by {typical} of 255. Lighter is worse.",
    )


@cached
def cube_view(picture: Picture, how: Reduction) -> Figure:
    pixels = picture.preview.sample(CUBE_PIXELS, np.random.default_rng(0))
    palette = np.unique(palette_of(picture, how), axis=0)
    return color_cube(pixels, palette).but(
        title=f"RGB cube: {how.name}",
        caption=f"Each pixel takes the nearest of {count(len(palette), 'palette colour')}.",
    )


def _row(
    name: str, n_colors: int, bits: int, png: bytes, result: Quantized | None = None
) -> tuple[str, ...]:
    errors = (number(result.mse), f"{result.psnr:.1f} dB") if result and result.mse else _EXACT
    size = f"{len(png) / 1000:,.0f} kB" if len(png) >= 10_000 else f"{len(png):,} bytes"
    return name, f"{n_colors:,}", *errors, str(bits), size


@cached
def original_measures(picture: Picture) -> Measures:
    pixels = picture.full.pixels
    png = png_of(Image.fromarray(pixels))
    return Measures(_row("Original", len(picture.full.colors), 8 * pixels.shape[2], png))


@cached
def reduced_measures(picture: Picture, how: Reduction) -> Measures:
    result = in_full(picture, how)
    image = image_of(result)
    n_entries = len(image.getpalette() or ()) // 3
    bits = max(1, (n_entries - 1).bit_length()) if image.mode == "P" else 32
    row = _row(how.name, len(result.palette), bits, png_of(image), result)
    return Measures(row, figures.palette_list(result.palette, result.shares))


def measures_table(measures: list[Measures | None]) -> str:
    """HTML, in which a row that is not ready yet keeps its place."""
    rows = (measured.row if measured else ("…",) * len(HEADINGS) for measured in measures)
    return table_html(HEADINGS, rows, "image-measures")


def png_file(picture: Picture, how: Reduction) -> bytes:
    return png_of(image_of(in_full(picture, how)))


def palette_file(picture: Picture, how: Reduction) -> str:
    result = in_full(picture, how)
    rows = zip(figures.hex_codes(result.palette), result.palette, result.shares, strict=True)
    lines = [f"{code},{r},{g},{b},{share:.6g}\n" for code, (r, g, b), share in rows]
    return "hex,red,green,blue,share\n" + "".join(lines)
