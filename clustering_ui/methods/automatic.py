"""The automatic search on a page and in a script."""

import numpy as np

from clustering.methods.automatic import METHOD, MOST_GROUPS
from clustering.model import Model
from clustering_ui.methods.view import MethodView, Step
from clustering_ui.settings.parameter import Number, Span
from clustering_ui.settings.table import declare


def nearest_center(
    X: np.ndarray, columns: np.ndarray, centers: np.ndarray, axes: np.ndarray | None
) -> np.ndarray:
    """Each row joins the nearest of the centres that the app's search found."""
    from sklearn.metrics import pairwise_distances_argmin

    points = X[:, columns] if axes is None else X[:, columns] @ axes
    return np.asarray(pairwise_distances_argmin(points, centers))


def nearest_example(
    X: np.ndarray,
    columns: np.ndarray,
    examples: np.ndarray,
    clusters: np.ndarray,
    axes: np.ndarray | None,
) -> np.ndarray:
    """Each row joins the nearest of the rows that the app's search labelled."""
    from sklearn.metrics import pairwise_distances_argmin

    points = X[:, columns] if axes is None else X[:, columns] @ axes
    return np.asarray(clusters[pairwise_distances_argmin(points, points[examples])])


def _script(model: Model) -> list[Step]:
    """No library has the search, so a script starts from what it found."""
    found = model.result.found
    sample, (places, clusters) = found.search.sample, found.landmarks
    view = sample.view
    shared = {"columns": view.columns, "axes": view.axes}
    if len(places) == len(sample):
        return [Step(nearest_example, shared | {"examples": sample.rows, "clusters": clusters})]
    offset = view.offset if view.axes is None else view.offset @ view.axes
    return [Step(nearest_center, shared | {"centers": places * view.unit + offset})]


declare(
    {
        "n_groups": Number(
            "Clusters",
            "The number of clusters. With 0, the search finds it.",
            METHOD.defaults["n_groups"],
            low=0,
            high=MOST_GROUPS,
            span=lambda data: Span(0, min(12, data.n_rows)),
            zero="as found",
        ),
    }
)

VIEW = MethodView(main=("n_groups",), folded=("fit_seed",), script=_script, script_is_quick=True)
