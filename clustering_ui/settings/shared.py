"""Settings that several pages share: the data, their preparation, and a teacher's additions."""

import re

from clustering.data.catalogue import CATALOGUE, FEWEST_ROWS, MOST_ROWS
from clustering.methods.registry import METHODS
from clustering_ui.session.data import Data
from clustering_ui.settings.parameter import Choice, Coded, Number, Span, Switch, round_span
from clustering_ui.settings.settings import DRAWING, UPLOAD, Settings
from clustering_ui.settings.table import declare
from clustering_ui.sources.drawing import Drawing

LARGEST_SEED = 2**32 - 1
LONGEST_PROMPT = 500
# A player shows its last step for any number past it.
LAST_STEP = 10_000
METHOD_NAMES = {slug: method.name for slug, method in METHODS.items()}


def _sources(settings: Settings) -> list[str]:
    """A drawing or a file is on offer once there is one, or a link asks for one."""
    present = {DRAWING: settings["points"].packed, UPLOAD: settings.upload}
    wanted = settings.chosen.get("data")
    return [*CATALOGUE, *(slug for slug in present if present[slug] or slug == wanted)]


def _read_slugs(text: str) -> frozenset[str]:
    if not re.fullmatch(r"[a-z0-9_.]{0,1000}", text):
        raise ValueError("the names of controls, joined by dots")
    return frozenset(filter(None, text.split(".")))


def _read_prompt(text: str) -> str:
    if len(text) > LONGEST_PROMPT:
        raise ValueError(f"at most {LONGEST_PROMPT} characters long")
    return text


def _counts(data: Data) -> Span:
    return Span(1, min(12, data.n_rows))


def _linkages(settings: Settings) -> list[str]:
    return ["ward", "complete", "average", "single", "centroid"]


declare(
    {
        "data": Choice(
            "Data set",
            "The data that every page works on.",
            lambda settings: settings.default_data,
            per_data=False,
            options={slug: entry.title for slug, entry in CATALOGUE.items()}
            | {DRAWING: "Your drawing", UPLOAD: "Your file"},
            allowed=_sources,
        ),
        "n": Number(
            "n",
            "How many points to generate.",
            lambda settings: getattr(settings.recipe, "n", None),
            low=FEWEST_ROWS,
            high=MOST_ROWS,
            span=Span(FEWEST_ROWS, MOST_ROWS, logarithmic=True),
        ),
        "noise": Number(
            "noise",
            "The spread of the random scatter.",
            lambda settings: getattr(settings.recipe, "noise", None),
            low=0,
            high=100,
            whole=False,
        ),
        "seed": Number(
            "seed",
            "Another seed draws another sample.",
            lambda settings: getattr(settings.recipe, "seed", None),
            low=0,
            high=LARGEST_SEED,
        ),
        "points": Coded(
            "points",
            "A drawing.",
            Drawing(),
            per_data=False,
            read=Drawing.read,
            write=Drawing.write,
        ),
        "scaling": Choice(
            "Scaling",
            "Unscaled, the feature with the largest numbers decides the clusters. Automatic "
            "standardises features that are in different units. Robust resists outliers, and "
            "logarithms suit long tails such as incomes.",
            "auto",
            options={
                "auto": "Automatic",
                "none": "None",
                "standard": "Standardise",
                "minmax": "Min–max",
                "robust": "Robust",
                "log": "Log, then standardise",
            },
            changes_units=True,
        ),
        "missing": Choice(
            "Missing values",
            "Automatic drops incomplete rows if they are at most 5% of the table, and otherwise "
            "fills each gap with its column's median or commonest category.",
            "auto",
            options={"auto": "Automatic", "drop": "Drop those rows", "impute": "Fill them in"},
            changes_units=True,
        ),
        "hide": Coded(
            "hide",
            "Controls to take off the page, as slugs joined by dots.",
            frozenset(),
            per_data=False,
            read=_read_slugs,
            write=lambda slugs: ".".join(sorted(slugs)),
        ),
        "prompt": Coded(
            "Prompt", "A task, shown above the page as plain text.", "", False, read=_read_prompt
        ),
        "classes": Switch(
            "True classes", "Show the groups that the data really came from.", False, per_data=False
        ),
        "step": Number("step", "The player's place in the run.", 0, low=0, high=LAST_STEP),
        "point": Number(
            "Ask why about point",
            "Click a point, or type its row number. 0 asks about none.",
            0,
            low=0,
            high=500_000,
        ),
        "method": Choice(
            "Method", "How the rows are clustered.", "kmeans", per_data=False, options=METHOD_NAMES
        ),
        "fit_seed": Number(
            "fit_seed", "Another seed makes other random choices.", 0, low=0, high=LARGEST_SEED
        ),
        "k": Number("k", "The number of centres.", 3, low=1, high=500_000, span=_counts),
        "start": Choice(
            "start",
            "The best fit searches its way out of bad starts. One random start may get stuck.",
            "best",
            options={"best": "Best fit", "random": "One random start"},
            buttons=True,
        ),
        "metric": Choice(
            "metric",
            "Manhattan distance makes the centres medians. Cosine looks only at direction.",
            "euclidean",
            options={"euclidean": "Euclidean", "manhattan": "Manhattan", "cosine": "Cosine"},
        ),
        "eps": Number(
            "eps",
            "The radius within which points are neighbours.",
            0.5,
            low=1e-100,
            high=1e101,
            whole=False,
            span=lambda data: round_span(3.4 * float(data.opening["eps"]), 100),
            in_units=True,
        ),
        "min_samples": Number(
            "min_samples",
            "How many points within eps, itself included, make a point a core point.",
            5,
            low=1,
            high=1000,
            span=lambda data: Span(1, min(50, data.n_rows)),
        ),
        "min_cluster_size": Number(
            "min_cluster_size",
            "The fewest points that HDBSCAN will call a cluster.",
            15,
            low=2,
            high=1000,
            span=lambda data: Span(2, max(3, min(100, data.n_rows))),
        ),
        "n_clusters": Number(
            "n_clusters",
            "Cut the tree into this many branches.",
            3,
            low=1,
            high=500_000,
            span=_counts,
            resets=("cut", "height"),
            hides=("cut",),
        ),
        "linkage": Choice(
            "linkage",
            "How the distance between two clusters is measured.",
            "ward",
            options={
                "ward": "Ward linkage",
                "complete": "Complete linkage",
                "average": "Average linkage",
                "single": "Single linkage",
                "centroid": "Centroid linkage",
            },
            resets=("height",),
            allowed=_linkages,
        ),
        "distance": Choice(
            "distance",
            "How the distance between two points is measured.",
            "euclidean",
            options={
                name: f"{name.capitalize()} distance"
                for name in ("euclidean", "manhattan", "chebyshev", "cosine", "correlation")
            },
        ),
        "n_components": Number(
            "n_components",
            "The number of Gaussians.",
            3,
            low=1,
            high=30,
            span=lambda data: Span(1, min(10, data.n_rows)),
        ),
        "covariance": Choice(
            "covariance",
            "The shapes allowed: any ellipse, one shared ellipse, upright ellipses, or circles.",
            "full",
            options={
                "full": "Full covariance",
                "tied": "Tied covariance",
                "diag": "Diagonal covariance",
                "spherical": "Spherical covariance",
            },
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
            "The price of one more cluster, in median squared distances. "
            "Higher gives fewer clusters.",
            10,
            low=0.01,
            high=1000,
            whole=False,
            span=Span(0.5, 40, 0.5),
        ),
        "damping": Number(
            "damping",
            "How much of each message is kept from the round before. "
            "Too little and they oscillate.",
            0.9,
            low=0.5,
            high=0.95,
            whole=False,
            span=Span(0.5, 0.95, 0.05),
        ),
    }
)
