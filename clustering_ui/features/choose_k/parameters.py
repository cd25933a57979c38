"""Settings of the Choose k page."""

from clustering.evaluation import partitions
from clustering.evaluation.sweep import SWEPT_METHODS
from clustering_ui.settings.parameter import Choice, Number, Span
from clustering_ui.settings.shared import METHOD_NAMES
from clustering_ui.settings.table import declare

DEFAULT_K_MAX, DEFAULT_REFERENCES = 10, 20


declare(
    {
        "sweep": Choice(
            "Method",
            "The method that is run for each k.",
            "kmeans",
            per_data=False,
            options={slug: METHOD_NAMES[slug] for slug in SWEPT_METHODS},
            buttons=True,
        ),
        "k_max": Number(
            "k_max",
            "The largest number of clusters to try.",
            DEFAULT_K_MAX,
            low=2,
            high=partitions.K_LIMIT,
            span=Span(2, 20),
        ),
        "k_detail": Choice(
            "A closer look",
            "The evidence behind the curves.",
            "silhouettes",
            per_data=False,
            options={
                "silhouettes": "Silhouette plots",
                "gap": "The gap explained",
                "stability": "Stability by cluster",
                "costs": "Costs and caveats",
            },
            buttons=True,
        ),
        "k_from": Number(
            "k_from", "The first k with a silhouette plot.", 2, low=2, high=partitions.K_LIMIT
        ),
        "gap_reference": Choice(
            "References",
            "Where the uniform samples lie: in the data's bounding box, "
            "or in one turned to fit them.",
            "box",
            per_data=False,
            options={"box": "Bounding box", "pca": "PCA-aligned box"},
            buttons=True,
        ),
        "n_references": Number(
            "n_references",
            "How many uniform samples the data are compared with.",
            DEFAULT_REFERENCES,
            per_data=False,
            low=2,
            high=100,
            span=Span(5, 100, 5),
        ),
    }
)
