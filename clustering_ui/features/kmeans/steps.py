"""k-means, one assignment and one update at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.evaluation.matching import renumber
from clustering.evaluation.silhouette import affordable_silhouette
from clustering.methods.kmeans import (
    KMeans,
    LloydHistory,
    LloydStep,
    check_affordable,
    kmeans,
    kmeans_steps,
)
from clustering.prepared_data import Data
from clustering.run import Run
from clustering_ui.features.kmeans.parameters import MOST_PLACED_CENTERS, Centers
from clustering_ui.figures import overlays, theme
from clustering_ui.figures.curves import line, titled
from clustering_ui.figures.figure import Figure, KeyEntry, Trace
from clustering_ui.figures.scatter import Cloud, bounds, cluster_key
from clustering_ui.figures.story import STORY_POINTS, Frame, Story, milestones
from clustering_ui.figures.why import Why, answer, subject
from clustering_ui.methods.fits import fitted_of
from clustering_ui.runtime.cache import cached
from clustering_ui.settings.settings import Settings
from clustering_ui.text import count, number

MOST_UPDATES, MOST_SEEDING_FRAMES, MOST_OUTLINED_CENTERS = 24, 12, 60
CELL_GRID = 70
# A run that ends more than this share above the best fit is called stuck.
STUCK = 0.005
MIDDLES = {"euclidean": "mean", "manhattan": "median", "cosine": "mean direction"}
START, ASSIGN, UPDATE, STOP = range(4)


@dataclass(frozen=True)
class Setup:
    k: int
    init: str
    centers: Centers
    metric: str
    n_init: int
    max_iter: int
    tol: float
    fit_seed: int

    @classmethod
    def of(cls, settings: Settings) -> "Setup":
        return cls(*(settings[field.name] for field in fields(cls)))

    def options(self, seed: int) -> dict[str, Any]:
        """Arguments for one plain run. Centres that were not placed by hand start at random."""
        init = "random" if self.init == "hand" else self.init
        limits = {"max_iter": self.max_iter, "tol": self.tol}
        return {"init": init, "metric": self.metric, "seed": seed, **limits}

    @property
    def best_run(self) -> Run:
        return Run.of(
            "kmeans", {"k": self.k, "start": "best", "metric": self.metric, "fit_seed": 0}
        )


def single_run(data: Data, setup: Setup, seed: int) -> KMeans:
    return kmeans(data.values, setup.k, n_init=1, refine=False, **setup.options(seed))


def partition_of(fit: KMeans) -> bytes:
    """Equal for fits with the same clusters, since each cluster is named after its first row."""
    return np.unique(fit.labels, return_index=True)[1][fit.labels].tobytes()


@cached
def history_of(data: Data, setup: Setup) -> tuple[LloydHistory, Integers]:
    """The run on show, and the number under which each of its clusters is shown."""
    check_affordable(data.space(setup.metric), setup.best_run.settings)
    seed = setup.fit_seed
    if setup.n_init > 1 and setup.init != "hand":
        seeds = range(seed, seed + setup.n_init)
        seed = min(seeds, key=lambda other: single_run(data, setup, other).inertia)
    options = setup.options(seed)
    if setup.init == "hand" and setup.centers:
        start = kmeans_steps(
            data.values, setup.k, max_iter=1, metric=setup.metric, init="random", seed=seed
        ).trail[0]
        placed = np.array(setup.centers[: len(start)])
        start[: len(placed)] = data.view.lift(placed)
        options["init"] = start
    k = setup.k if isinstance(options["init"], str) else len(options["init"])
    history = kmeans_steps(data.values, k, **options)
    final = history.step(history.fit.n_iter)
    return history, data.reference.numbers_for(final.labels, len(final.centers))


def starting_places(data: Data, setup: Setup) -> Centers:
    """Where the run's starting centres are drawn, short enough to go in a link."""
    places = data.view.project(history_of(data, setup)[0].trail[0])
    placed = setup.centers[: len(places)] if setup.init == "hand" else ()
    return placed + tuple(round_place(data, x, y) for x, y in places[len(placed) :].tolist())


def round_place(data: Data, x: float, y: float) -> tuple[float, float]:
    low, high = bounds(data)
    digits = 3 - int(np.floor(np.log10(high[0] - low[0])))
    return round(x, digits), round(y, digits) if data.view.kind != "strip" else 0.0


@cached
def story(data: Data, setup: Setup) -> Story:
    pseudocode = (
        "Choose k starting centres",
        "Assign each point to its nearest centre",
        f"Move each centre to the {MIDDLES[setup.metric]} of its points",
        "Repeat from 2 until the centres stop moving",
    )
    teller = _Teller(data, setup)
    opening, steps = list(teller.opening()), list(teller.steps())
    progress = [time for time, *_ in steps], [inertia for _, inertia, *_ in steps]
    curve = teller.objective(*progress)
    frames = [Frame((picture, curve), sentence, START) for picture, sentence in opening]
    for time, _, picture, sentence, code_line in steps:
        cursor = curve.adding(shapes=[overlays.rule("x", time, dash="solid")])
        frames.append(Frame((picture, cursor), sentence, code_line))
    return Story(pseudocode, frames)


class _Teller:
    def __init__(self, data: Data, setup: Setup) -> None:
        self.data, self.setup = data, setup
        self.history, self.numbers = history_of(data, setup)
        self.cloud = Cloud.of(data, self.history.fit.labels, most=STORY_POINTS)
        self.key = [*cluster_key(self.numbers), KeyEntry("✖", "", "centre")]
        self.best: KMeans = fitted_of(data, setup.best_run).result

    def opening(self) -> Iterator[tuple[Figure, str]]:
        setup, start = self.setup, self.history.trail[0]
        if setup.init == "k-means++" and len(start) <= MOST_SEEDING_FRAMES:
            for chosen, step in zip(range(1, len(start)), self.history.seeding(), strict=False):
                how = "is a random point" if chosen == 1 else "was drawn, with far points likelier"
                sentence = (
                    f"Centre {chosen} of {len(start)} {how}. Larger, darker points are farther "
                    "from every centre, and so likelier to be drawn next."
                )
                traces = [*_odds(self.cloud, step.costs), self.cloud.centers(step.centers)]
                yield self.cloud.figure(traces, self.key[-1:]), sentence

        placed = min(len(setup.centers), len(start))
        sentence = {
            "random": f"The start is {count(len(start), 'random point')}.",
            "k-means++": f"k-means++ has chosen {count(len(start), 'centre')}.",
            "hand": f"You have placed {placed} of {count(len(start), 'centre')}. "
            f"Click the plot to place {'another' if placed == len(start) else 'the next'}.",
        }[setup.init]
        if setup.n_init > 1 and setup.init != "hand":
            sentence += f" Of {setup.n_init} starts, this one ends best."
        picture = self.cloud.plain().adding(self.cloud.centers(start)).but(key=self.key[-1:])
        if len(start) <= MOST_PLACED_CENTERS:
            places = starting_places(self.data, setup)
            handles = [
                {"x": x, "y": y, "label": f"Centre {i}"} for i, (x, y) in enumerate(places, 1)
            ]
            picture, sentence = (
                picture.but(handles=handles),
                sentence + " Drag a centre, or press Play.",
            )
        yield picture, sentence

    def steps(self) -> Iterator[tuple[float, float, Figure, str, int]]:
        """(iteration, J, picture, sentence, pseudocode line) for each half-step."""
        history, fit = self.history, self.history.fit
        before = history.step(0)
        points = self._points(before.labels)
        sentence = f"Every point joins its nearest centre; J = {number(before.inertia)}."
        yield 0, before.inertia, self._picture(points, 0, 0), sentence, ASSIGN
        previous = 0
        for update in milestones(fit.n_iter, MOST_UPDATES):
            step, inertia = history.step(update), before.inertia
            changed = count(int((step.labels != before.labels).sum()), "point")
            grouped = update > previous + 1
            if not grouped and not np.array_equal(step.centers, before.centers):
                inertia = history.inertia_before_assigning(update)
                sentence = self._moving(before, inertia)
                picture = self._picture(points, update, previous)
                yield update - 0.5, inertia, picture, sentence, UPDATE
            points = self._points(step.labels)
            lead = f"Over iterations {previous + 1} to {update}, " if grouped else ""
            sentence = f"{lead}{changed} changed cluster; {_fall(inertia, step.inertia)}."
            done = update == fit.n_iter
            if done:
                still = np.array_equal(history.trail[update], history.trail[update - 1])
                sentence = self._ending(sentence, still)
            picture = self._picture(points, update, update)
            yield update, step.inertia, picture, sentence, STOP if done else ASSIGN
            before, previous = step, update

    def _moving(self, before: LloydStep, inertia: float) -> str:
        middle, fall = MIDDLES[self.setup.metric], _fall(before.inertia, inertia)
        n_empty = len(before.centers) - len(np.unique(before.labels))
        if n_empty == 0:
            return f"Each centre moved to the {middle} of its points; {fall}."
        return (
            f"Each centre that has points moved to their {middle}; {fall}. "
            f"{count(n_empty, 'centre')} had none, and jumped to a point far from every centre."
        )

    def _ending(self, sentence: str, still: bool) -> str:
        fit = self.history.fit
        if still:
            sentence = f"No centre moves, so k-means stops, with J = {number(fit.inertia)}."
        elif fit.converged:
            sentence += " The centres moved less than tol, so k-means stops."
        else:
            sentence += " max_iter is reached, so it stops unfinished."
        return " ".join([sentence, *fit.notes, self._against_best()])

    def _against_best(self) -> str:
        fit, best = self.history.fit, self.best.inertia
        if fit.inertia > best * (1 + STUCK):
            excess = f"{fit.inertia / best - 1:.1%} " if best else ""
            verb = "is stuck" if fit.converged else "ends"
            return f"This run {verb} {excess}above the best fit, J = {number(best)}."
        if partition_of(fit) == partition_of(self.best):
            return "This run reaches the best fit."
        if fit.inertia < best * (1 - 1e-9):
            return f"This run is the best fit so far: the usual search ends at J = {number(best)}."
        return f"This run is within {STUCK:.1%} of the best fit's J, but its clusters differ."

    def _points(self, labels: Integers) -> list[Trace]:
        return self.cloud.traces(renumber(labels, self.numbers))

    def _picture(self, points: list[Trace], update: int, assigned_at: int) -> Figure:
        trail = self.history.trail
        picture = self.cloud.figure([*points, self.cloud.centers(trail[update])], self.key)
        if trail.shape[1] > MOST_OUTLINED_CENTERS:
            return picture
        visited = trail[[0, *milestones(update, MOST_UPDATES)]]
        paths = self.data.view.project(visited).swapaxes(0, 1) if update else ()
        picture = picture.adding(shapes=overlays.lines(paths, width=1.5, dash="dot"))
        if self.setup.metric == "euclidean" or self.data.view.kind == "strip":
            return picture.adding(shapes=overlays.cells(self.data, trail[assigned_at]))
        if self.data.view.kind == "plane":
            return picture.adding(shapes=_traced_cells(self.data, self.history, assigned_at))
        return picture

    def objective(self, times: list[float], inertias: list[float]) -> Figure:
        layout = titled("iteration", "", tickformat=",d", dtick=max(1, round(times[-1] / 6)))
        layout["yaxis"]["range"] = [0, 1.08 * max(inertias) or 1]
        layout["shapes"] = [overlays.rule("y", self.best.inertia, color=theme.GREY)]
        curve = line(times, inertias, "J", dots=True)
        return Figure([curve], layout, "The objective J", self._against_best())


def _fall(before: float, after: float) -> str:
    if number(before) == number(after):
        return f"J stays near {number(after)}"
    return f"J fell from {number(before)} to {number(after)}"


def _odds(cloud: Cloud, costs: Floats) -> list[Trace]:
    levels = np.ceil(4 * costs[cloud.rows] / costs.max()).astype(np.uint8)
    looks = {
        level: {
            "color": theme.GREY,
            "size": cloud.size * (0.5 + level / 4),
            "opacity": 0.3 + level / 6,
        }
        for level in np.unique(levels).tolist()
    }
    return [cloud.trace(levels, level, "", marker) for level, marker in looks.items()]


def _traced_cells(data: Data, history: LloydHistory, update: int) -> list[overlays.Shape]:
    """Borders under metrics with no Voronoi routine, found by assigning a grid of places."""
    low, high = bounds(data)
    # The odd offset keeps the origin, which has no direction, off the grid.
    ticks = np.linspace(-0.5, 0.5, CELL_GRID) * 1.3 * (high - low).max() * (1 + 1e-7)
    places = np.stack(np.meshgrid(ticks, ticks, indexing="ij"), axis=-1) + (low + high) / 2
    labels = history.predict(places.reshape(-1, 2), update).reshape(CELL_GRID, CELL_GRID)
    return overlays.grid_borders(places, labels)


@cached
def why(data: Data, setup: Setup, row: int) -> Why:
    history, numbers = history_of(data, setup)
    final = history.step(history.fit.n_iter)
    distances = history.distances(row)
    nearest = np.argsort(distances, kind="stable")[:4]
    listed = ", ".join(f"{number(distances[c])} to centre {numbers[c] + 1}" for c in nearest)
    sentences = [
        f"{subject(data, row)} ends in cluster {numbers[final.labels[row]] + 1}, whose centre is "
        f"the nearest: it is {listed}."
    ]
    score = affordable_silhouette(data.space(setup.metric), final.labels, including=row)
    if score.mean is not None:
        a, b = (number(part[row]) for part in (score.within, score.nearest))
        sentences.append(
            f"Its mean distance is a = {a} to its own cluster and b = {b} to the next, so its "
            f"silhouette is {'about ' if score.sampled else ''}{score.values[row]:.2f}."
        )
    place = data.view.xy[row]
    spokes = [np.array([place, center]) for center in data.view.project(final.centers[nearest])]
    shapes = overlays.lines(spokes[:1], width=2.5) + overlays.lines(spokes[1:], dash="dash")
    return answer(data, row, sentences, shapes)
