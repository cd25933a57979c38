"""The second half of a script: from `X` to the app's clusters.

Each form of fit is tried here first, so that a script can say whether it gives the same partition.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist

from clustering.arrays import Floats, Integers
from clustering.distance.metrics import GIVEN
from clustering.distance.space import Space
from clustering.evaluation.matching import match_numbers
from clustering.model import Model
from clustering.units import Units, rounding_step, to_working_units
from clustering_ui.export import script_steps as steps
from clustering_ui.export.source import comment, constant, definition, literal
from clustering_ui.export.subject import Subject
from clustering_ui.methods.fits import model_of
from clustering_ui.methods.registry import VIEWS
from clustering_ui.methods.view import Step
from clustering_ui.text import count

# Past these, the libraries' trees and density methods are too costly to try on a server.
MOST_TRIED_ROWS, MOST_TRIED_PAIRS = 5000, 250_000_000


@dataclass(frozen=True, eq=False)
class Form:
    """One way to repeat a model: a method's step, on the `sample` rows if any, and in `units`."""

    step: Step
    space: Space
    sample: Integers | None
    units: Units | None = None
    rounded: bool = False

    @property
    def step_takes_distance(self) -> bool:
        return "distance" in inspect.signature(self.step.function).parameters

    def clusters(self) -> Integers:
        """What `lines` would find, numbered from 1."""
        X, distance = self.space.points, _distance(self.space)
        points = X if self.sample is None else X[self.sample]
        if self.units:
            points = (
                np.rint(self.units.apply(points)) if self.rounded else points - self.units.offset
            )
        leading = [points, distance] if self.step_takes_distance else [points]
        labels = self.step.function(*leading, **self.step.arguments)
        if self.step.gives_probabilities:
            labels = labels.argmax(axis=1)
        if self.sample is not None:
            labels = labels[steps.nearest_sampled(X, distance, self.sample)]
        return steps.count_from_one(labels)

    def lines(self) -> list[str]:
        lines, points = [definition(self.step.function)], "X"
        if self.step_takes_distance or self.sample is not None:
            lines = _distance_lines(self.space) + lines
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
        arguments = [points, "distance"] if self.step_takes_distance else [points]
        for name, value in self.step.arguments.items():
            if isinstance(value, np.ndarray):
                lines.append(constant(name.upper(), value))
            text = name.upper() if isinstance(value, np.ndarray) else literal(value)
            arguments.append(f"{name}={text}")
        call = f"{self.step.function.__name__}({', '.join(arguments)})"
        if self.step.gives_probabilities:
            lines += [f"probabilities = {call}", "labels = probabilities.argmax(axis=1)"]
        else:
            lines.append(f"labels = {call}")
        if self.sample is not None:
            lines += [
                definition(steps.nearest_sampled),
                "labels = labels[nearest_sampled(X, distance, sample)]",
            ]
        return lines


def _distance(space: Space) -> Callable[..., Floats]:
    """The function that `_distance_lines` defines."""
    formula = space.metric.formula
    if isinstance(formula, str):
        return partial(cdist, metric=formula)
    return partial(formula, **space.constants)


def _distance_lines(space: Space) -> list[str]:
    """They define `distance`, and make `X` the rows as that function reads them."""
    formula = space.metric.formula
    if isinstance(formula, str):
        return [f"distance = partial(cdist, metric={literal(formula)})"]
    if space.metric is GIVEN:
        lines = ["distance = partial(given, matrix=X)", "X = np.arange(len(X))[:, None]"]
        return [definition(formula), *lines]
    bound = [formula.__name__, *(f"{name}=DISTANCE_{name.upper()}" for name in space.constants)]
    return [
        definition(formula),
        *(constant(f"DISTANCE_{name.upper()}", value) for name, value in space.constants.items()),
        f"distance = partial({', '.join(bound)})",
    ]


def _cell_lines(subject: Subject) -> list[str]:
    read, cells = subject.data.space(subject.run.metric).metric.read, subject.data.prepared.cells
    if read is None:
        return []
    columns = read(cells).columns
    chosen = "" if columns == list(range(len(cells.names))) else f"[:, {literal(columns)}]"
    return [
        "# This distance reads each cell as one number, with no scaling and no gap filled.",
        f"X = cells_of(used){chosen}",
    ]


def uses_cells(subject: Subject) -> bool:
    return bool(_cell_lines(subject))


def uses_distances(subject: Subject) -> bool:
    return subject.run.metric == GIVEN.name


def gives_probabilities(subject: Subject) -> bool:
    model = model_of(subject.data, subject.run)
    return any(step.gives_probabilities for step in VIEWS[model.run.method].script(model))


def _forms(model: Model) -> list[Form]:
    """The ways to repeat a model, the most familiar first."""
    space, sample, forms = model.space, model.fitted.sample, []
    for step in VIEWS[model.run.method].script(model):
        plain = Form(step, space, sample)
        if not (step.breaks_ties and space.metric.is_length):
            forms.append(plain)
            continue
        points = space.points if sample is None else space.points[sample]
        exact = Form(step, space, sample, to_working_units(points)[1], bool(rounding_step(points)))
        forms += [exact] if exact.rounded else [plain, exact]
    return forms


def fitting(subject: Subject) -> tuple[list[str], str]:
    """Lines that make `cluster`, and a sentence on how far that is the app's partition."""
    data, view = subject.data, VIEWS[subject.run.method]
    model = model_of(data, subject.run)
    wanted, forms = model.labels + 1, _forms(model)
    n_fitted = data.n_rows if model.fitted.sample is None else len(model.fitted.sample)
    too_large = n_fitted > MOST_TRIED_ROWS or n_fitted * data.n_rows > MOST_TRIED_PAIRS
    if too_large and not view.script_is_quick:
        numbers = _numbers(steps.count_from_one(model.labels), wanted)
        warning = view.large_script_warning(n_fitted)
        promise = f"The data were too large to try it beforehand. {warning}"
        return _lines(subject, forms[-1], numbers), promise

    trials = []
    for form in forms:
        found = form.clusters()
        numbers = _numbers(found, wanted)
        trials.append((np.flatnonzero(numbers[found] != wanted), form, numbers))
        if not len(trials[-1][0]):
            promise = "With the versions below it gives the same clusters as the app."
            return _lines(subject, form, numbers), promise
    differing, form, numbers = min(trials, key=lambda trial: len(trial[0]))
    lines, rows = _lines(subject, form, numbers), count(len(differing), "row")
    if not view.differs_only_on_ties:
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


def _lines(subject: Subject, form: Form, numbers: Integers) -> list[str]:
    changes = {own: app for own, app in enumerate(numbers.tolist()) if own != app}
    lines = [
        f"# 3. Cluster the rows: {subject.method_name}.",
        *_cell_lines(subject),
        *form.lines(),
        definition(steps.count_from_one),
        "cluster = pd.Series(count_from_one(labels), used.index)",
    ]
    if changes:
        lines += [
            "# Give the clusters the numbers that they have in the app.",
            constant("NUMBERS", changes),
            "cluster = cluster.replace(NUMBERS)",
        ]
    return lines
