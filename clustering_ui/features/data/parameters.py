"""How the data page shows the data. Columns go by number, since their names stay out of links."""

from clustering.data.tables.limits import MAX_COLUMNS
from clustering_ui.settings.parameter import Choice, Number
from clustering_ui.settings.table import declare

declare(
    {
        "projection": Choice(
            "View",
            "PCA is the flat view that keeps the most variance. t-SNE keeps neighbours together.",
            "pca",
            options={"pair": "Two features", "pca": "PCA", "tsne": "t-SNE"},
            buttons=True,
        ),
        "across": Number("Across", "The feature on the x axis.", 1, low=1, high=MAX_COLUMNS),
        "up": Number("Up", "The feature on the y axis.", 2, low=1, high=MAX_COLUMNS),
    }
)
