"""A partition of the sampled rows, with the evidence at each of its borders."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.evaluation.matching import overlaps

Grade = Literal["distinct", "overlapping", "none"]

# A valley counts when it is this many standard errors deep.
SURE = 3.0
# A valley is a gap when its density is at most this share of the lower hill's.
GAP = 0.12
# Two partitions agree when this share of the rows do.
AGREED = 0.85


@dataclass(frozen=True)
class Border:
    """The valley between two clusters. `floor` is its density as a share of the lower hill's.

    `sureness` is in standard errors. A `curved` border was measured by links between
    neighbouring rows, and any other along the straight line between the clusters.
    """

    first: int
    second: int
    sureness: float
    floor: float
    curved: bool = False


@dataclass(frozen=True, eq=False)
class Grouping:
    labels: Integers
    borders: tuple[Border, ...] = ()

    @property
    def n_clusters(self) -> int:
        return int(self.labels.max()) + 1

    @property
    def support(self) -> float:
        """The sum, over the clusters, of the sureness of each one's least sure border."""
        return float(self._least_sureness.sum())

    @property
    def weight(self) -> float:
        """The support, in which a few tiny knots of rows cannot outvote the large clusters."""
        return float(self._least_sureness @ np.sqrt(np.bincount(self.labels)))

    @property
    def _least_sureness(self) -> Floats:
        least = np.full(self.n_clusters, np.inf)
        for border in self.borders:
            for cluster in border.first, border.second:
                least[cluster] = min(least[cluster], border.sureness)
        return np.where(np.isfinite(least), least, 0.0)

    def by_size(self) -> "Grouping":
        """The same clusters, numbered from the largest."""
        numbers = np.argsort(np.argsort(-np.bincount(self.labels), kind="stable"))
        borders = (
            replace(border, first=int(numbers[border.first]), second=int(numbers[border.second]))
            for border in self.borders
        )
        return Grouping(numbers[self.labels], tuple(borders))

    @property
    def has_gaps(self) -> bool:
        return all(border.floor <= GAP for border in self.borders)

    @property
    def curved(self) -> bool:
        return any(border.curved for border in self.borders)


def refines(fine: Integers, coarse: Integers, share: float = AGREED) -> bool:
    """Whether each cluster of `fine` lies within one of `coarse`, give or take a few rows."""
    shared = overlaps(fine, coarse, (fine.max() + 1, coarse.max() + 1))
    return bool(shared.max(axis=1).sum() >= share * len(fine))


def renumbered(labels: Integers) -> Integers:
    """The same clusters as 0, 1, 2, …"""
    return np.unique(labels, return_inverse=True)[1]


def members(labels: Integers) -> list[Integers]:
    return [np.flatnonzero(labels == cluster) for cluster in range(labels.max() + 1)]
