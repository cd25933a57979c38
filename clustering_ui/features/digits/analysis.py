"""k-means on handwritten digits: its iterations, its centres, its mistakes and a map."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

import clustering
from clustering.arrays import Floats, Integers
from clustering.evaluation.matching import match_numbers, renumber
from clustering.evaluation.naming import Naming, name_by_majority
from clustering.methods.kmeans import KMeans, LloydHistory, LloydStep
from clustering.prepared_data import Data
from clustering_ui.features.digits import figures
from clustering_ui.figures import theme
from clustering_ui.figures.curves import line, ring, titled
from clustering_ui.figures.figure import Figure
from clustering_ui.figures.projections import map_axes
from clustering_ui.figures.scatter import Cloud, key_entry
from clustering_ui.figures.story import Frame, Story
from clustering_ui.methods.fits import agreement_with_truth
from clustering_ui.runtime.cache import cached
from clustering_ui.settings.settings import Settings
from clustering_ui.sources.data import built_in, tsne_of
from clustering_ui.text import count, number

# The rows, from 0, that the first lab starts from.
LAB_ROWS = (470, 285, 499, 825, 576, 931, 1754, 1316, 207, 695)
PSEUDOCODE = (
    "Take k digits as the centres, and give each digit to its nearest",
    "Average each cluster's digits, then give each digit to its nearest again",
    "Stop when no digit changes cluster",
)
START, UPDATE, STOP = range(3)
N_PAIRS, CELL_COLUMNS, CROWDED_CELL_COLUMNS, CELL_LINES = 10, 10, 18, 6


class DigitRun(NamedTuple):
    """`start` is "lab", "random" or "spread" (k-means++) for one run, or "best" for a search."""

    k: int
    start: str
    seed: int

    @classmethod
    def in_player(cls, settings: Settings) -> "DigitRun":
        return cls(settings["digit_k"], settings["digit_start"], settings["fit_seed"])

    @classmethod
    def on_show(cls, settings: Settings) -> "DigitRun":
        """The run of the views other than the player."""
        run = cls.in_player(settings)
        return run._replace(start="best") if settings["digit_fit"] == "best" else run


@dataclass(frozen=True, eq=False)
class Clusters:
    """In the order in which pages number them."""

    centers: Floats
    labels: Integers
    inertia: float
    naming: Naming


def digit_data() -> Data:
    return built_in("digits", None, None, None)


def ten_rows(data: Data, first: int) -> Integers:
    """The rows on show from row `first`, counted from 1."""
    return np.arange(N_PAIRS) + min(first - 1, data.n_rows - N_PAIRS)


def true_digits(data: Data) -> Integers:
    assert data.classes is not None
    return data.classes[0]


def history_of(data: Data, fit: DigitRun) -> LloydHistory:
    init: str | Floats = "random" if fit.start == "random" else "k-means++"
    if fit.start == "lab":
        others = np.setdiff1d(np.arange(data.n_rows), LAB_ROWS)
        rows = np.append(LAB_ROWS, np.random.default_rng(fit.seed).permutation(others))
        init = data.values[rows[: fit.k]]
    return clustering.kmeans_steps(data.values, fit.k, init=init, tol=0, seed=fit.seed)


def _clusters(data: Data, found: KMeans | LloydStep, numbers: Integers) -> Clusters:
    labels = renumber(found.labels, numbers)
    naming = name_by_majority(true_digits(data), labels, len(numbers))
    return Clusters(found.centers[np.argsort(numbers)], labels, found.inertia, naming)


@cached
def steps_of(data: Data, fit: DigitRun) -> list[Clusters]:
    """The clusters at the start of a plain run, and after each of its iterations."""
    history = history_of(data, fit)
    steps = [history.step(i) for i in range(len(history.trail))]
    numbers = data.reference.numbers_for(steps[-1].labels, fit.k)
    return [_clusters(data, step, numbers) for step in steps]


@cached
def clusters_of(data: Data, fit: DigitRun) -> Clusters:
    if fit.start != "best":
        return steps_of(data, fit)[-1]
    best = clustering.kmeans(data.values, fit.k, seed=fit.seed)
    return _clusters(data, best, data.reference.numbers_for(best.labels, len(best.centers)))


def _scores(data: Data, clusters: Clusters) -> str:
    ari = agreement_with_truth(data, clusters.labels)
    return f"Purity {clusters.naming.purity:.1%}, ARI {ari:.2f}."


def _center_plot(data: Data, clusters: Clusters, with_truth: bool) -> Figure:
    names = clusters.naming.names if with_truth else None
    caption = f"{count(len(clusters.centers), 'centre')}, each drawn as 8 × 8 pixels."
    if with_truth:
        caption = f"Each is named after its cluster's commonest digit. {_scores(data, clusters)}"
    return figures.center_mosaic(clusters.centers, names).but(title="Centres", caption=caption)


@cached
def story(data: Data, fit: DigitRun, with_truth: bool) -> Story:
    steps = steps_of(data, fit)
    inertias = [step.inertia for step in steps]
    whole = line(np.arange(len(steps)), inertias, "Inertia", dots=True, color=theme.GREY)
    layout = titled("iteration", "inertia") | {"margin": {"l": 54}}
    fall = f"It falls from {number(inertias[0])} to {number(inertias[-1])}, and never rises."
    frames = []
    for i, step in enumerate(steps):
        inertia, moved = number(step.inertia), int((step.labels != steps[i - 1].labels).sum())
        if i == 0:
            start = f"The start is {count(fit.k, 'digit')}, one for each centre."
            sentence, code_line = f"{start} Inertia is {inertia}.", START
        elif moved:
            change = f"Iteration {i}: {count(moved, 'digit')} changed cluster."
            sentence, code_line = f"{change} Inertia is {inertia}.", UPDATE
        else:
            change = f"Iteration {i}: no digit changed cluster."
            sentence, code_line = f"{change} Inertia rests at {inertia}.", STOP
        curve = Figure([whole, ring(i, step.inertia, "Now")], layout, "Inertia", fall)
        frames.append(Frame([_center_plot(data, step, with_truth), curve], sentence, code_line))
    return Story(PSEUDOCODE, frames)


@cached
def centers_view(data: Data, fit: DigitRun, with_truth: bool) -> Figure:
    clusters = clusters_of(data, fit)
    picture = _center_plot(data, clusters, with_truth)
    return picture.but(caption=f"{picture.caption} Inertia is {number(clusters.inertia)}.")


@cached
def pairs_view(data: Data, fit: DigitRun, with_truth: bool, first: int) -> Figure:
    """Ten digits from row `first` (counted from 1), each above its centre."""
    clusters, truth = clusters_of(data, fit), true_digits(data)
    rows = ten_rows(data, first)
    own, names = clusters.labels[rows], clusters.naming.names if with_truth else None
    above = [f"row {row + 1}" for row in rows]
    below = [figures.center_label(cluster, names) for cluster in own]
    caption = f"These digits fall in {count(len(set(own.tolist())), 'cluster')}."
    if with_truth:
        wrong = (clusters.naming.guesses != truth)[rows].tolist()
        above = [f"row {row + 1}: <b>{truth[row]}</b>" for row in rows]
        below = [f"{label} ✗" if bad else label for label, bad in zip(below, wrong, strict=True)]
        caption = f"The name is right for {N_PAIRS - sum(wrong)} of {N_PAIRS}; ✗ marks a wrong one."
    digits, centers = data.values[rows], clusters.centers[own]
    # Two blocks of five, each a line of digits over a line of centres, fit a narrow screen.
    order = np.arange(2 * N_PAIRS).reshape(2, 2, -1).swapaxes(0, 1).ravel()
    labels = [[*above, *below][i] for i in order]
    picture = figures.mosaic(np.vstack([digits, centers])[order], labels, N_PAIRS // 2)
    return picture.but(title="Digits above their centres", caption=caption)


@cached
def worst_cell(data: Data, fit: DigitRun) -> tuple[int, int]:
    """The commonest mistake, as the true digit and the name that it got."""
    confusion = clusters_of(data, fit).naming.confusion
    truth, guess = divmod(int((confusion - np.diag(np.diag(confusion))).argmax()), len(confusion))
    return truth, guess


@cached
def confusion_view(data: Data, fit: DigitRun, truth: int, guess: int) -> tuple[Figure, Figure]:
    """The matrix, and the digits in one of its cells."""
    clusters = clusters_of(data, fit)
    naming = clusters.naming
    unnamed = np.setdiff1d(np.arange(len(naming.confusion)), naming.names).tolist()
    matrix = figures.confusion_plot(naming.confusion, truth, guess).but(
        title="Confusion matrix",
        caption=_scores(data, clusters) + " Purity rises with k; ARI is corrected for chance.",
        notes=(f"No cluster is named {', '.join(map(str, unnamed))}.",) if unnamed else (),
    )
    rows = np.flatnonzero((true_digits(data) == truth) & (naming.guesses == guess))
    caption, labels = f"{count(len(rows), 'digit')} in this cell.", [str(row + 1) for row in rows]
    n_columns = CELL_COLUMNS
    if len(rows) > CELL_COLUMNS * CELL_LINES:
        n_columns, labels = CROWDED_CELL_COLUMNS, [""] * len(rows)
    elif len(rows):
        caption += " Each stands under its row number."
    picture = figures.mosaic(data.values[rows], labels, n_columns, CELL_LINES)
    return matrix, picture.but(title=f"True {truth}, named {guess}", caption=caption)


@cached
def tsne_places(data: Data) -> Floats:
    """There are few enough digits for t-SNE to place them all."""
    return tsne_of(data)[1]


@cached
def _cloud(data: Data, kind: str) -> tuple[Cloud, dict[str, Any]]:
    """The points of a map, and its layout with the pictures that hovering shows."""
    cloud = Cloud.of(data, xy=tsne_places(data) if kind == "tsne" else None)
    layout = cloud.figure([]).layout | {"uirevision": kind}
    if kind == "tsne":
        for axis, title in (("xaxis", "t-SNE 1"), ("yaxis", "t-SNE 2")):
            layout[axis] = map_axes()[axis] | {"title": {"text": title}}
    ink = np.rint(data.values * (255 / figures.FULL_INK)).astype(np.uint8)
    return cloud, layout | {"meta": {"thumbnails": ink}}


def _signs(cloud: Cloud, groups: Integers, words: list[str]) -> list[dict[str, Any]]:
    """A label amid each group's points."""
    look = {"showarrow": False, "bgcolor": "rgba(255,255,255,0.8)", "font": {"color": "#000"}}
    return [
        look | {"x": np.median(cloud.x[own]), "y": np.median(cloud.y[own]), "text": word}
        for group, word in enumerate(words)
        if (own := groups == group).any()
    ]


@cached
def map_view(data: Data, kind: str, fit: DigitRun, with_truth: bool) -> Figure:
    (cloud, layout), clusters = _cloud(data, kind), clusters_of(data, fit)
    names, k = clusters.naming.names if with_truth else None, len(clusters.centers)
    signs = _signs(cloud, clusters.labels, [figures.center_label(c, names) for c in range(k)])
    caption = f"{count(k, 'cluster')}, found in all 64 pixels."
    if with_truth:
        caption += f" {_scores(data, clusters)}"
    picture = cloud.colored(clusters.labels)
    return picture.but(layout=layout | {"annotations": signs}, title="Clusters", caption=caption)


@cached
def truth_map(data: Data, kind: str) -> Figure:
    (cloud, layout), truth = _cloud(data, kind), true_digits(data)
    digits = range(int(truth.max()) + 1)
    numbers = match_numbers(
        truth, clusters_of(data, DigitRun(len(digits), "best", 0)).labels
    ).tolist()
    return Figure(
        [cloud.trace(truth, d, f"Digit {d}", cloud.marker(numbers[d])) for d in digits],
        layout | {"annotations": _signs(cloud, truth, [f"<b>{d}</b>" for d in digits])},
        "True digits",
        "What the writers meant, which k-means never sees.",
        key=[key_entry(numbers[d], str(d)) for d in digits],
    )
