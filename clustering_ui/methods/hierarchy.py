"""Hierarchical clustering on a page and in a script."""

from collections.abc import Callable

import numpy as np

from clustering.distance.metrics import EUCLIDEAN, GIVEN
from clustering.methods.hierarchy import EUCLIDEAN_LINKAGES, LINKAGES, METHOD
from clustering.model import Model
from clustering_ui.methods.view import TIES_MAY_DIFFER, MethodView, Step
from clustering_ui.settings.parameter import Choice, Number
from clustering_ui.settings.settings import Settings
from clustering_ui.settings.shared import METRIC_TITLES, cluster_counts
from clustering_ui.settings.table import declare


def cut_tree(
    X: np.ndarray, distance: Callable[..., np.ndarray], linkage: str, n_clusters: int
) -> np.ndarray:
    """Undo the last merges. Unlike a cut by height, that leaves n_clusters even among ties."""
    from scipy.cluster import hierarchy

    pairs = np.concatenate([distance(X[[i]], X[i + 1 :])[0] for i in range(len(X) - 1)])
    merges = hierarchy.linkage(pairs, linkage)[: len(X) - n_clusters, :2].astype(int)
    labels = np.arange(len(X) + len(merges))
    for node in reversed(range(len(X), len(labels))):
        labels[merges[node - len(X)]] = labels[node]
    return labels[: len(X)]


def _script(model: Model) -> list[Step]:
    arguments = {slug: model.run[slug] for slug in ("linkage", "n_clusters")}
    return [Step(cut_tree, arguments, breaks_ties=True)]


def _linkages(settings: Settings) -> list[str]:
    """On a page the distance wins a clash, so that no control shows what is not in force."""
    if settings["distance"] in (EUCLIDEAN.name, GIVEN.name):
        return list(LINKAGES)
    return [linkage for linkage in LINKAGES if linkage not in EUCLIDEAN_LINKAGES]


declare(
    {
        "n_clusters": Number(
            "n_clusters",
            "Cut the tree into this many branches.",
            METHOD.defaults["n_clusters"],
            low=1,
            high=500_000,
            span=cluster_counts,
            resets=("cut", "height"),
            hides=("cut",),
        ),
        "linkage": Choice(
            "linkage",
            "How the distance between two clusters is measured.",
            METHOD.defaults["linkage"],
            options={
                "ward": "Ward linkage",
                "complete": "Complete linkage",
                "average": "Average linkage",
                "single": "Single linkage",
                "centroid": "Centroid linkage",
            },
            resets=("height",),
            allowed=_linkages,
            hides=("space",),
        ),
        "distance": Choice(
            "Distance for the tree",
            "How the distance between two points is measured.",
            lambda settings: settings["space"],
            options=METRIC_TITLES,
            allowed=lambda settings: settings.options("space"),
            resets=("height",),
            hides=("space",),
        ),
    }
)

VIEW = MethodView(
    main=("n_clusters", "linkage"),
    script=_script,
    differs_only_on_ties=True,
    large_script_warning=lambda n_rows: (
        f"{TIES_MAY_DIFFER} SciPy's tree needs about {8 * n_rows**2 / 1e9:.1f} GB of memory."
    ),
)
