"""Expectation–maximisation, one E step and one M step at a time."""

from dataclasses import dataclass

import numpy as np

from clustering.arrays import Integers
from clustering.methods.mixture import Components, Mixture, mixture_steps, random_components
from clustering.prepared_data import Data
from clustering.run import Run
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
from clustering_ui.text import count, number

PSEUDOCODE = (
    "Start with equal components on spread-out points",
    "E step: share each point among the components",
    "M step: refit each weight, mean and covariance to its shares",
    "Repeat from 2 until the likelihood stops rising",
)
START, EXPECT, MAXIMISE, STOP = range(4)
MOST_ITERATIONS_SHOWN = 14
# Plain EM can crawl; the player follows it for this many iterations, and fewer on large data.
MAX_ITER, WORK_LIMIT = 300, 1e9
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
    kind = run["covariance"]
    start = random_components(
        data.values, run["n_components"], covariance=kind, seed=run["fit_seed"]
    )
    work = data.values.size * (data.values.shape[1] + 8) * len(start.weights)
    max_iter = int(np.clip(WORK_LIMIT * 2 / work, 20, MAX_ITER))
    models, scores = [], []
    for step in mixture_steps(data.values, start, covariance=kind, max_iter=max_iter, tol=1e-5):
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
    best = fitted_of(data, run).result.log_likelihood
    verdict = _against_best(history.final, best)
    layout = titled("iteration", "", tickformat=",d", dtick=max(1, round(last / 6)))
    layout["shapes"] = [overlays.rule("y", best, color=theme.GREY)]
    curve = Figure(
        [line(np.arange(last + 1), scores, "log-likelihood")], layout, "Log-likelihood", verdict
    )
    key = [*cluster_key(numbers), KeyEntry("", "", "Blended colours are shared points.")]
    frames = []

    def show(points: Figure, model: Figure, iteration: int, sentence: str, code_line: int) -> None:
        picture = points.but(data=[*model.data, *points.data]).adding(shapes=model.layout["shapes"])
        cursor = curve.adding(shapes=[overlays.rule("x", iteration, dash="solid")])
        frames.append(Frame((picture, cursor), sentence, code_line))

    def outline(model: Components) -> Figure:
        density = density_traces(data, model) if contours else []
        return Figure(density, {"shapes": ellipses(data, model, numbers)})

    model, previous = outline(history.models[0]), 0
    sentence = f"{count(len(numbers), 'equal component')} to start with; "
    sentence += f"the log-likelihood is {number(scores[0])}."
    show(cloud.plain(), model, 0, sentence, START)
    for iteration in [*milestones(last, MOST_ITERATIONS_SHOWN), None]:
        shares = history.models[previous].evaluate(data.values[cloud.rows])[0]
        points = cloud.figure(soft_traces(cloud, shares, numbers), key)
        doubtful = f"{(shares.max(axis=1) < CONFIDENT).mean():.0%} of points are in doubt"
        if iteration is None:
            stop = (
                "The likelihood has stopped rising"
                if history.final.converged
                else "EM has not converged"
            )
            show(
                points,
                model,
                last,
                f"{stop} after {count(last, 'iteration')}; {doubtful}. {verdict}",
                STOP,
            )
            break
        show(
            points,
            model,
            previous,
            f"E step: each point is shared by its probabilities; {doubtful}.",
            EXPECT,
        )
        model = outline(history.models[iteration])
        lead = (
            "M step" if iteration == previous + 1 else f"Iterations {previous + 1} to {iteration}"
        )
        rise = f"went from {scores[previous]:,.1f} to {scores[iteration]:,.1f}".replace("-", "−")
        show(
            points,
            model,
            iteration,
            f"{lead}: the components moved; the log-likelihood {rise}.",
            MAXIMISE,
        )
        previous = iteration
    return Story(PSEUDOCODE, frames)


def _against_best(final: Mixture, best: float) -> str:
    shortfall = best - final.log_likelihood
    if shortfall < STUCK:
        return (
            "This run reaches the best fit."
            if final.converged
            else "This run is still creeping up."
        )
    how = "is stuck" if final.converged else "has not converged, and is"
    return f"This run {how} {number(shortfall)} below the best fit."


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
