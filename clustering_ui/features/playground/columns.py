"""What each column of the Playground holds."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from clustering.prepared_data import Data
from clustering.run import Run
from clustering_ui.figures.figure import Figure
from clustering_ui.methods import views
from clustering_ui.widgets.panel import job


class Column(NamedTuple):
    """The slugs of its controls, and the figure beneath its scatter."""

    controls: tuple[str, ...]
    detail: Callable[[Data, Run], Figure | None]


def _bic_curve(data: Data, run: Run) -> Figure | None:
    curves = job(views.information_criteria, data, views.criteria_run(data, run), slow=True)
    return views.criteria_view(curves, run["n_components"])


COLUMNS = {
    "kmeans": Column(("k", "start"), partial(job, views.silhouette_view)),
    "dbscan": Column(("eps", "min_samples"), partial(job, views.k_distance_view, slow=True)),
    "hierarchical": Column(("n_clusters", "linkage"), partial(job, views.dendrogram_view)),
    "mixture": Column(("n_components", "covariance"), _bic_curve),
}
