"""The first stage of choosing k: one clustering for each k."""

import time
from dataclasses import dataclass

from numpy.typing import ArrayLike

from clustering.arrays import Floats, Integers
from clustering.evaluation.partitions import WIDE, WIDE_ROWS, Partitioner, sweep_limit
from clustering.methods.hierarchy import hierarchy
from clustering.methods.kmeans import kmeans
from clustering.methods.mixture import Mixture, select_mixture
from clustering.sampling import sample_rows
from clustering.validation import as_points, whole_number

ROW_LIMITS = {"kmeans": 20_000, "hierarchical": 5000, "mixture": 5000}
# Wide tables are sampled down to about this many cells, but never below FEWEST_SAMPLED rows,
# or WIDE_ROWS if they are very wide.
CELL_LIMIT, FEWEST_SAMPLED = 400_000, 2000


@dataclass(frozen=True)
class Sweep:
    """`labels[k - 1]` splits `points`, which are `rows` of the data, into k clusters.

    `mixtures` holds the fits behind the labels when the method is a mixture.
    """

    points: Floats
    rows: Integers
    labels: tuple[Integers, ...]
    mixtures: tuple[Mixture, ...]
    partitioner: Partitioner
    seed: int
    seconds: float
    notes: tuple[str, ...]

    @property
    def k_max(self) -> int:
        return len(self.labels)


def sweep_k(
    X: ArrayLike, k_max: int, *, method: str = "kmeans", linkage: str = "ward", seed: int = 0
) -> Sweep:
    """The method's default fit for each k from 1 to `k_max`, or as far as the rows allow."""
    started = time.perf_counter()
    everything, partitioner = as_points(X), Partitioner(method, linkage)
    fewest = WIDE_ROWS if everything.shape[1] > WIDE else FEWEST_SAMPLED
    size = min(ROW_LIMITS[method], max(fewest, CELL_LIMIT // everything.shape[1]))
    rows = sample_rows(len(everything), size, whole_number("seed", seed, 0))
    points = everything[rows]
    limit = sweep_limit(points, k_max)

    mixtures: tuple[Mixture, ...] = ()
    if method == "kmeans":
        labels = tuple(kmeans(points, k, seed=seed).labels for k in range(1, limit + 1))
    elif method == "hierarchical":
        labels = tuple(map(hierarchy(points, linkage).cut, range(1, limit + 1)))
    else:
        mixtures = select_mixture(points, limit, seed=seed).fits
        labels = tuple(fit.labels for fit in mixtures)

    notes = []
    if len(rows) < len(everything):
        notes.append(f"k is chosen on a sample of {len(rows):,} of the {len(everything):,} rows.")
    if limit < k_max:
        cause = "rows" if limit >= len(rows) - 1 else "distinct rows"
        notes.append(f"The sweep stops at k = {limit}: there are too few {cause} for more.")
    seconds = time.perf_counter() - started
    return Sweep(points, rows, labels, mixtures, partitioner, seed, seconds, tuple(notes))
