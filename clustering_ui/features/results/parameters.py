"""Parameters of the results page. Cluster names are the user's own text, so they have no row."""

from clustering_ui.settings.parameter import Number
from clustering_ui.settings.table import declare

declare(
    {
        # By rank, since a column's name is the user's own text and stays out of links.
        "distribution": Number(
            "Feature",
            "The features in which the clusters differ most come first.",
            1,
            low=1,
            high=100_000,
        ),
    }
)
