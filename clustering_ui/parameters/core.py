"""Parameters of the data and of the methods, which all pages share."""

import re

from clustering.data.catalogue import CATALOGUE, FEWEST_ROWS, MOST_ROWS
from clustering_ui.session.data import Data
from clustering_ui.settings.drawing import Drawing
from clustering_ui.settings.kinds import Choice, Coded, Number, Parameter, Span, Switch, round_span

UPLOAD, DRAWING = "upload", "drawing"
LARGEST_SEED = 2**32 - 1
LONGEST_PROMPT = 500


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


ROWS: dict[str, Parameter] = {
    "data": Choice(
        "Data set",
        "The data that every page works on.",
        "blobs",
        per_data=False,
        options={slug: entry.title for slug, entry in CATALOGUE.items()}
        | {DRAWING: "Your drawing", UPLOAD: "Your file"},
    ),
    "points": Coded(
        "points", "A drawing.", Drawing(), per_data=False, read=Drawing.read, write=Drawing.write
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
    "n": Number(
        "n",
        "How many points to generate.",
        None,
        low=FEWEST_ROWS,
        high=MOST_ROWS,
        span=Span(FEWEST_ROWS, MOST_ROWS, logarithmic=True),
    ),
    "noise": Number(
        "noise", "The spread of the random scatter.", None, low=0, high=100, whole=False
    ),
    "seed": Number("seed", "Another seed draws another sample.", None, low=0, high=LARGEST_SEED),
    "classes": Switch(
        "True classes", "Show the groups that the data really came from.", False, per_data=False
    ),
    "step": Number("step", "The player's place in the run.", 0, low=0, high=10_000),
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
    "fit_seed": Number(
        "fit_seed", "Another seed makes other random choices.", 0, low=0, high=LARGEST_SEED
    ),
    "eps": Number(
        "eps",
        "The radius within which points are neighbours.",
        0.5,
        low=1e-100,
        high=1e101,
        whole=False,
        span=lambda data: round_span(3.4 * float(data.opening["eps"]), 100),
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
        "n_clusters", "Cut the tree into this many branches.", 3, low=1, high=500_000, span=_counts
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
}
