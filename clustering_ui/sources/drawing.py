"""Hand-drawn data, small enough to travel in a link."""

import base64
import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from clustering import InputError
from clustering.arrays import Floats, Integers
from clustering.data.dataset import Dataset
from clustering.prepared_data import Data
from clustering.sampling import sample_rows
from clustering_ui.runtime.cache import cached
from clustering_ui.runtime.keys import Key
from clustering_ui.text import rounded

MOST_POINTS = 1500
# Twelve bits for each coordinate make a point four characters of a link.
GRID = 4096


@dataclass(frozen=True)
class Drawing:
    """Points on a GRID × GRID square whose lower left corner is (`left`, `bottom`)."""

    left: float = 0.0
    bottom: float = 0.0
    size: float = 10.0
    packed: bytes = b""

    @property
    def cells(self) -> Integers:
        high, middle, low = np.frombuffer(self.packed, np.uint8).reshape(-1, 3).astype(np.int64).T
        return np.column_stack(np.divmod(high << 16 | middle << 8 | low, GRID))

    @property
    def points(self) -> Floats:
        return np.asarray(self.cells * (self.size / GRID) + [self.left, self.bottom])

    def with_cells(self, cells: ArrayLike) -> "Drawing":
        x, y = np.clip(np.asarray(cells, np.int64).reshape(-1, 2)[:MOST_POINTS], 0, GRID - 1).T
        packed = (x * GRID + y).astype(">u4").view(np.uint8).reshape(-1, 4)[:, 1:].tobytes()
        return Drawing(self.left, self.bottom, self.size, packed)

    @classmethod
    def copy_of(cls, xy: Floats) -> "Drawing":
        """The points, or a sample of them, in the middle of a square with room to add more."""
        low, high = xy.min(axis=0), xy.max(axis=0)
        size = rounded(1.3 * (high - low).max() or 10)
        digits = 2 - math.floor(math.log10(size))
        corner = np.round((low + high - size) / 2, digits)
        cells = np.rint((xy[sample_rows(len(xy), MOST_POINTS)] - corner) * GRID / size)
        return cls(float(corner[0]), float(corner[1]), size).with_cells(cells)

    def write(self) -> str:
        frame = (f"{value:.15g}" for value in (self.left, self.bottom, self.size))
        return "~".join([*frame, base64.urlsafe_b64encode(self.packed).decode()])

    @classmethod
    def read(cls, text: str) -> "Drawing":
        try:
            *frame, letters = text.split("~")
            left, bottom, size = map(float, frame)
            packed = base64.b64decode(letters, "-_", validate=True)
        except ValueError:
            raise ValueError("a complete drawing") from None
        if not (abs(left) < 1e90 and abs(bottom) < 1e90 and 1e-90 < size < 1e90) or len(packed) % 3:
            raise ValueError("a complete drawing")
        if len(packed) > 3 * MOST_POINTS:
            raise ValueError(f"a drawing of at most {MOST_POINTS:,} points")
        return cls(left, bottom, size, packed)


@cached
def drawn_data(drawing: Drawing) -> Data:
    points = drawing.points
    if len(np.unique(points, axis=0)) < 2:
        state = {0: "is empty", 1: "has only one point"}.get(
            len(points), "has all its points in one place"
        )
        raise InputError(
            f"The drawing {state}. Draw points in at least two places to cluster them."
        )
    dataset = Dataset.of(pd.DataFrame(points, columns=["x", "y"]))
    # A fixed eps, about a brush's width, keeps the slider still while points are added.
    opening = {"eps": rounded(drawing.size / 25, 1), "min_samples": min(4, len(points))}
    return Data.of(Key(drawing, points.size), "Your drawing", dataset, "none", opening)
