"""Settings of the Find the clusters page."""

from clustering_ui.settings.parameter import Number
from clustering_ui.settings.table import declare

MOST_BORDERS = 30

declare(
    {
        "border": Number(
            "Border",
            "Which two neighbouring clusters to look between. The least clear pair comes first.",
            1,
            low=1,
            high=MOST_BORDERS,
        ),
    }
)
