"""Settings of the page on hierarchies."""

from clustering_ui.settings.parameter import Choice, Number
from clustering_ui.settings.table import declare

declare(
    {
        "cut": Choice(
            "Cut",
            "Cut the tree into a number of clusters, or at a height.",
            "count",
            options={"count": "Cut by count", "height": "Cut by height"},
            buttons=True,
            resets=("height",),
        ),
        "height": Number(
            "height",
            "Keep every merge at or below this height.",
            None,
            low=0,
            high=1e110,
            whole=False,
            in_units=True,
        ),
    }
)
