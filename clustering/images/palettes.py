"""Ways to choose a palette. Each gives at most `n_colors` colours, as a uint8 (n, 3) array."""

import numpy as np
from PIL import Image

from clustering.images.colors import Bytes, ColorTable
from clustering.methods.center_search import CenterSearch

# The search for good centres runs on a coarse histogram, and a few last steps on a fine one.
COARSE_CELLS, COARSE_CELLS_PER_COLOR = 1000, 16
FINE_CELLS = 10_000
SEARCH_STEPS, POLISH_STEPS = 3, 10
# Small palettes have deep local optima and cheap searches. This is colours × searches.
SEARCH_BUDGET, MOST_SEARCHES = 48, 3
# Pillow's median cut slows down with the number of colours, so it sees at most these pixels.
MEDIAN_CUT_PIXELS = 50_000


def kmeans_palette(table: ColorTable, n_colors: int, random: np.random.Generator) -> Bytes:
    """k-means on all visible pixels."""
    if len(table.colors) <= n_colors:
        return table.colors
    cells = table.histogram(COARSE_CELLS + COARSE_CELLS_PER_COLOR * n_colors)
    coarse = CenterSearch(*cells, max_iter=SEARCH_STEPS)
    n_searches = int(np.clip(SEARCH_BUDGET // n_colors, 1, MOST_SEARCHES))
    starts = (coarse.best_of_starts(n_colors, 1, random) for _ in range(n_searches))
    found = min((coarse.refine(start, random) for start in starts), key=lambda run: run.cost)
    fine = CenterSearch(*table.histogram(FINE_CELLS), max_iter=POLISH_STEPS, tol=0.0)
    return np.rint(fine.run(found.centers).centers).astype(np.uint8)


def random_palette(table: ColorTable, n_colors: int, random: np.random.Generator) -> Bytes:
    """The colours of `n_colors` pixels, of which some may be the same."""
    return table.sample(n_colors, random)


def median_cut_palette(table: ColorTable, n_colors: int, random: np.random.Generator) -> Bytes:
    if len(table.colors) <= n_colors:
        return table.colors
    strip = Image.fromarray(table.sample(MEDIAN_CUT_PIXELS, random)[None])
    palette = strip.quantize(n_colors, Image.Quantize.MEDIANCUT).getpalette()
    return np.array(palette, np.uint8).reshape(-1, 3)[:n_colors]


PALETTES = {"kmeans": kmeans_palette, "random": random_palette, "median-cut": median_cut_palette}
