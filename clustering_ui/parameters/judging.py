"""Parameters of the pages that choose k and compare runs, and of the methods that they add."""

from clustering.data.catalogue import CATALOGUE, Recipe
from clustering.evaluation import partitions
from clustering.methods.registry import METHODS
from clustering_ui.settings.kinds import Choice, Number, Parameter, Span, Switch

RUN_LETTERS = "abcdef"
DEFAULT_K_MAX, DEFAULT_REFERENCES = 10, 20
METHOD_NAMES = {slug: method.name for slug, method in METHODS.items()}
TOY_SHAPES = {
    slug: entry.title
    for slug, entry in CATALOGUE.items()
    if isinstance(entry.source, Recipe) and slug != "mixture-1d"
}

ROWS: dict[str, Parameter] = {
    "method": Choice(
        "Method", "How the rows are clustered.", "kmeans", per_data=False, options=METHOD_NAMES
    ),
    "n_neighbors": Number(
        "n_neighbors",
        "How many nearest points, itself included, each point is joined to.",
        10,
        low=2,
        high=200,
        span=Span(2, 50),
    ),
    "exemplar_cost": Number(
        "exemplar_cost",
        "The price of one more cluster, in median squared distances. Higher gives fewer clusters.",
        10,
        low=0.01,
        high=1000,
        whole=False,
        span=Span(0.5, 40, 0.5),
    ),
    "damping": Number(
        "damping",
        "How much of each message is kept from the round before. Too little and they oscillate.",
        0.9,
        low=0.5,
        high=0.95,
        whole=False,
        span=Span(0.5, 0.95, 0.05),
    ),
    "sweep": Choice(
        "Method",
        "The method that is run for each k.",
        "kmeans",
        per_data=False,
        options={slug: METHOD_NAMES[slug] for slug in partitions.METHODS},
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
        "Where the uniform samples lie: in the data's bounding box, or in one turned to fit them.",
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
