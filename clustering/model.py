"""`Model`: a finished clustering, whatever its method."""

import inspect
import time
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from clustering.arrays import NOISE, Floats, Integers
from clustering.data.dataset import Dataset, TableLike, as_dataset, as_frame
from clustering.data.prepare import prepare
from clustering.distance.edge import has_roles
from clustering.distance.matrix import check_distances
from clustering.distance.metrics import GIVEN, METRICS
from clustering.distance.space import Space
from clustering.distance.tables import new_rows
from clustering.errors import InputError
from clustering.evaluation.matching import renumber
from clustering.evaluation.scores import Score, internal_scores
from clustering.methods.method import Assignment
from clustering.methods.registry import METHODS
from clustering.prepared_data import Data, as_data
from clustering.run import Run, settle
from clustering.sampling import sample_rows
from clustering.validation import as_points, one_of

# Links have three names for the one setting.
METRIC_SETTINGS = ("metric", "distance", "space")
PREPARATION_SETTINGS = tuple(inspect.signature(prepare).parameters)[1:]


class Fitted(NamedTuple):
    """The costly part of a model. `result` is the method's own, and took `seconds`.

    If the method saw only the `sample` rows, `nearest` gives each row a position in that sample.
    """

    result: Any
    sample: Integers | None
    nearest: Integers | None
    seconds: float

    @classmethod
    def of(cls, space: Space, run: Run) -> "Fitted":
        """Fit all the rows, or a seeded sample of them past the method's row limit."""
        method, settings, started = run.declared, run.fit_settings, time.perf_counter()
        method.check(space, settings)
        limit = method.row_limit(space, settings)
        if len(space) <= limit:
            return cls(method.fit(space, **settings), None, None, time.perf_counter() - started)
        sample = sample_rows(len(space), limit)
        result = method.fit(space.take(sample), **settings)
        nearest = space.nearest(space.take(sample))[0]
        # Under some metrics two rows can be 0 apart and still be in different clusters.
        nearest[sample] = np.arange(limit)
        return cls(result, sample, nearest, time.perf_counter() - started)

    def for_every_row(self, values: NDArray[Any]) -> NDArray[Any]:
        """`values` has one for each fitted row. Any other row takes its nearest's."""
        return values if self.nearest is None else values[self.nearest]


def number_clusters(data: Data, run: Run, fitted: Fitted) -> tuple[Integers, Integers]:
    """A model's `labels` and `numbers`. Alike clusters get one number, whatever their method."""
    method = run.declared
    labels = fitted.for_every_row(method.label(fitted.result, run.settings))
    n_clusters = max(int(labels.max()) + 1, method.n_clusters(fitted.result))
    numbers = data.reference.numbers_for(labels, n_clusters)
    return renumber(labels, numbers), numbers


@dataclass(frozen=True, eq=False)
class Model:
    """`labels` has a cluster for each row, or −1. The method's own cluster c is `numbers[c]`."""

    data: Data
    run: Run
    fitted: Fitted
    labels: Integers
    numbers: Integers

    @classmethod
    def of(cls, data: Data, run: Run) -> "Model":
        """Its `labels` go with the rows that `data` kept."""
        fitted = Fitted.of(data.space(run.metric), run)
        return cls(data, run, fitted, *number_clusters(data, run, fitted))

    @property
    def result(self) -> Any:
        return self.fitted.result

    @property
    def space(self) -> Space:
        """The rows under the distance that the method used."""
        return self.data.space(self.run.metric)

    @property
    def sizes(self) -> Integers:
        return np.bincount(self.labels[self.labels != NOISE], minlength=len(self.numbers))

    @property
    def n_clusters(self) -> int:
        return int(np.count_nonzero(self.sizes))

    @property
    def outcome(self) -> str:
        """Such as "3 clusters, 12 noise points"."""
        n_noise = int((self.labels == NOISE).sum())
        clusters = f"{self.n_clusters:,} {'cluster' if self.n_clusters == 1 else 'clusters'}"
        noise = f"{n_noise:,} noise {'point' if n_noise == 1 else 'points'}"
        return f"{clusters}, {noise}" if n_noise else clusters

    @property
    def notes(self) -> tuple[str, ...]:
        notes = self.run.notes + self.run.declared.notes(self.result)
        if (sample := self.fitted.sample) is None:
            return notes
        return (*notes, f"Fitted on a sample of {len(sample):,} rows; the rest join the nearest.")

    @property
    def sureness(self) -> Floats | None:
        """How sure the method is of each row that the data kept, if it says. Noise is NaN."""
        if (sureness := self.run.declared.sureness) is None:
            return None
        values = self.fitted.for_every_row(sureness(self.result))
        return np.where(self._kept_labels == NOISE, np.nan, values)

    @property
    def scores(self) -> dict[str, Score]:
        """Those of `internal_scores`, under the distance that the method used."""
        return internal_scores(self.space, self._kept_labels).scores

    def predict(self, data: TableLike) -> Integers:
        """The cluster of each row of `data`, which has the same columns. An empty row gets −1."""
        method, settings, sample = self.run.declared, self.run.settings, self.fitted.sample
        new, placed = new_rows(self.data.prepared, data, self.space.metric)
        labels = np.full(len(placed), NOISE)
        if placed.any():
            fitted = self.space if sample is None else self.space.take(sample)
            rows = Assignment(new, fitted, method.label(self.result, settings), settings)
            found = renumber(method.assign(self.result, rows), self.numbers)
            if new.metric.skips_gaps:
                # A row with gaps can be 0 from rows of several clusters. Its own copy decides.
                copies = new.copies_in(self.space)
                found = np.where(copies == NOISE, found, self._kept_labels[copies])
            labels[placed] = found
        return labels

    @property
    def _kept_labels(self) -> Integers:
        kept = self.data.prepared.rows
        return self.labels if len(self.labels) == len(kept) else self.labels[kept]


def fit(data: TableLike, method: str, **settings: Any) -> Model:
    """Prepare and cluster `data` as the app would. Settings go by their names in links.

    `labels` has one for every row of `data`. Rows left out of the fit get theirs from `predict`.
    """
    declared = METHODS[one_of("method", method, METHODS)]
    for slug in settings:
        known = (*declared.parameters, *METRIC_SETTINGS, *PREPARATION_SETTINGS)
        one_of(f"A setting of {declared.name}", slug, known)
    options = {slug: settings.pop(slug) for slug in PREPARATION_SETTINGS if slug in settings}
    metrics = {one_of(s, settings.pop(s), METRICS) for s in METRIC_SETTINGS if s in settings}
    if len(metrics) > 1:
        raise InputError(f"{', '.join(METRIC_SETTINGS)} are one setting. Give only one of them.")
    ready = as_data(_as_distances(data) if GIVEN.name in metrics else data, **options)
    metric = metrics.pop() if metrics else ready.metric
    if ready.metric not in (metric, GIVEN.name):
        ready = ready.under(metric, None)
    model = Model.of(ready, settle(ready, method, settings | {"metric": metric}))
    if ready.n_rows == len(ready.dataset.frame):
        return model
    labels = model.predict(data)
    labels[ready.prepared.rows] = model.labels
    return replace(model, labels=labels)


def _as_distances(data: TableLike) -> Dataset:
    """A bare matrix, marked as the distances that it is."""
    if has_roles(data):
        return as_dataset(data)
    frame = as_frame(data)
    check_distances(as_points(frame))
    return replace(Dataset.of(frame), holds_distances=True)
