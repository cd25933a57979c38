"""Small annotated matrices: agreement between runs, and classes against clusters."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clustering.arrays import NOISE, Floats, Integers
from clustering.evaluation.scores import purity
from clustering_ui.figures import theme
from clustering_ui.figures.figure import Figure
from clustering_ui.figures.grid import written_grid
from clustering_ui.text import formatted

MOST_LINES = 12
# Pale enough at both ends for the template's ink to be read on it, in light and dark.
_SHADES = [[end, theme.translucent(theme.PALETTE[0], 0.04 + 0.6 * end)] for end in (0, 1)]


def _matrix(
    values: NDArray[Any], rows: Sequence[str], columns: Sequence[str], style: str, top: float
) -> Figure:
    z = values.tolist()
    text = [[formatted(value, style) for value in row] for row in z]
    look: dict[str, Any] = {"zmin": 0, "zmax": top, "colorscale": _SHADES}
    return written_grid(z, text, rows, columns, most_written=MOST_LINES, **look)


def ari_matrix(ari: Floats, letters: Sequence[str], names: Sequence[str]) -> Figure:
    pairs = list(combinations(range(len(ari)), 2))
    i, j = max(pairs, key=lambda pair: ari[pair])
    verb = "agree most, with" if len(pairs) > 1 else "have"
    caption = f"{letters[i]} and {letters[j]} {verb} an ARI of {ari[i, j]:z.2f}."
    note = "1 is the same partition and 0 is chance. Noise counts as one more cluster."
    return _matrix(ari, names, letters, "z.2f", 1).but(
        title="Agreement between runs", caption=caption, notes=(note,)
    )


def purity_sentence(table: Integers, has_noise: bool) -> str:
    """The caption of any table of classes × clusters. It agrees with the score of that name."""
    noise = ", with noise as one more cluster" if has_noise else ""
    return f"{purity(table):.1%} of rows are in their cluster's commonest class{noise}."


def contingency_plot(table: Integers, classes: Sequence[str], clusters: Sequence[int]) -> Figure:
    """Rows of each true class in each cluster. Of many, the largest are shown."""
    rows, columns = (
        np.sort(np.argsort(-table.sum(axis=axis), kind="stable")[:MOST_LINES]) for axis in (1, 0)
    )
    names = ["noise" if clusters[c] == NOISE else str(clusters[c] + 1) for c in columns]
    shown = table[np.ix_(rows, columns)]
    picture = _matrix(shown, [classes[row] for row in rows], names, ",", float(table.max()))
    picture.layout["xaxis"]["title"] = {"text": "cluster"}
    picture.layout["yaxis"]["title"] = {"text": "true class"}
    caption = purity_sentence(table, NOISE in clusters)
    cut = f"Only the {MOST_LINES} largest classes and clusters are shown."
    return picture.but(caption=caption, notes=(cut,) if shown.size < table.size else ())
