"""DBSCAN on a page and in a script."""

from collections.abc import Callable

import numpy as np

from clustering.methods.dbscan import METHOD
from clustering.model import Model
from clustering_ui.figures import overlays
from clustering_ui.figures.figure import Figure, KeyEntry
from clustering_ui.figures.scatter import Cloud, bounds
from clustering_ui.methods.view import MethodView, Step
from clustering_ui.settings.parameter import Number, Span, round_span
from clustering_ui.settings.table import declare
from clustering_ui.text import number


def _scatter(model: Model, cloud: Cloud) -> Figure:
    picture = cloud.colored(model.labels, pale=~model.result.core, words=("core", "border"))
    ruler = overlays.reach(model.data, model.space, _middle_row(model), model.run["eps"], width=1.5)
    if not ruler:
        return picture
    unit = model.space.metric.unit
    name = f"eps, {number(model.run['eps'])} {unit}" if unit else "eps"
    return picture.adding(shapes=ruler).but(key=[*picture.key, KeyEntry("◯", "", name)])


def _middle_row(model: Model) -> int:
    """A row near the middle of the picture."""
    (low, high), every = bounds(model.data), max(1, model.data.n_rows // 500)
    offsets = (model.data.view.xy[::every] - (low + high) / 2) / (high - low)
    return every * int(np.argmin((offsets**2).sum(axis=1)))


def dbscan(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """The slack keeps a point exactly eps away a neighbour, whatever the rounding."""
    from sklearn.cluster import DBSCAN

    model = DBSCAN(eps * (1 + 1e-9), min_samples=min_samples, algorithm="kd_tree")
    return np.asarray(model.fit_predict(X))


def dbscan_by_distance(
    X: np.ndarray, distance: Callable[..., np.ndarray], eps: float, min_samples: int
) -> np.ndarray:
    """DBSCAN on the graph that joins rows within eps. The slack allows for rounding."""
    from scipy.sparse import csr_matrix, vstack
    from sklearn.cluster import DBSCAN

    blocks = np.array_split(X, 1 + len(X) ** 2 // 10**7)
    graph = vstack([csr_matrix(distance(rows, X) <= eps * (1 + 1e-9)) for rows in blocks])
    model = DBSCAN(1, min_samples=min_samples, metric="precomputed")
    return np.asarray(model.fit_predict(graph.astype(float)))


def _script(model: Model) -> list[Step]:
    step = dbscan if model.space.is_euclidean else dbscan_by_distance
    return [Step(step, model.run.fit_settings)]


declare(
    {
        "eps": Number(
            "eps",
            "The radius within which points are neighbours. On the globe it is in kilometres.",
            METHOD.defaults["eps"],
            low=1e-100,
            high=1e101,
            whole=False,
            span=lambda data: round_span(3.4 * float(data.opening["eps"]), 100),
            in_units=True,
        ),
        "min_samples": Number(
            "min_samples",
            "How many points within eps, itself included, make a point a core point.",
            METHOD.defaults["min_samples"],
            low=1,
            high=1000,
            span=lambda data: Span(1, min(50, data.n_rows)),
        ),
    }
)

VIEW = MethodView(
    main=("eps", "min_samples"),
    scatter=_scatter,
    script=_script,
    large_script_warning=lambda _: (
        "scikit-learn holds every row's neighbours, so a wide eps takes much memory."
    ),
)
