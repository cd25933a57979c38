"""Planting outliers in one column, and flagging the rows that its mixture finds unlikely."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

import clustering
from clustering.arrays import Floats, Integers
from clustering.evaluation.outliers import Flags, Planted, without_strays
from clustering.methods.mixture import Components, Mixture
from clustering_ui.features.density import figures
from clustering_ui.features.density.column import Column
from clustering_ui.features.density.mixture import MixtureRun, fit_notes, mixture_of
from clustering_ui.figures.figure import Figure
from clustering_ui.runtime.cache import cached
from clustering_ui.settings.settings import Settings
from clustering_ui.text import count, number, rounded

MOST_LISTED = 30
# A planted row moves by about this many of its column's standard deviations.
USUAL_SPREAD = 12


class Planting(NamedTuple):
    n_rows: int
    spread: float
    seed: int


class Search(NamedTuple):
    """Flags the rows under the log-likelihood `below` or, if that is None, the lowest `percent`."""

    planting: Planting
    fit: MixtureRun
    percent: float
    below: float | None

    @classmethod
    def of(cls, settings: Settings) -> "Search":
        planting = Planting(settings["planted"], settings["plant_spread"], settings["plant_seed"])
        below = settings["flag_below"] if settings["flag_by"] == "absolute" else None
        return cls(planting, MixtureRun.of(settings), settings["flag_percent"], below)


@dataclass(frozen=True, eq=False)
class Outliers:
    """`lists` has a heading and a sentence of rows for each outcome."""

    figure: Figure
    flags: Flags
    lists: dict[str, str]


def suggested_spread(column: Column) -> float:
    return rounded(USUAL_SPREAD * column.spread, 1)


@cached
def _planted(column: Column, planting: Planting) -> Planted:
    n_rows, spread, seed = planting
    return clustering.plant_outliers(column.values, n_rows, spread, seed=seed)


@cached
def _refit(column: Column, planting: Planting, fit: MixtureRun) -> Mixture:
    if planting.n_rows:
        values = _planted(column, planting).values
        column = replace(column, key=(column.key, planting), values=values)
    return mixture_of(column, fit)


@cached
def _scorer(column: Column, planting: Planting, fit: MixtureRun) -> Components:
    return without_strays(_refit(column, planting, fit), _planted(column, planting).values)


@cached
def log_likelihoods(column: Column, planting: Planting, fit: MixtureRun) -> Floats:
    return _scorer(column, planting, fit).evaluate(_planted(column, planting).values)[1]


@cached
def outlier_view(column: Column, search: Search) -> Outliers:
    planting, fit, percent, below = search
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
    notes = picture.notes + fit_notes(column, mixture)
    if n_strays := len(mixture.weights) - len(_scorer(column, planting, fit).weights):
        notes += (f"Ignored: {count(n_strays, 'component')} that held only stray rows.",)
    lists = {
        f"{kind.of_several.capitalize()}: {len(rows):,}": _listed(column.rows[rows], scores[rows])
        for kind, rows in figures.outcomes(flags).items()
    }
    title = "How likely each row is under the mixture"
    return Outliers(picture.but(title=title, caption=caption, notes=notes), flags, lists)


def _listed(rows: Integers, scores: Floats) -> str:
    if len(rows) == 0:
        return "No rows."
    if len(rows) <= MOST_LISTED:
        return f"{'Row' if len(rows) == 1 else 'Rows'} {', '.join(map(str, rows + 1))}."
    worst = ", ".join(map(str, rows[np.argsort(scores, kind="stable")[:MOST_LISTED]] + 1))
    return f"Least likely first: rows {worst} and {len(rows) - MOST_LISTED:,} more."


def outlier_table(column: Column, search: Search) -> pd.DataFrame:
    """Every row's value, log-likelihood and outcome."""
    planting, fit, flags = search.planting, search.fit, outlier_view(column, search).flags
    outcome = np.full(len(column.rows), "ordinary", object)
    for kind, rows in figures.outcomes(flags).items():
        outcome[rows] = kind.of_one
    return pd.DataFrame(
        {
            "row": column.rows + 1,
            "value": _planted(column, planting).values,
            "log_likelihood": log_likelihoods(column, planting, fit),
            "outcome": outcome,
        }
    )
