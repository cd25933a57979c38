"""One numeric column in its own units, and its histogram."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

import clustering
from clustering.arrays import Floats, Integers
from clustering.evaluation.density import as_values, silverman
from clustering.prepared_data import Data
from clustering_ui.features.density.figures import Histogram
from clustering_ui.runtime.cache import cached
from clustering_ui.settings.settings import Settings

# Values further than this many widths from the middle 99% would squeeze the rest into one bar.
FAR_WIDTHS = 3


@dataclass(frozen=True, eq=False)
class Column:
    """A column in its own units. `values[i]` is from row `rows[i]`; empty cells are left out."""

    key: Hashable
    name: str
    values: Floats
    rows: Integers
    n_missing: int
    silverman: float
    spread: float


@cached
def numeric_columns(data: Data) -> dict[int, str]:
    """The names of the columns that have a density, by their place from 1. Features come first."""
    frame, roles = data.dataset.frame, data.dataset.roles
    places = {}
    for role in ("feature", "ignored"):
        for place, (name, cells) in enumerate(frame.items(), 1):
            numeric = roles.get(name, "ignored") == role and cells.dtype.kind in "fiu"
            if numeric and cells.count() and cells.min() < cells.max():
                places[place] = str(name)
    if not places:
        raise clustering.InputError(
            "No numeric column has two different values, so there is no density to estimate. "
            "Choose other data."
        )
    return places


def place_in(data: Data, wanted: int | None) -> int:
    """The wanted place if it holds a numeric column, and otherwise the first that does."""
    places = numeric_columns(data)
    return wanted if wanted is not None and wanted in places else next(iter(places))


def chosen_column(settings: Settings) -> Column:
    data = settings.data
    return column_of(data, place_in(data, settings["density_column"]))


@cached
def column_of(data: Data, place: int) -> Column:
    name = numeric_columns(data)[place]
    cells = data.dataset.frame.iloc[:, place - 1].to_numpy(float, na_value=np.nan)
    in_use = np.delete(np.arange(len(cells)), list(data.dataset.left_out))
    rows = in_use[~np.isnan(cells[in_use])]
    values = as_values(cells[rows], name)
    missing, spread = len(in_use) - len(rows), float(values.std())
    return Column((data.key, place), name, values, rows, missing, silverman(values), spread)


def suggested_bins(column: Column) -> int:
    return int(np.clip(2 * len(column.values) ** 0.5, 5, 80))


@cached
def histogram_of(column: Column, bins: int) -> Histogram:
    values = column.values
    low, high = np.quantile(values, [0.005, 0.995])
    reach = FAR_WIDTHS * (high - low) or np.inf
    near = values[(values >= low - reach) & (values <= high + reach)]
    return Histogram.of(values, np.unique(np.linspace(near.min(), near.max(), bins + 1)))
