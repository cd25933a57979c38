"""k-medoids: k real rows as centres, chosen so that the sum of distances to them is least."""

from dataclasses import dataclass

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.distance.edge import Source, as_space
from clustering.distance.space import Space
from clustering.errors import InputError
from clustering.kernels.medoids import swap_medoids
from clustering.methods.method import EVERY_METRIC, Assignment, Method, Settings
from clustering.sampling import sample_rows
from clustering.validation import cluster_count, random_source, whole_number

# The distances between this many rows take 200 MB. A shared server allows itself half of that.
ROW_LIMIT, SERVER_ROW_LIMIT = 5000, 3500
MOST_SERVER_CLUSTERS = 500
# Small problems get up to ten starts; this is rows² × starts.
START_BUDGET = 1_000_000
# Each starting medoid is the best of this many rows, drawn in proportion to their distance.
CANDIDATES = 8


@dataclass(frozen=True)
class KMedoids:
    """Row `medoids[c]` is the centre of cluster c. `cost` sums each row's distance to its own."""

    labels: Integers
    medoids: Integers
    cost: float
    notes: tuple[str, ...]


def kmedoids(
    data: Source, k: int, *, metric: str | None = None, sample_size: int = ROW_LIMIT, seed: int = 0
) -> KMedoids:
    """Split the rows into `k` clusters, or one per distinct row if those are fewer.

    Past `sample_size` rows the medoids are chosen on a seeded sample. The labels and the cost are
    still those of every row.
    """
    space, unit = as_space(data, metric).in_working_units()
    random, notes = random_source(seed), []
    k = cluster_count("k", k, len(space))
    rows = sample_rows(len(space), whole_number("sample_size", sample_size, k), seed)
    if len(rows) < len(space):
        notes.append(f"The medoids were chosen on a sample of {len(rows):,} rows.")
    medoids = rows[np.sort(_best_medoids(space.take(rows).matrix(), k, random))]
    if len(medoids) < k:
        notes.append(f"Only {len(medoids)} of the {k} clusters exist: no more rows are distinct.")
    labels, distances = space.nearest(space.take(medoids))
    # With gaps, one medoid can be 0 from another and still differ from it.
    labels[medoids], distances[medoids] = np.arange(len(medoids)), 0.0
    return KMedoids(labels, medoids, unit * float(distances.sum()), tuple(notes))


def _best_medoids(distances: Floats, k: int, random: np.random.Generator) -> Integers:
    if k == 1:
        return np.array([distances.sum(axis=1).argmin()])
    n_starts = int(np.clip(START_BUDGET // len(distances) ** 2, 1, 10))
    starts = [_spread_out(distances, k, random) for _ in range(n_starts)]
    if len(starts[0]) < k:
        return starts[0]
    costs = [swap_medoids(distances, medoids) for medoids in starts]
    return starts[int(np.argmin(costs))]


def _spread_out(distances: Floats, k: int, random: np.random.Generator) -> Integers:
    """A start in the manner of k-means++. It stops short once every row is 0 from a medoid."""
    medoids = [int(random.integers(len(distances)))]
    nearest = distances[medoids[0]]
    while len(medoids) < k and (cumulative := nearest.cumsum())[-1] > 0:
        drawn = cumulative.searchsorted(random.random(CANDIDATES) * cumulative[-1], side="right")
        trials = np.minimum(distances[drawn], nearest)
        best = trials.sum(axis=1).argmin()
        medoids.append(drawn[best])
        nearest = trials[best]
    return np.array(medoids)


def _fit(space: Space, k: int, fit_seed: int) -> KMedoids:
    return kmedoids(space, k, sample_size=SERVER_ROW_LIMIT, seed=fit_seed)


def _check_affordable(space: Space, settings: Settings) -> None:
    if MOST_SERVER_CLUSTERS < whole_number("k", settings["k"], 1) <= len(space):
        raise InputError(
            f"For k-medoids k can be at most {MOST_SERVER_CLUSTERS}. Choose a smaller k."
        )


def _assign(result: KMedoids, rows: Assignment) -> Integers:
    return rows.new.nearest(rows.fitted.take(result.medoids))[0]


METHOD = Method[KMedoids](
    name="k-medoids",
    defaults={"k": 3, "fit_seed": 0},
    fit=_fit,
    cost=lambda space, _: 5e-10 * min(len(space), SERVER_ROW_LIMIT) ** 2 * (space.n_features + 20),
    count="k",
    metrics=EVERY_METRIC,
    check=_check_affordable,
    assign=_assign,
    notes=lambda result: result.notes,
)
