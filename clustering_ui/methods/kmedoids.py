"""k-medoids on a page and in a script."""

from collections.abc import Callable

import numpy as np

from clustering.model import Model
from clustering_ui.figures.figure import Figure, KeyEntry
from clustering_ui.figures.scatter import Cloud
from clustering_ui.methods.view import MethodView, Step


def _scatter(model: Model, cloud: Cloud) -> Figure:
    picture = cloud.colored(model.labels)
    # Rings leave hovering to the points, which can then give the medoids' names.
    rings = cloud.rings_at(model.data.view.xy[model.result.medoids], "Medoid", 8, width=2.5)
    return picture.adding(rings).but(key=[*picture.key, KeyEntry("◯", "", "medoid")])


def nearest_medoid(
    X: np.ndarray, distance: Callable[..., np.ndarray], medoids: np.ndarray
) -> np.ndarray:
    """Give each row to the nearest of the rows that the app chose as centres."""
    labels = distance(X, X[medoids]).argmin(axis=1)
    labels[medoids] = np.arange(len(medoids))
    return np.asarray(labels)


VIEW = MethodView(
    main=("k",),
    folded=("fit_seed",),
    scatter=_scatter,
    script=lambda model: [
        Step(nearest_medoid, {"medoids": model.result.medoids}, breaks_ties=True)
    ],
    script_is_quick=True,
    differs_only_on_ties=True,
)
