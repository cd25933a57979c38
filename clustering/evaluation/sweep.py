"""The first stage of choosing k: one clustering for each k."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from clustering.arrays import Floats, Integers
from clustering.data.prepare import prepare
from clustering.distance.edge import Source, as_space, has_roles
from clustering.distance.space import Space
from clustering.evaluation.finding.found import Found
from clustering.evaluation.finding.sample import searched_rows
from clustering.evaluation.partitions import WIDE, WIDE_ROWS, Partitioner, sweep_limit
from clustering.methods import mixture
from clustering.methods.hierarchy import LINKAGES
from clustering.methods.mixture import Mixture, select_mixture
from clustering.run import Run, usable_run
from clustering.sampling import sample_rows
from clustering.validation import one_of, whole_number

# Wide tables are sampled down to about this many cells, but never below FEWEST_SAMPLED rows,
# or WIDE_ROWS if they are very wide.
CELL_LIMIT, FEWEST_SAMPLED = 400_000, 2000


class SweptMethod(NamedTuple):
    """How a method is swept. The last two name a `Partitioner`."""

    most_rows: int
    most_resampled_rows: int
    # Stands for the method in resamples under Euclidean distance, if it has a quick form.
    quick: str | None
    # The gap statistic needs a method that minimises the squares within clusters.
    for_gap: str


SWEPT_METHODS = {
    "kmeans": SweptMethod(20_000, 2000, "kmeans", "kmeans"),
    "hierarchical": SweptMethod(5000, 1000, "hierarchical", "hierarchical"),
    "mixture": SweptMethod(5000, 500, "mixture", "kmeans"),
    "kmedoids": SweptMethod(2000, 500, None, "kmeans"),
}


@dataclass(frozen=True)
class Sweep:
    """`labels[k - 1]` splits `space`, which holds `rows` of the data, into k clusters.

    `points` are the space's coordinates. `mixtures` holds the fits when the method is a mixture.
    `judged` holds the rows on which the verdict rests, which no method or k_max changes.
    """

    space: Space
    points: Floats
    rows: Integers
    labels: tuple[Integers, ...]
    mixtures: tuple[Mixture, ...]
    run: Run
    linkage: str
    seed: int
    seconds: float
    notes: tuple[str, ...]
    judged: Floats

    @cached_property
    def found(self) -> Found:
        return Found.of(self.judged, self.seed)

    @property
    def k_max(self) -> int:
        return len(self.labels)

    @property
    def swept(self) -> SweptMethod:
        return SWEPT_METHODS[self.run.method]

    @property
    def partitioner(self) -> Partitioner:
        """The nearest thing to the sweep's method that can split `points` quickly."""
        return Partitioner(self.swept.quick or self.swept.for_gap, self.linkage)


def sweep_k(
    X: Source,
    k_max: int,
    *,
    method: str = "kmeans",
    linkage: str = "ward",
    metric: str | None = None,
    seed: int = 0,
    features: Floats | None = None,
) -> Sweep:
    """The method's default fit for each k from 1 to `k_max`, or as far as the rows allow.

    A method that cannot use the metric works on coordinates instead, and `notes` say so.
    The verdict looks at `features`, if they are given, in place of the metric's coordinates.
    """
    started = time.perf_counter()
    most_rows = SWEPT_METHODS[one_of("method", method, SWEPT_METHODS)].most_rows
    everything = as_space(X, metric)
    chosen = {"linkage": one_of("linkage", linkage, LINKAGES), "fit_seed": seed}
    run = usable_run(method, chosen, everything.metric.name)
    if run.metric != everything.metric.name:
        # Only a table has prepared features to fall back on.
        everything = as_space(X, run.metric) if has_roles(X) else Space(everything.coordinates())
    fewest = WIDE_ROWS if everything.n_features > WIDE else FEWEST_SAMPLED
    size = min(most_rows, max(fewest, CELL_LIMIT // everything.n_features))
    rows = sample_rows(len(everything), size, whole_number("seed", seed, 0))
    space = everything.take(rows)
    limit = sweep_limit(space.comparable_points(), k_max)

    mixtures: tuple[Mixture, ...] = ()
    if run.declared is mixture.METHOD:
        # BIC needs the fits themselves, and they share much of their work.
        mixtures = select_mixture(space.points, limit, seed=seed).fits
    labels = [fit.labels for fit in mixtures] or labels_for_counts(space, run, range(1, limit + 1))

    notes = list(run.notes)
    if len(rows) < len(everything):
        notes.append(f"k is chosen on a sample of {len(rows):,} of the {len(everything):,} rows.")
    if limit < k_max:
        cause = "rows" if limit >= len(rows) - 1 else "distinct rows"
        notes.append(f"The sweep stops at k = {limit}: there are too few {cause} for more.")
    points, seconds = space.coordinates(), time.perf_counter() - started
    if features is None:
        features = _features(X, everything, points)
    judged, notes_said = features[searched_rows(features, seed)], tuple(notes)
    return Sweep(
        space,
        points,
        rows,
        tuple(labels),
        mixtures,
        run,
        linkage,
        seed,
        seconds,
        notes_said,
        judged,
    )


def _features(X: Source, everything: Space, swept_points: Floats) -> Floats:
    if everything.metric.is_length:
        return everything.points
    # On Gower's or Jaccard's coordinates, each mix of categories would look like a cluster.
    if everything.metric.read and not everything.metric.chords and not isinstance(X, Space):
        return prepare(X).values
    return swept_points


def labels_for_counts(space: Space, run: Run, counts: Sequence[int]) -> list[Integers]:
    method = run.declared
    assert method.count is not None
    if method.cut:
        tree = method.fit(space, **run.fit_settings)
        return [method.cut(tree, k) for k in counts]
    return [method.fit(space, **run.fit_settings | {method.count: k}).labels for k in counts]
