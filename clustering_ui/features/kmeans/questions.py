"""What a lesson can ask about the k-means page."""

from functools import partial

import numpy as np

from clustering.methods.kmeans import KMeans
from clustering_ui.features.kmeans import experiments, steps
from clustering_ui.features.kmeans.steps import Setup
from clustering_ui.methods.fits import fitted_of
from clustering_ui.settings.settings import Questions, Settings


def plain_run(settings: Settings) -> KMeans:
    """The unrefined run that the page plays."""
    return steps.history_of(settings.data, Setup.of(settings))[0].fit


def best_fit(settings: Settings) -> KMeans:
    fit: KMeans = fitted_of(settings.data, Setup.of(settings).best_run).result
    return fit


def _restarts(settings: Settings) -> experiments.Restarts:
    return experiments.restarts(settings.data, experiments.of_restarts(Setup.of(settings)))


def _lucky_starts(n_runs: int, settings: Settings) -> int:
    good = best_fit(settings).inertia * (1 + steps.STUCK)
    data, setup = settings.data, Setup.of(settings)
    return sum(bool(steps.single_run(data, setup, seed).inertia <= good) for seed in range(n_runs))


def _prediction(settings: Settings) -> experiments.Prediction:
    return experiments.predicted(settings.data, Setup.of(settings), settings["fit_rows"])


QUESTIONS: Questions = {
    "run_inertia": lambda s: plain_run(s).inertia,
    "run_updates": lambda s: int(plain_run(s).n_iter),
    "best_inertia": lambda s: best_fit(s).inertia,
    "center_length": lambda s: float(np.linalg.norm(best_fit(s).centers, axis=1).mean()),
    "least_w_of_nine": lambda s: min(fit.inertia for fit in _restarts(s).fits),
    "partitions_of_nine": lambda s: len(set(_restarts(s).ranks)),
    "lucky_of_nine": partial(_lucky_starts, 9),
    "lucky_of_hundred": partial(_lucky_starts, 100),
    "matched_agreement": lambda s: 100 * _prediction(s).matched_agreement,
    "raw_agreement": lambda s: 100 * _prediction(s).raw_agreement,
}
