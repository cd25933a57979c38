"""Samples whose origin a challenge keeps secret. They travel as drawings, which have no caption."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clustering_ui.sources.drawing import GRID, Drawing


@dataclass(frozen=True)
class Sample:
    """Each of `groups` is a Gaussian (x, y, sd of x, sd of y) on the drawing's 10 × 10 square.

    With no groups, the points are spread evenly.
    """

    n_points: int
    seed: int
    groups: tuple[tuple[float, float, float, float], ...] = ()

    @property
    def n_groups(self) -> int:
        return max(1, len(self.groups))

    @cached_property
    def drawing(self) -> Drawing:
        # The legacy generator's stream is frozen, so an upgrade leaves the points where they are.
        random, blank = np.random.RandomState(self.seed), Drawing()
        if self.groups:
            rows = np.resize(self.groups, (self.n_points, 4))
            points = random.normal(rows[:, :2], rows[:, 2:])
        else:
            points = random.uniform(1, 9, (self.n_points, 2))
        return blank.with_cells(points * GRID / blank.size)


SAMPLES = {
    "two-islands": Sample(160, 0, ((2.5, 5, 0.5, 0.5), (7.5, 5, 0.5, 0.5))),
    "crossing": Sample(
        500,
        1,
        (
            (3.5, 6, 1.1, 0.25),
            (3.5, 6, 0.25, 1.1),
            (7, 3.5, 0.9, 0.9),
            (7.3, 3.8, 0.15, 0.15),
            (7.5, 7.5, 0.5, 0.4),
        ),
    ),
    "first-mystery": Sample(90, 4),
    "second-mystery": Sample(
        210, 2, ((3.2, 3.6, 0.95, 0.95), (6.8, 3.6, 0.95, 0.95), (5, 6.7, 0.95, 0.95))
    ),
}
