"""Settings of the Compare page."""

from dataclasses import replace

from clustering.data.catalogue import CATALOGUE, Recipe
from clustering_ui.settings.parameter import Choice, Switch
from clustering_ui.settings.settings import Settings
from clustering_ui.settings.shared import METHOD_NAMES
from clustering_ui.settings.table import RUN_LETTERS, declare, parameter

OPENING_METHODS = ("kmeans", "dbscan", "hierarchical", "mixture", "hdbscan", "spectral")
TOY_SHAPES = {
    slug: entry.title
    for slug, entry in CATALOGUE.items()
    if isinstance(entry.source, Recipe) and slug != "mixture-1d"
}


def letters_in_use(settings: Settings) -> list[str]:
    return list(RUN_LETTERS[: int(settings["runs"])])


declare(
    {
        "compare_view": Choice(
            "View",
            "A few runs on your choice of data, or every method on every toy shape.",
            "runs",
            per_data=False,
            options={"runs": "Side by side", "gallery": "Gallery"},
            buttons=True,
        ),
        "runs": Choice(
            "Number of runs",
            "How many runs stand side by side.",
            "2",
            per_data=False,
            options={str(n): f"{n} runs" for n in range(2, len(RUN_LETTERS) + 1)},
        ),
        "baseline": Choice(
            "Baseline",
            "The run whose colours the others take, and against which they are checked.",
            "a",
            per_data=False,
            options={letter: f"Against run {letter.upper()}" for letter in RUN_LETTERS},
            allowed=letters_in_use,
        ),
        "differences": Switch(
            "Ring disagreements",
            "Ring the points that a run places differently from the baseline.",
            True,
            per_data=False,
        ),
        "gallery_shape": Choice(
            "Shape", "A column of the gallery.", "moons", per_data=False, options=TOY_SHAPES
        ),
        "gallery_method": Choice(
            "Method", "A row of the gallery.", "spectral", per_data=False, options=METHOD_NAMES
        ),
    }
)
declare(
    {
        f"{letter}_method": replace(parameter("method"), default=method)
        for letter, method in zip(RUN_LETTERS, OPENING_METHODS, strict=True)
    }
)
