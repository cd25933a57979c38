"""Settings of the page on handwritten digits."""

from clustering_ui.settings.parameter import Choice, Number, Span
from clustering_ui.settings.settings import Settings
from clustering_ui.settings.table import declare


def _views(settings: Settings) -> list[str]:
    """The confusion matrix would give away hidden classes."""
    views = ["steps", "centres", "confusion", "map"]
    return [view for view in views if settings.shows_truth or view != "confusion"]


declare(
    {
        "digit_view": Choice(
            "View",
            "Watch one run, or look at what k-means found.",
            "steps",
            per_data=False,
            options={
                "steps": "Iterations",
                "centres": "Centres",
                "confusion": "Confusion",
                "map": "Map",
            },
            buttons=True,
            allowed=_views,
        ),
        "digit_k": Number(
            "k", "The number of centres.", 10, per_data=False, low=2, high=50, span=Span(2, 30)
        ),
        "digit_start": Choice(
            "Start",
            "The first centres: the ten rows of lab 1, or rows that the seed picks.",
            "lab",
            per_data=False,
            options={"lab": "Lab 1's start", "random": "Random rows", "spread": "k-means++"},
            buttons=True,
        ),
        "digit_fit": Choice(
            "Fit",
            "The best that a search finds, or where the run under Iterations ends.",
            "best",
            per_data=False,
            options={"best": "Best fit", "run": "The player's run"},
            buttons=True,
        ),
        "digit_row": Number(
            "first row",
            "Show ten digits from here.",
            1,
            False,
            low=1,
            high=1797,
            span=Span(1, 1788),
        ),
        "digit_true": Number(
            "true digit", "The matrix's row.", None, per_data=False, low=0, high=9, span=Span(0, 9)
        ),
        "digit_named": Number(
            "named", "The matrix's column.", None, per_data=False, low=0, high=9, span=Span(0, 9)
        ),
        "digit_map": Choice(
            "Map",
            "PCA keeps the widest directions. t-SNE keeps neighbours, and takes a while at first.",
            "pca",
            per_data=False,
            options={"pca": "PCA", "tsne": "t-SNE"},
            buttons=True,
        ),
    }
)
