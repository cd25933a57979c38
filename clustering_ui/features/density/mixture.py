"""One column's Gaussian mixture, with its BIC and AIC."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

import clustering
from clustering.evaluation.information import Information
from clustering.evaluation.matching import Reference
from clustering.methods.mixture import Mixture
from clustering_ui.features.density import figures
from clustering_ui.features.density.column import Column, histogram_of
from clustering_ui.figures.figure import Figure
from clustering_ui.methods.views import CURVE_COMPONENTS
from clustering_ui.runtime.cache import cached
from clustering_ui.settings.settings import Settings
from clustering_ui.text import count, number


class MixtureRun(NamedTuple):
    n_components: int
    seed: int

    @classmethod
    def of(cls, settings: Settings) -> "MixtureRun":
        return cls(settings["n_components"], settings["fit_seed"])

    @property
    def longest(self) -> "MixtureRun":
        """The last run on the BIC curve, which stays the same while the slider moves."""
        return self._replace(n_components=max(CURVE_COMPONENTS, self.n_components))


@dataclass(frozen=True, eq=False)
class Report:
    """A figure, and the table that goes beside it."""

    figure: Figure
    table: pd.DataFrame


@cached
def mixture_of(column: Column, fit: MixtureRun) -> Mixture:
    n_components = min(fit.n_components, len(column.values))
    return clustering.gaussian_mixture(column.values, n_components, seed=fit.seed)


@cached
def criteria(column: Column, most: MixtureRun) -> Information:
    """BIC and AIC of the very fits that the slider shows."""
    counts = range(1, min(most.n_components, len(column.values)) + 1)
    fits = [mixture_of(column, MixtureRun(k, most.seed)) for k in counts]
    return Information.of(fits)


@cached
def _reference(column: Column) -> Reference:
    return Reference.of(column.values[:, None])


def fit_notes(column: Column, mixture: Mixture) -> tuple[str, ...]:
    notes = list(mixture.notes)
    if not mixture.converged:
        notes.append(f"EM had not converged after {count(mixture.n_iter, 'step')}.")
    if column.n_missing:
        notes.append(f"Left out: {count(column.n_missing, 'empty cell')}.")
    return tuple(notes)


@cached
def mixture_view(column: Column, fit: MixtureRun, bins: int) -> Report:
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
        notes=picture.notes + fit_notes(column, mixture),
    )
    return Report(picture, table.sort_values("Component"))
