"""The answer to "why is this point there?"."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clustering import InputError
from clustering.prepared_data import Data
from clustering_ui.figures.figure import Figure
from clustering_ui.figures.overlays import Shape
from clustering_ui.figures.scatter import Cloud
from clustering_ui.figures.story import STORY_POINTS


@dataclass(frozen=True)
class Why:
    """`ring` marks the point at every step; `evidence` is drawn on the final result only."""

    sentences: Sequence[str]
    ring: Figure
    evidence: Figure


def answer(data: Data, row: int, sentences: Sequence[str], shapes: Sequence[Shape] = ()) -> Why:
    ring = Cloud.of(data, most=STORY_POINTS).rings(np.array([row]), "Chosen point")
    return Why(sentences, Figure([ring]), Figure([], {"shapes": list(shapes)}))


def row_of_point(data: Data, point: int) -> int:
    """Points are numbered as the table's rows are, from 1, also where some were left out."""
    row = int(np.searchsorted(data.prepared.rows, point - 1))
    if row < data.n_rows and data.prepared.rows[row] == point - 1:
        return row
    if point > len(data.dataset.frame):
        raise InputError(f"There are only {len(data.dataset.frame):,} points.")
    raise InputError(f"Point {point:,} was left out, so it is in no cluster.")


def subject(data: Data, row: int) -> str:
    """A row's name, to begin a sentence with."""
    return data.name_of(row, "Point")
