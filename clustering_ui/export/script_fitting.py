"""The second half of a script: from `X` to the app's clusters.

Each form of fit is tried here first, so that a script can say whether it gives the same partition.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.metrics import pairwise_distances_argmin

from clustering.arrays import Floats, Integers
from clustering.distance.metrics import METRICS
from clustering.evaluation.matching import match_numbers
from clustering.units import Units, rounding_step, to_working_units
from clustering_ui.export import script_steps as steps
from clustering_ui.export.source import comment, constant, definition, literal
from clustering_ui.export.subject import Subject
from clustering_ui.methods.fits import Result, Run, result_of
from clustering_ui.session.data import Data
from clustering_ui.text import count

# Past this many rows, the libraries' trees and density methods are too costly to try on a server.
MOST_TRIED_ROWS = 5000
MOST_ALL_PAIRS_ROWS = 2500
# Methods that differ from the libraries' only where distances tie.
TIE_BREAKING = ("kmeans", "hierarchical", "hdbscan")


@dataclass(frozen=True, eq=False)
class Fit:
    """One call of a script step, on the `sample` rows if there is one, and in `units`."""

    step: Callable[..., Any]
    arguments: dict[str, Any]
    sample: Integers | None = None
    units: Units | None = None
    rounded: bool = False

    def clusters(self, X: Floats) -> Integers:
        """What `lines` would find, numbered from 1."""
        points = X if self.sample is None else X[self.sample]
        if self.units:
            points = (
                np.rint(self.units.apply(points)) if self.rounded else points - self.units.offset
            )
        labels = self.step(points, **self.arguments)
        if self.step is steps.mixture:
            labels = labels.argmax(axis=1)
        if self.sample is not None:
            labels = labels[pairwise_distances_argmin(X, X[self.sample])]
        return steps.count_from_one(labels)

    def lines(self) -> list[str]:
        lines, points = [], "X"
        if self.sample is not None:
            points = "X[sample]"
            lines += [
                "# As in the app, a seeded sample is fitted and the other rows join the nearest.",
                f"sample = np.sort(np.random.default_rng(0).choice(len(X), {len(self.sample)}, "
                "replace=False))",
            ]
        if self.units:
            lines.append(constant("ORIGIN", self.units.offset))
            points = f"{points} - ORIGIN"
        if self.units and self.rounded:
            lines += [
                "# The values lie on a grid. In its steps, equal distances are exactly equal.",
                constant("STEP", float(self.units.step)),
            ]
            points = f"np.rint(({points}) / STEP)"
        arguments = [points]
        for name, value in self.arguments.items():
            if isinstance(value, np.ndarray):
                lines.append(constant(name.upper(), value))
            text = name.upper() if isinstance(value, np.ndarray) else f"{name}={literal(value)}"
            arguments.append(text)
        call = f"{self.step.__name__}({', '.join(arguments)})"
        if self.step is steps.mixture:
            lines += [f"probabilities = {call}", "labels = probabilities.argmax(axis=1)"]
        else:
            lines.append(f"labels = {call}")
        if self.sample is not None:
            lines.append("labels = labels[pairwise_distances_argmin(X, X[sample])]")
        return [definition(self.step), *lines]


def uses_distances(subject: Subject) -> bool:
    return subject.data.distances is not None and subject.run.method == "hierarchical"


def _forms(data: Data, run: Run, result: Result) -> list[Fit]:
    """The ways to repeat a run, the most familiar first."""
    fit, sample = result.model.result, result.model.sample
    if run.method == "kmeans":
        nearest = Fit(
            steps.nearest_center, {"centers": fit.centers, "metric": METRICS[run["metric"]]}
        )
        # The app stops within a tolerance, so one more round of k-means may move a few rows.
        again = Fit(steps.k_means, {"centers": fit.centers})
        return [again, nearest] if run["metric"] == "euclidean" else [nearest]
    if run.method == "mixture":
        upright = run["covariance"] in ("diag", "spherical")
        spreads = np.diagonal(fit.covariances, axis1=1, axis2=2) if upright else fit.covariances
        return [
            Fit(steps.mixture, {"weights": fit.weights, "means": fit.means, "covariances": spreads})
        ]
    if run.method in ("spectral", "affinity"):
        return [Fit(getattr(steps, run.method), run.settings, sample)]

    step, arguments = getattr(steps, run.method, steps.cut_tree), run.settings
    if run.method == "hierarchical":
        metric = METRICS[run["distance"]] if data.distances is None else "precomputed"
        arguments = {"method": run["linkage"], "metric": metric, "n_clusters": run["n_clusters"]}
        if metric in ("precomputed", "cosine", "correlation"):
            return [Fit(step, arguments, sample)]
    plain = Fit(step, arguments, sample)
    if run.method == "dbscan":
        return [plain]
    points = data.values if sample is None else data.values[sample]
    exact = Fit(step, arguments, sample, to_working_units(points)[1], bool(rounding_step(points)))
    forms = [exact] if exact.rounded else [plain, exact]
    if run.method == "hdbscan" and len(points) <= MOST_ALL_PAIRS_ROWS:
        forms.append(replace(exact, step=steps.hdbscan_with_copies))
    return forms


def fitting(subject: Subject) -> tuple[list[str], str]:
    """Lines that make `cluster`, and a sentence on how far that is the app's partition."""
    data, run = subject.data, subject.run
    result = result_of(data, run)
    wanted, forms = result.labels + 1, _forms(data, run, result)
    n_fitted = data.n_rows if result.model.sample is None else len(result.model.sample)
    if n_fitted > MOST_TRIED_ROWS and run.method not in ("kmeans", "mixture"):
        found = steps.count_from_one(result.labels)
        return _lines(subject, forms[-1], _numbers(found, wanted)), _untried(run, n_fitted)

    X = data.distances if data.distances is not None and uses_distances(subject) else data.values
    trials = []
    for fit in forms:
        found = fit.clusters(X)
        numbers = _numbers(found, wanted)
        trials.append((np.flatnonzero(numbers[found] != wanted), fit, numbers))
        if not len(trials[-1][0]):
            promise = "With the versions below it gives the same clusters as the app."
            return _lines(subject, fit, numbers), promise
    differing, fit, numbers = min(trials, key=lambda trial: len(trial[0]))
    lines, rows = _lines(subject, fit, numbers), count(len(differing), "row")
    if run.method not in TIE_BREAKING:
        return lines, f"What may differ: tried on these data, it placed {rows} unlike the app."
    places, clusters = data.prepared.rows[differing] + 1, wanted[differing]
    lines += [
        comment(
            "Some distances in these data are equal, so more than one answer is right. The library "
            f"chooses otherwise than the app for {rows}, listed here under the app's cluster. "
            "Delete this block if you change the data or the settings."
        ),
        constant("TIES", {int(c): places[clusters == c].tolist() for c in np.unique(clusters)}),
        "for number, tied_rows in TIES.items():",
        "    cluster.loc[tied_rows] = number",
    ]
    return lines, (
        f"With the versions below it gives the same clusters as the app, but only by listing the "
        f"app's choice for {rows} that tied distances leave open (see TIES)."
    )


def _untried(run: Run, n_rows: int) -> str:
    memory = {
        "hierarchical": f" SciPy's tree needs about {8 * n_rows**2 / 1e9:.1f} GB of memory.",
        "dbscan": " scikit-learn holds every row's neighbours, so a wide eps takes much memory.",
    }
    ties = " Where distances tie, rows may be placed unlike the app." * (run.method != "dbscan")
    return f"The data were too large to try it beforehand.{ties}{memory.get(run.method, '')}"


def _numbers(found: Integers, wanted: Integers) -> Integers:
    """The app's number for each of the script's. Noise is 0 in both."""
    if found.max() == 0:
        return np.zeros(1, np.int64)
    if len(np.unique(found * (wanted.max() + 1) + wanted)) == len(np.unique(found)):
        # Each has one partner. Thousands of clusters would make the matching below too large.
        numbers = np.zeros(found.max() + 1, np.int64)
        numbers[found] = wanted
        if numbers[0] == 0 and len(np.unique(numbers)) == len(numbers):
            return numbers
    return np.append(0, match_numbers(found - 1, wanted - 1) + 1)


def _lines(subject: Subject, fit: Fit, numbers: Integers) -> list[str]:
    changes = {own: app for own, app in enumerate(numbers.tolist()) if own != app}
    return [
        f"# 3. Cluster the rows: {subject.method_name}.",
        *fit.lines(),
        definition(steps.count_from_one),
        "cluster = pd.Series(count_from_one(labels), used.index)",
        *(
            [
                "# Give the clusters the numbers that they have in the app.",
                constant("NUMBERS", changes),
                "cluster = cluster.replace(NUMBERS)",
            ]
            * bool(changes)
        ),
    ]
