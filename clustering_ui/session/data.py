"""The current data, in the form that every view reads."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from clustering.arrays import NOISE, Floats, Integers
from clustering.data.catalogue import CATALOGUE, Recipe, load_dataset
from clustering.data.dataset import Dataset
from clustering.data.prepare import Prepared, prepare
from clustering.data.projection import Projection, project
from clustering.distance.neighbours import k_distances, suggest_eps
from clustering.evaluation.matching import Reference
from clustering.sampling import sample_rows
from clustering_ui.runtime.cache import cached
from clustering_ui.text import rounded

# Enough rows for the shape of a k-distance curve.
CURVE_ROWS = 2000


@dataclass(frozen=True, eq=False)
class Data:
    """`recipe` names these data in cache keys. `opening` holds the settings that suit them."""

    recipe: Hashable
    title: str
    dataset: Dataset
    prepared: Prepared
    view: Projection
    opening: Mapping[str, float | str]
    # Set when the table was a distance matrix, which the hierarchy then uses as it is.
    distances: Floats | None = None

    @classmethod
    def of(
        cls,
        recipe: Hashable,
        title: str,
        dataset: Dataset,
        scaling: str,
        opening: Mapping[str, float | str],
        missing: str = "auto",
    ) -> "Data":
        prepared = prepare(dataset, scaling=scaling, missing=missing)
        suffix = "" if prepared.scaling == "none" else " (scaled)"
        view = project(prepared.values, [f"{name}{suffix}" for name in prepared.features])
        opening = _complete_opening(opening, prepared.values)
        return cls(recipe, title, dataset, prepared, view, opening, prepared.distances)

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

    def name_of(self, row: int) -> str:
        """How a sentence refers to a row: by name, or by its place in the table from 1."""
        name = "" if self.names is None else str(self.names.iloc[row])
        if name and not name.isdigit():
            return name
        return f"point {name or self.prepared.rows[row] + 1}"

    def only(self, rows: Integers) -> "Data":
        """Some rows, for drawing. They keep the recipe, so must not reach a cached function."""
        prepared = replace(self.prepared, values=self.values[rows], rows=self.prepared.rows[rows])
        return replace(self, prepared=prepared, view=replace(self.view, xy=self.view.xy[rows]))

    def with_known_class(self, labels: Integers) -> tuple[Integers, Integers]:
        """The true classes and the `labels` of the rows that have a class."""
        assert self.classes is not None
        known = self.classes[0] != NOISE
        return self.classes[0][known], labels[known]

    def _column(self, role: str) -> pd.Series | None:
        name = self.dataset.column_for(role)
        return None if name is None else self.dataset.frame[name].iloc[self.prepared.rows]


def _complete_opening(given: Mapping[str, float | str], values: Floats) -> dict[str, float | str]:
    n_rows = len(values)
    k = min(int(given.get("k", 3)), n_rows)
    opening = {"k": k, "n_clusters": k, "n_components": k, **given}
    opening.setdefault("projection", "pca" if values.shape[1] > 2 else "pair")
    opening.setdefault("min_cluster_size", int(np.clip(n_rows // 6, 2, 15)))
    if "eps" not in opening:
        min_samples = min(n_rows, int(np.clip(n_rows**0.5 / 3, 3, 20)))
        # In many dimensions a neighbour search reads every row, so it must have fewer to read.
        sample = values[sample_rows(n_rows, max(2000, 400_000 // values.shape[1]))]
        knee = suggest_eps(k_distances(sample, min_samples, sample_size=CURVE_ROWS // 4))
        opening |= {"min_samples": min_samples, "eps": rounded(1.1 * knee)}
    return opening


@cached
def built_in(slug: str, n: int | None, noise: float | None, seed: int | None) -> Data:
    entry, opening = CATALOGUE[slug], dict(CATALOGUE[slug].opening)
    if isinstance(entry.source, Recipe) and (n, noise) != (entry.source.n, entry.source.noise):
        opening.pop("eps", None)
    dataset = load_dataset(slug, n=n, noise=noise, seed=seed)
    return Data.of((slug, n, noise, seed), entry.title, dataset, entry.scaling, opening)


def prepared_as(data: Data, scaling: str, missing: str) -> Data:
    """Built-in or drawn data under another preparation. "auto" keeps their own."""
    own = data.prepared
    complete = not (own.n_dropped or own.n_filled)
    scaling = own.scaling if scaling == "auto" else scaling
    missing = own.missing if missing == "auto" or complete else missing
    if (scaling, missing) == (own.scaling, own.missing):
        return data
    return _prepared_again(data, scaling, missing)


@cached
def _prepared_again(data: Data, scaling: str, missing: str) -> Data:
    opening = {slug: value for slug, value in data.opening.items() if slug != "eps"}
    recipe = (data.recipe, scaling, missing)
    return Data.of(recipe, data.title, data.dataset, scaling, opening, missing)
