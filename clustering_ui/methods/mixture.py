"""Gaussian mixtures on a page and in a script."""

import numpy as np

from clustering.methods.mixture import METHOD
from clustering.model import Model
from clustering_ui.figures.figure import Figure
from clustering_ui.figures.mixture import ellipses
from clustering_ui.figures.scatter import Cloud
from clustering_ui.methods.view import MethodView, Step
from clustering_ui.settings.parameter import Choice, Number, Span
from clustering_ui.settings.table import declare

# A point is drawn pale when its likeliest component has less than this probability.
CONFIDENT = 0.8


def _scatter(model: Model, cloud: Cloud) -> Figure:
    doubtful = model.result.confidence < CONFIDENT
    picture = cloud.colored(model.labels, pale=doubtful, words=("", "doubtful"))
    return picture.adding(shapes=ellipses(model.data, model.result, model.numbers))


def mixture(
    X: np.ndarray, weights: np.ndarray, means: np.ndarray, covariances: np.ndarray
) -> np.ndarray:
    """Each row's probability under each Gaussian that the app fitted.

    A fresh fit could differ, since the app stops components collapsing onto repeated values.
    """
    from scipy.special import softmax
    from scipy.stats import Covariance, multivariate_normal

    scores = []
    for weight, mean, spread in zip(weights, means, covariances, strict=True):
        factor = np.linalg.cholesky(spread if spread.ndim == 2 else np.diag(spread))
        gaussian = multivariate_normal(mean, Covariance.from_cholesky(factor))
        scores.append(np.log(weight) + gaussian.logpdf(X))
    return np.asarray(softmax(np.column_stack(scores), axis=1))


def _script(model: Model) -> list[Step]:
    fit, upright = model.result, model.run["covariance"] in ("diag", "spherical")
    spreads = np.diagonal(fit.covariances, axis1=1, axis2=2) if upright else fit.covariances
    arguments = {"weights": fit.weights, "means": fit.means, "covariances": spreads}
    return [Step(mixture, arguments, gives_probabilities=True)]


declare(
    {
        "n_components": Number(
            "n_components",
            "The number of Gaussians.",
            METHOD.defaults["n_components"],
            low=1,
            high=30,
            span=lambda data: Span(1, min(10, data.n_rows)),
        ),
        "covariance": Choice(
            "covariance",
            "The shapes allowed: any ellipse, one shared ellipse, upright ellipses, or circles.",
            METHOD.defaults["covariance"],
            options={
                "full": "Full covariance",
                "tied": "Tied covariance",
                "diag": "Diagonal covariance",
                "spherical": "Spherical covariance",
            },
        ),
    }
)

VIEW = MethodView(
    main=("n_components", "covariance"),
    folded=("fit_seed",),
    scatter=_scatter,
    sureness_finds_borders=True,
    script=_script,
    script_is_quick=True,
)
