"""Affinity propagation on a page and in a script."""

from collections.abc import Callable

import numpy as np

from clustering.methods.affinity import METHOD
from clustering_ui.methods.view import MethodView, Step
from clustering_ui.settings.parameter import Number, Span
from clustering_ui.settings.table import declare


def affinity(
    X: np.ndarray, distance: Callable[..., np.ndarray], exemplar_cost: float, damping: float
) -> np.ndarray:
    """Elect exemplars. Copies of a row stand as one point that counts for all of them."""
    from sklearn.cluster import affinity_propagation

    comparable = np.nan_to_num(X, nan=1e300)
    _, first, places = np.unique(comparable, axis=0, return_index=True, return_inverse=True)
    squares = np.triu(distance(X[first], X[first]), 1) ** 2
    if not squares.any():
        return np.zeros(len(X), int)
    _, labels = affinity_propagation(
        -(squares + squares.T) / np.median(squares[squares > 0]) * np.bincount(places)[:, None],
        preference=-exemplar_cost,
        damping=damping,
        max_iter=500,
        convergence_iter=40,
        random_state=0,
    )
    return np.asarray(labels[places])


declare(
    {
        "exemplar_cost": Number(
            "exemplar_cost",
            "The price of one more cluster, in median squared distances. "
            "Higher gives fewer clusters.",
            METHOD.defaults["exemplar_cost"],
            low=0.01,
            high=1000,
            whole=False,
            span=Span(0.5, 40, 0.5),
        ),
        "damping": Number(
            "damping",
            "How much of each message is kept from the round before. "
            "Too little and they oscillate.",
            METHOD.defaults["damping"],
            low=0.5,
            high=0.95,
            whole=False,
            span=Span(0.5, 0.95, 0.05),
        ),
    }
)

VIEW = MethodView(
    main=("exemplar_cost", "damping"), script=lambda model: [Step(affinity, model.run.fit_settings)]
)
