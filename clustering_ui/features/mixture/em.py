"""Expectation–maximisation, one E step and one M step at a time."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from clustering.arrays import Integers
from clustering.methods.mixture import Components, Mixture, watched_steps
from clustering.prepared_data import Data
from clustering.run import Run
from clustering.sampling import sample_rows
from clustering_ui.figures import overlays, theme
from clustering_ui.figures.curves import line, titled
from clustering_ui.figures.figure import Figure, KeyEntry
from clustering_ui.figures.mixture import density_traces, ellipses, soft_traces
from clustering_ui.figures.scatter import Cloud, cluster_key
from clustering_ui.figures.story import STORY_POINTS, Frame, Story, milestones
from clustering_ui.figures.why import Why, answer, subject
from clustering_ui.methods.fits import fitted_of
from clustering_ui.methods.mixture import CONFIDENT
from clustering_ui.runtime.cache import cached
from clustering_ui.text import count, formatted, number

PSEUDOCODE = (
    "Start with equal components on spread-out points",
    "E step: share each point among the components",
    "M step: refit each weight, mean and covariance to its shares",
    "Repeat from 2 until the likelihood stops rising",
)
START, EXPECT, MAXIMISE, STOP = range(4)
MOST_ITERATIONS_SHOWN = 14
# EM stops a little short of its peak, so the same fit is only this close to the best.
SAME_LIKELIHOOD, SAME_SHARES = 0.5, 0.01
# A run whose log-likelihood ends this far below the best fit's is called stuck.
STUCK = 2.0


@dataclass(frozen=True)
class EMHistory:
    """`models[i]` and `scores[i]` are the model and its log-likelihood after i iterations."""

    models: list[Components]
    scores: list[float]
    final: Mixture
    numbers: Integers


@cached
def history_of(data: Data, run: Run) -> EMHistory:
    models, scores = [], []
    for step in watched_steps(data.space(run.metric), **run.fit_settings):
        models.append(Components(step.weights, step.means, step.covariances))
        scores.append(step.log_likelihood)
    return EMHistory(
        models, scores, step, data.reference.numbers_for(step.labels, len(step.weights))
    )


@cached
def story(data: Data, run: Run, contours: bool) -> Story:
    history = history_of(data, run)
    scores, numbers, last = history.scores, history.numbers, len(history.scores) - 1
    cloud = Cloud.of(data, history.final.labels, most=STORY_POINTS)
    best: Mixture = fitted_of(data, run).result
    verdict = _against_best(data, history.final, best)
    layout = titled("iteration", "", tickformat=",d", dtick=max(1, round(last / 6)))
    layout["shapes"] = [overlays.rule("y", best.log_likelihood, color=theme.GREY)]
    curve = Figure(
        [line(np.arange(last + 1), scores, "log-likelihood")], layout, "Log-likelihood", verdict
    )
    key = [*cluster_key(numbers), KeyEntry("", "", "Blended colours are shared points.")]
    frames = []

    def show(points: Figure, model: Figure, iteration: int, sentence: str, code_line: int) -> None:
        picture = points.but(data=[*model.data, *points.data]).adding(shapes=model.layout["shapes"])
        cursor = curve.adding(shapes=[overlays.rule("x", iteration, dash="solid")])
        frames.append(Frame((picture, cursor), sentence, code_line))

    def outline(iteration: int) -> Figure:
        model = history.models[iteration]
        density = density_traces(data, model) if contours else []
        return Figure(density, {"shapes": ellipses(data, model, numbers)})

    def shared(iteration: int) -> tuple[Figure, str]:
        """The points in their blended colours, and how many of them are in doubt."""
        shares = history.models[iteration].evaluate(data.values[cloud.rows])[0]
        which = "points" if len(shares) == data.n_rows else "the drawn points"
        doubtful = f"{(shares.max(axis=1) < CONFIDENT).mean():.0%} of {which} are in doubt"
        return cloud.figure(soft_traces(cloud, shares, numbers), key), doubtful

    model, previous = outline(0), 0
    sentence = f"{count(len(numbers), 'equal component')} to start with; "
    show(cloud.plain(), model, 0, f"{sentence}the log-likelihood is {number(scores[0])}.", START)
    for iteration in milestones(last, MOST_ITERATIONS_SHOWN):
        points, doubtful = shared(previous)
        sentence = f"E step: each point is shared by its probabilities; {doubtful}."
        show(points, model, previous, sentence, EXPECT)
        model = outline(iteration)
        show(points, model, iteration, _describe_refit(scores, previous, iteration), MAXIMISE)
        previous = iteration
    points, doubtful = shared(last)
    stop = (
        "The likelihood has stopped rising" if history.final.converged else "EM has not converged"
    )
    sentence = f"{stop} after {count(last, 'iteration')}; {doubtful}. {verdict}"
    show(points, model, last, sentence, STOP)
    return Story(PSEUDOCODE, frames)


def _describe_refit(scores: list[float], first: int, last: int) -> str:
    lead = "M step" if last == first + 1 else f"Iterations {first + 1} to {last}"
    before, after = (formatted(scores[iteration], ",.1f") for iteration in (first, last))
    change = f"stays near {after}" if before == after else f"went from {before} to {after}"
    return f"{lead}: each component is fitted to its shares; the log-likelihood {change}."


def _against_best(data: Data, final: Mixture, best: Mixture) -> str:
    shortfall = max(0.0, best.log_likelihood - final.log_likelihood)
    below = f"{number(shortfall)} below the best fit"
    if shortfall < SAME_LIKELIHOOD and _shared_differently(data, final, best) < SAME_SHARES:
        return "This run reaches the best fit."
    if not final.converged:
        return f"This run has not converged, and is {below}."
    if shortfall >= STUCK:
        return f"This run is stuck {below}."
    return f"This run ends only {below}, but it is not the same fit."


def _shared_differently(data: Data, one: Mixture, other: Mixture) -> float:
    """The part of an average point that two fits give to different components, once matched."""
    points = data.values[sample_rows(data.n_rows, STORY_POINTS)]
    ours, theirs = one.evaluate(points)[0], other.evaluate(points)[0]
    common = np.array([np.minimum(own[:, None], theirs).mean(axis=0) for own in ours.T])
    return 1 - float(common[linear_sum_assignment(common, maximize=True)].sum())


@cached
def why(data: Data, run: Run, row: int) -> Why:
    history = history_of(data, run)
    (shares,), (log_density,) = history.final.evaluate(data.values[row : row + 1])
    likeliest = np.argsort(-shares, kind="stable")[:4]
    listed = ", ".join(
        f"{shares[c]:.1%} from component {history.numbers[c] + 1}" for c in likeliest
    )
    sentences = [
        f"{subject(data, row)} came, by the final model, {listed}.",
        "Each share is a component's weight times its density there.",
        f"The point's log-likelihood is {number(log_density)}.",
    ]
    place, means = data.view.xy[row], data.view.project(history.final.means)
    spokes = [
        overlays.lines([np.array([place, means[c]])], width=0.5 + 4 * shares[c]) for c in likeliest
    ]
    return answer(data, row, sentences, [shape for spoke in spokes for shape in spoke])
