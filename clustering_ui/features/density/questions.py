"""What a lesson can ask about the density page."""

from functools import partial

import numpy as np

from clustering.evaluation.information import best_count
from clustering.evaluation.outliers import Flags
from clustering.methods.mixture import Components, Mixture
from clustering_ui.features.density import kde, outliers
from clustering_ui.features.density.column import chosen_column
from clustering_ui.features.density.mixture import MixtureRun, criteria, mixture_of
from clustering_ui.settings.settings import Questions, Settings


def _mixture(settings: Settings) -> Mixture:
    return mixture_of(chosen_column(settings), MixtureRun.of(settings))


def _narrowest(settings: Settings) -> int:
    return int(_mixture(settings).covariances.argmin())


def _lowest_bic(settings: Settings) -> int:
    return best_count(criteria(chosen_column(settings), MixtureRun.of(settings).longest).bic) or 0


def _peak(model: Components) -> float:
    return float(np.exp(model.evaluate(model.means)[1].max()))


def _standard_peak(n_features: int, _: Settings) -> float:
    return _peak(Components(np.ones(1), np.zeros((1, n_features)), np.eye(n_features)[None]))


def _kde_peaks(settings: Settings) -> int:
    """The local maxima that can be seen: those that stand out by 1% of the curve's height."""
    # Imported here, since it is slow to load and every page imports this module.
    from scipy.signal import find_peaks

    column = chosen_column(settings)
    grid = np.linspace(column.values.min(), column.values.max(), 800)
    curve = kde.estimate_of(column, settings["bandwidth"]).density(grid)
    return len(find_peaks(curve, prominence=0.01 * curve.max())[0])


def _kde_spread(settings: Settings) -> float:
    how = (settings[slug] for slug in ("bandwidth", "n_draws", "draw_seed"))
    return float(kde.draws_of(chosen_column(settings), *how).std())


def flags(settings: Settings) -> Flags:
    return outliers.outlier_view(chosen_column(settings), outliers.Search.of(settings)).flags


QUESTIONS: Questions = {
    "bic": lambda s: _mixture(s).bic,
    "lowest_bic": _lowest_bic,
    "narrowest_mean": lambda s: float(_mixture(s).means[_narrowest(s), 0]),
    "narrowest_weight": lambda s: float(_mixture(s).weights[_narrowest(s)]),
    "narrowest_variance": lambda s: float(_mixture(s).covariances.min()),
    "peak_density": lambda s: _peak(_mixture(s)),
    **{f"standard_peak_{d}d": partial(_standard_peak, d) for d in (1, 2, 3)},
    "column_spread": lambda s: chosen_column(s).spread,
    "kde_peaks": _kde_peaks,
    "kde_draws_spread": _kde_spread,
    "outliers_found": lambda s: len(flags(s).found),
    "outliers_missed": lambda s: len(flags(s).missed),
    "false_alarms": lambda s: len(flags(s).false_alarms),
}
