"""k-means on a page and in a script."""

from collections.abc import Callable

import numpy as np

from clustering.methods.kmeans import METHOD
from clustering.model import Model
from clustering_ui.figures import overlays
from clustering_ui.figures.figure import Figure
from clustering_ui.figures.scatter import Cloud
from clustering_ui.methods.view import MethodView, Step
from clustering_ui.settings.parameter import Choice
from clustering_ui.settings.shared import METRIC_TITLES
from clustering_ui.settings.table import declare


def _scatter(model: Model, cloud: Cloud) -> Figure:
    centers = model.result.centers
    borders = overlays.cells(model.data, centers) if model.space.is_euclidean else []
    return cloud.colored(model.labels).adding(cloud.centers(centers), shapes=borders)


def k_means(X: np.ndarray, centers: np.ndarray) -> np.ndarray:
    """k-means, starting from the centres that the app found."""
    from sklearn.cluster import KMeans

    return np.asarray(KMeans(len(centers), init=centers, n_init=1).fit_predict(X))


def nearest_center(
    X: np.ndarray, distance: Callable[..., np.ndarray], centers: np.ndarray
) -> np.ndarray:
    """Give each row to the nearest of the centres that the app found."""
    return np.asarray(distance(X, centers).argmin(axis=1))


def _script(model: Model) -> list[Step]:
    arguments = {"centers": model.result.centers}
    nearest = Step(nearest_center, arguments)
    # The app stops within a tolerance, so one more round of k-means may move a few rows.
    return [Step(k_means, arguments), nearest] if model.space.is_euclidean else [nearest]


declare(
    {
        "start": Choice(
            "start",
            "The best fit searches its way out of bad starts. One random start may get stuck.",
            METHOD.defaults["start"],
            options={"best": "Best fit", "random": "One random start"},
            buttons=True,
        ),
        "metric": Choice(
            "Distance for k-means",
            "Manhattan distance makes the centres medians. Cosine looks only at direction.",
            lambda settings: settings["space"],
            options={slug: METRIC_TITLES[slug] for slug in METHOD.metrics},
            allowed=lambda _: METHOD.metrics,
            hides=("space",),
        ),
    }
)

VIEW = MethodView(
    main=("k",),
    folded=("start", "fit_seed"),
    scatter=_scatter,
    script=_script,
    script_is_quick=True,
    differs_only_on_ties=True,
)
