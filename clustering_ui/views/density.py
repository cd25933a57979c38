"""One column's mixture, kernel estimate, samples and outliers."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

import clustering
from clustering.algorithms.density import KernelEstimate, as_values, silverman
from clustering.algorithms.mixture import Components, Mixture
from clustering.arrays import Floats, Integers
from clustering.evaluation.matching import Reference
from clustering.evaluation.outliers import Flags, Planted, without_strays
from clustering_ui.cache import cached
from clustering_ui.data import Data
from clustering_ui.figures import density as figures
from clustering_ui.figures.density import Histogram
from clustering_ui.figures.figure import Figure
from clustering_ui.text import count, number, rounded

# Values further than this many widths from the middle 99% would squeeze the rest into one bar.
FAR_WIDTHS = 3
MOST_LISTED = 30


@dataclass(frozen=True, eq=False)
class Column:
    """A column in its own units. `values[i]` is from row `rows[i]`; empty cells are left out."""

    recipe: Hashable
    name: str
    values: Floats
    rows: Integers
    n_missing: int
    silverman: float
    spread: float


class Fit(NamedTuple):
    n_components: int
    seed: int


class Planting(NamedTuple):
    n_rows: int
    spread: float
    seed: int


@dataclass(frozen=True, eq=False)
class Report:
    """A figure, and the table that goes beside it."""

    figure: Figure
    table: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Outliers:
    """`lists` has a heading and a sentence of rows for each outcome."""

    figure: Figure
    flags: Flags
    lists: dict[str, str]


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


@cached
def column_of(data: Data, place: int) -> Column:
    name = numeric_columns(data)[place]
    cells = data.dataset.frame.iloc[:, place - 1].to_numpy(float, na_value=np.nan)
    rows = np.flatnonzero(~np.isnan(cells))
    values = as_values(cells[rows], name)
    missing, spread = len(cells) - len(rows), float(values.std())
    return Column((data.recipe, place), name, values, rows, missing, silverman(values), spread)


def suggested_bins(column: Column) -> int:
    return int(np.clip(2 * len(column.values) ** 0.5, 5, 80))


@cached
def histogram_of(column: Column, bins: int) -> Histogram:
    values = column.values
    low, high = np.quantile(values, [0.005, 0.995])
    reach = FAR_WIDTHS * (high - low) or np.inf
    near = values[(values >= low - reach) & (values <= high + reach)]
    return Histogram.of(values, np.unique(np.linspace(near.min(), near.max(), bins + 1)))


@cached
def mixture_of(column: Column, fit: Fit) -> Mixture:
    n_components = min(fit.n_components, len(column.values))
    return clustering.gaussian_mixture(column.values, n_components, seed=fit.seed)


@cached
def criteria(column: Column, most: Fit) -> tuple[list[float], list[float]]:
    """BIC and AIC of the very fits that the slider shows."""
    counts = range(1, min(most.n_components, len(column.values)) + 1)
    fits = [mixture_of(column, Fit(k, most.seed)) for k in counts]
    return [fit.bic for fit in fits], [fit.aic for fit in fits]


@cached
def _reference(column: Column) -> Reference:
    return Reference.of(column.values[:, None])


def _fit_notes(column: Column, mixture: Mixture) -> tuple[str, ...]:
    notes = list(mixture.notes)
    notes += [f"EM had not converged after {mixture.n_iter} steps."] * (not mixture.converged)
    notes += [f"Left out: {count(column.n_missing, 'empty cell')}."] * (column.n_missing > 0)
    return tuple(notes)


@cached
def mixture_view(column: Column, fit: Fit, bins: int) -> Report:
    mixture = mixture_of(column, fit)
    numbers = _reference(column).numbers_for(mixture.labels, len(mixture.weights))
    picture = figures.mixture_plot(histogram_of(column, bins), column.name, mixture, numbers)
    variances = mixture.covariances[:, 0, 0]
    table = pd.DataFrame(
        {
            "Component": numbers + 1,
            "Weight": mixture.weights,
            "Mean": mixture.means[:, 0],
            "Variance": variances,
            "SD": np.sqrt(variances),
        }
    )
    picture = picture.but(
        title="Gaussian mixture",
        caption=f"{count(len(numbers), 'component')}: log-likelihood "
        f"{number(mixture.log_likelihood)}, BIC {number(mixture.bic)}, AIC {number(mixture.aic)}.",
        notes=picture.notes + _fit_notes(column, mixture),
    )
    return Report(picture, table.sort_values("Component"))


@cached
def _estimate(column: Column, bandwidth: float) -> KernelEstimate:
    return clustering.kernel_density(column.values, bandwidth)


@cached
def kde_view(column: Column, bandwidth: float, bins: int) -> Figure:
    histogram = histogram_of(column, bins)
    peaks = np.empty(0)
    if bandwidth < 2 * np.ptp(histogram.limits) / figures.GRID_POINTS:
        # Narrow kernels would fall between the even steps, so go to where they stand.
        ordered = np.sort(column.values)[:: 1 + len(column.values) // 5000]
        offsets = np.unique(np.rint((ordered - ordered[0]) / bandwidth))[:, None] + np.arange(-5, 6)
        peaks = ordered[0] + bandwidth * np.unique(offsets)
    grid = histogram.grid(peaks)
    curve = _estimate(column, bandwidth).density(grid)
    return figures.density_plot(histogram, column.name, grid, curve).but(
        title="Kernel density estimate",
        caption=f"{count(len(column.values), 'kernel')} of bandwidth {number(bandwidth)}. "
        f"Silverman's rule suggests {number(rounded(column.silverman))}.",
    )


def draws_of(column: Column, model: Fit | float, n_draws: int, seed: int) -> Floats:
    """New values from a mixture, or from the kernel estimate of a bandwidth."""
    if isinstance(model, Fit):
        return mixture_of(column, model).sample(n_draws, seed=seed)[0][:, 0]
    return _estimate(column, model).sample(n_draws, seed=seed)


@cached
def draws_view(column: Column, model: Fit | float, n_draws: int, seed: int, bins: int) -> Figure:
    draws = draws_of(column, model, n_draws, seed)
    return figures.draws_plot(histogram_of(column, bins), column.name, draws).but(
        title=f"Drawn from the {'mixture' if isinstance(model, Fit) else 'KDE'}",
        caption=f"{count(n_draws, 'draw')}: mean {number(draws.mean())}, SD {number(draws.std())}. "
        f"The data: {number(column.values.mean())} and {number(column.spread)}.",
    )


@cached
def _planted(column: Column, planting: Planting) -> Planted:
    n_rows, spread, seed = planting
    return clustering.plant_outliers(column.values, n_rows, spread, seed=seed)


@cached
def _refit(column: Column, planting: Planting, fit: Fit) -> Mixture:
    if planting.n_rows:
        values = _planted(column, planting).values
        column = replace(column, recipe=(column.recipe, planting), values=values)
    return mixture_of(column, fit)


@cached
def _scorer(column: Column, planting: Planting, fit: Fit) -> Components:
    return without_strays(_refit(column, planting, fit), _planted(column, planting).values)


@cached
def log_likelihoods(column: Column, planting: Planting, fit: Fit) -> Floats:
    return _scorer(column, planting, fit).evaluate(_planted(column, planting).values)[1]


@cached
def outlier_view(
    column: Column, planting: Planting, fit: Fit, percent: float, below: float | None
) -> Outliers:
    """Flag the rows under the log-likelihood `below` or, if that is None, the lowest `percent`."""
    planted, scores = _planted(column, planting), log_likelihoods(column, planting, fit)
    quantile = percent / 100 if below is None else None
    flags = clustering.flag_outliers(
        scores, threshold=below, quantile=quantile, planted=planted.rows
    )
    caption = f"Flagged below {number(flags.threshold)}: {count(len(flags.flagged), 'row')}."
    if planting.n_rows:
        caption += (
            f" Found {len(flags.found):,} of the {planting.n_rows:,} planted and missed "
            f"{len(flags.missed):,}, with {count(len(flags.false_alarms), 'false alarm')}."
        )
    picture = figures.likelihood_plot(planted.values, scores, column.rows, column.name, flags)
    mixture = _refit(column, planting, fit)
    notes = picture.notes + _fit_notes(column, mixture)
    if n_strays := len(mixture.weights) - len(_scorer(column, planting, fit).weights):
        notes += (f"Ignored: {count(n_strays, 'component')} that held only stray rows.",)
    lists = {
        f"{name.capitalize()}: {len(rows):,}": _listed(column.rows[rows], scores[rows])
        for name, rows in figures.outcomes(flags).items()
    }
    title = "How likely each row is under the mixture"
    return Outliers(picture.but(title=title, caption=caption, notes=notes), flags, lists)


def _listed(rows: Integers, scores: Floats) -> str:
    if len(rows) == 0:
        return "No rows."
    if len(rows) <= MOST_LISTED:
        return f"Row{'s' * (len(rows) > 1)} {', '.join(map(str, rows + 1))}."
    worst = ", ".join(map(str, rows[np.argsort(scores)[:MOST_LISTED]] + 1))
    return f"Least likely first: rows {worst} and {len(rows) - MOST_LISTED:,} more."


def outlier_table(column: Column, planting: Planting, fit: Fit, flags: Flags) -> pd.DataFrame:
    """Every row's value, log-likelihood and outcome."""
    outcome = np.full(len(column.rows), "ordinary", object)
    for name, rows in figures.outcomes(flags).items():
        outcome[rows] = name.removesuffix("s")
    return pd.DataFrame(
        {
            "row": column.rows + 1,
            "value": _planted(column, planting).values,
            "log_likelihood": log_likelihoods(column, planting, fit),
            "outcome": outcome,
        }
    )
