"""`Data`: a table made ready for every method, score and picture."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from clustering.arrays import NOISE, Floats, Integers
from clustering.data.dataset import Dataset, TableLike, as_dataset, has_names
from clustering.data.prepare import Prepared, prepare
from clustering.data.projection import Projection
from clustering.distance.metrics import EUCLIDEAN, GIVEN, METRICS
from clustering.distance.space import Space
from clustering.distance.tables import offered_metrics, space_of, suggest_metric
from clustering.distance.views import view_of
from clustering.evaluation.matching import Reference
from clustering.methods.method import Settings
from clustering.methods.registry import METHODS


@dataclass(frozen=True, eq=False)
class Data:
    """`key` names these data for a cache; nothing here looks into it.

    `metric` is the distance in force. `opening` holds the settings that suit the data under it:
    those that were `given` with the data, and the methods' suggestions for the rest.
    """

    key: Hashable
    title: str
    dataset: Dataset
    prepared: Prepared
    metric: str
    view: Projection
    given: Settings
    opening: Settings
    _spaces: dict[str, Space] = field(default_factory=dict, repr=False)
    # Kept here, since a shared cache might find a large table too large to keep.
    _under: dict[str, "Data"] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(
        cls,
        key: Hashable,
        title: str,
        dataset: Dataset,
        scaling: str,
        given: Settings,
        missing: str = "auto",
        **options: Any,
    ) -> "Data":
        """`scaling`, `missing` and `options` are those of `prepare`."""
        prepared = prepare(dataset, scaling=scaling, missing=missing, **options)
        metric = EUCLIDEAN.name if prepared.distances is None else GIVEN.name
        # The teaching sets, and a scaling that someone chose, are meant for Euclidean distance.
        if metric != GIVEN.name and dataset.kinds and scaling == "auto":
            metric = suggest_metric(prepared)
        space = space_of(prepared, METRICS[metric])
        projection = "pca" if len(prepared.features) > 2 else "pair"
        opening = {"space": metric, "projection": projection, **_opening(given, space)}
        view = view_of(prepared, space)
        return cls(key, title, dataset, prepared, metric, view, given, opening, {metric: space})

    def under(self, metric: str, key: Hashable) -> "Data":
        """The same rows under another metric, with the view and the settings that suit it."""
        if metric == self.metric:
            return self
        if metric not in self._under:
            space = self.space(metric)
            own = {slug: self.opening[slug] for slug in ("space", "projection")}
            view, opening = view_of(self.prepared, space), own | _opening(self.unitless, space)
            self._under[metric] = replace(self, key=key, metric=metric, view=view, opening=opening)
        return self._under[metric]

    @property
    def unitless(self) -> Settings:
        """The given settings that still hold under another scaling or metric."""
        return {
            slug: value for slug, value in self.given.items() if slug not in ("eps", "min_samples")
        }

    @cached_property
    def metrics(self) -> tuple[str, ...]:
        """The metrics that someone can choose between for these data."""
        return offered_metrics(self.prepared)

    def space(self, metric: str | None = None) -> Space:
        """The rows under `metric`, or under the one in force."""
        name = metric or self.metric
        if name not in self._spaces:
            self._spaces[name] = space_of(self.prepared, METRICS[name])
        return self._spaces[name]

    @property
    def values(self) -> Floats:
        return self.prepared.values

    @property
    def n_rows(self) -> int:
        return len(self.values)

    @cached_property
    def names(self) -> pd.Series | None:
        """Each row's name, if the table has a column of them."""
        column = self._column("name")
        return None if column is None else column.astype(str).fillna("")

    @cached_property
    def classes(self) -> tuple[Integers, list[str]] | None:
        """Each row's true class (-1 where it is missing) and the classes' names."""
        column = self._column("class")
        if column is None or column.isna().all():
            return None
        codes, names = pd.factorize(column, sort=True)
        return np.where(codes < 0, NOISE, codes), [str(name) for name in names]

    @cached_property
    def reference(self) -> Reference:
        return Reference.of(self.values)

    def tag_of(self, row: int) -> str:
        """A row's name, or else its place in the table from 1."""
        name = "" if self.names is None else str(self.names.iloc[row])
        return name or str(self.prepared.rows[row] + 1)

    def name_of(self, row: int, noun: str = "point") -> str:
        """How a sentence refers to a row. Only its own number in the table follows the `noun`."""
        tag, own = self.tag_of(row), f"{noun} {self.prepared.rows[row] + 1}"
        if not tag.isdigit():
            return tag
        return own if tag == str(self.prepared.rows[row] + 1) else f"{own} (“{tag}”)"

    def only(self, rows: Integers) -> "Data":
        """Some rows, for drawing. They keep the key, so must not reach a cached function."""
        prepared = replace(
            self.prepared,
            values=self.values[rows],
            rows=self.prepared.rows[rows],
            cells=self.prepared.cells.take(rows),
        )
        view = replace(self.view, xy=self.view.xy[rows])
        return replace(self, prepared=prepared, view=view, _spaces={})

    def with_known_class(self, labels: Integers) -> tuple[Integers, Integers]:
        """The true classes and the `labels` of the rows that have a class."""
        assert self.classes is not None
        known = self.classes[0] != NOISE
        return self.classes[0][known], labels[known]

    def _column(self, role: str) -> pd.Series | None:
        name = self.dataset.column_for(role)
        return None if name is None else self.dataset.frame[name].iloc[self.prepared.rows]


def _opening(given: Settings, space: Space) -> dict[str, Any]:
    """The `given` settings, and each method's suggestions for the rest."""
    k = min(int(given.get("k", 3)), len(space))
    suggested: dict[str, Any] = {}
    for method in METHODS.values():
        suggested |= method.suggest(space, given)
        if method.count:
            suggested[method.count] = k
    return suggested | dict(given)


def as_data(table: TableLike, **options: Any) -> Data:
    """The public edge for a whole table. `options` are those of `prepare`.

    An array's numbers are used as they are, unless `scaling` says otherwise.
    """
    scaling = options.pop("scaling", "auto" if has_names(table) else "none")
    return Data.of(None, "", as_dataset(table), scaling, {}, **options)
