"""`find_clusters`: one answer for a whole table, and how sure it is."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from clustering.arrays import Floats, Integers, Mask
from clustering.data.dataset import Dataset, TableLike, as_dataset
from clustering.data.prepare import Prepared, prepare
from clustering.evaluation.finding.found import Found
from clustering.evaluation.finding.grouping import Border, Grade
from clustering.evaluation.finding.ordinary import ordinary_way
from clustering.evaluation.finding.wording import describe
from clustering.methods.automatic import Automatic, check_count
from clustering.model import Fitted, Model
from clustering.prepared_data import Data
from clustering.run import Run
from clustering.validation import whole_number


@dataclass(frozen=True, eq=False)
class _Table:
    """What a finding and its alternatives share. `values` has every row, even incomplete ones."""

    dataset: Dataset
    prepared: Prepared
    values: Floats

    @cached_property
    def data(self) -> Data:
        return Data.of(None, "", self.dataset, "auto", {})


@dataclass(frozen=True, eq=False)
class Finding:
    """`labels` has a cluster for every row, from 0 for the largest. The rest is worked out when
    it is first read."""

    labels: Integers
    _found: Found = field(repr=False)
    _table: _Table = field(repr=False)

    @property
    def n_clusters(self) -> int:
        return self._found.n_clusters

    @property
    def evidence(self) -> Grade:
        return self._found.grade

    @cached_property
    def text(self) -> str:
        return describe(self._found, int(self.outliers.sum()))

    @cached_property
    def outliers(self) -> Mask:
        """Which rows lie far from all the others, or had a wild cell. They have a cluster too."""
        outlying = self._found.outlying(self._table.values)
        outlying[list(self._table.prepared.wild_rows)] = True
        return outlying

    @property
    def borders(self) -> tuple[Border, ...]:
        """The valley between each two neighbouring clusters."""
        return self._found.grouping.borders

    @property
    def stability(self) -> Floats:
        """Each cluster's mean Jaccard similarity with its best match in resamples."""
        return np.asarray(np.nanmean(self._found.recovery, axis=0))

    @property
    def features(self) -> tuple[str, ...]:
        """The prepared features that were used."""
        names = self._table.prepared.features
        return tuple(names[column] for column in self._found.search.sample.view.columns)

    @cached_property
    def alternatives(self) -> tuple["Finding", ...]:
        """Up to three other answers, coarser and finer."""
        others = map(self._found.with_count, self._found.other_counts)
        return tuple(_finding(found, self._table) for found in others)

    @cached_property
    def ordinary(self) -> Run | None:
        """An ordinary `method`, and its `settings`, for which `fit` gives nearly these clusters."""
        way = ordinary_way(self._table.data, self._found)
        return way.run if way else None

    @cached_property
    def model(self) -> Model:
        found, kept = self._found, self.labels[self._table.prepared.rows]
        run = Run.of("auto", {"n_groups": found.asked or 0, "fit_seed": found.search.seed})
        fitted = Fitted(Automatic(found, kept), None, None, 0.0)
        return Model(self._table.data, run, fitted, self.labels, np.arange(self.n_clusters))


def find_clusters(data: TableLike, *, k: int | None = None, seed: int = 0) -> Finding:
    """Prepare `data`, find its clusters and grade the evidence. `k` fixes their number."""
    dataset = as_dataset(data)
    prepared = prepare(dataset)
    asked = None if k is None else check_count("k", k, len(prepared.values))
    found = Found.of(prepared.values, whole_number("seed", seed, 0))
    values = prepared.values
    if len(values) < len(dataset.frame):
        values = prepared.transform(dataset)
        values[prepared.rows] = prepared.values
    return _finding(found.with_count(asked) if asked else found, _Table(dataset, prepared, values))


def _finding(found: Found, table: _Table) -> Finding:
    return Finding(found.predict(table.values), found, table)
