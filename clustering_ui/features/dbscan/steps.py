"""DBSCAN's queue, spreading from core point to core point."""

import numpy as np

from clustering.arrays import NOISE, Integers
from clustering.evaluation.matching import renumber
from clustering.methods.dbscan import DBSCAN, neighbours_of
from clustering.methods.dbscan_replay import Replay, chain_to_seed
from clustering.prepared_data import Data
from clustering.run import Run
from clustering_ui.figures import overlays, theme
from clustering_ui.figures.curves import line, titled
from clustering_ui.figures.figure import Figure, KeyEntry, Picked
from clustering_ui.figures.scatter import Cloud, cluster_key
from clustering_ui.figures.story import STORY_POINTS, Frame, Story
from clustering_ui.figures.why import Why, answer, subject
from clustering_ui.methods.fits import model_of
from clustering_ui.runtime.cache import cached
from clustering_ui.text import count, number

PSEUDOCODE = (
    "Take the next point that is in no cluster",
    "Too few points within eps? Call it noise, for now",
    "Otherwise it is core: start a cluster and a queue",
    "Take a point from the queue; if core, queue its neighbours",
    "If not core, it is border; repeat until the queue is empty",
)
SCAN, NOISE_FOR_NOW, SEED, SPREAD, BORDER = range(5)
EVEN_FRAMES, SINGLE_FRAMES, MOST_SHOWN_SEEDS = 24, 6, 8
MOST_SPOKES = 60
WORDS = ("core", "border")


@cached
def story(data: Data, run: Run) -> Story:
    model = model_of(data, run)
    fit: DBSCAN = model.result
    replay, cloud = Replay(fit), Cloud.of(data, model.labels, most=STORY_POINTS)
    moments = _moments(replay)
    claimed = np.searchsorted(np.sort(replay.claimed_at), moments, side="right")
    layout = titled("points taken from the queue", "")
    layout["yaxis"]["range"] = [0, 1.05 * data.n_rows]
    curve = Figure(
        [line([0, *(moments + 1)], [0, *claimed], "In clusters")],
        layout,
        "Points in clusters",
        f"In a cluster at the end: {len(fit.order):,} of {count(data.n_rows, 'point')}.",
    )
    key = [
        *cluster_key(model.labels),
        KeyEntry("●", theme.translucent(theme.GREY, 0.4), "pale: border"),
        KeyEntry("○", "", "in the queue"),
    ]

    def frame(picture: Figure, taken: int, sentence: str, code_line: int) -> Frame:
        cursor = curve.adding(shapes=[overlays.rule("x", taken, dash="solid")])
        return Frame((picture, cursor), sentence, code_line)

    def circle(row: int) -> list[overlays.Shape]:
        outline = overlays.reach(data, model.space, row, run["eps"], width=2)
        return outline or _spokes(data, run, row)

    eps = f"{number(run['eps'])} {model.space.metric.unit}".strip()
    opening = (
        f"A core point has at least {count(run['min_samples'], 'point')} within eps = "
        f"{eps}, itself included. The scan starts at {data.name_of(0)}."
    )
    has_outline = overlays.reach(data, model.space, 0, run["eps"])
    eps_key = (
        KeyEntry("◯", "", "eps") if has_outline else KeyEntry("╱", "", "to a point within eps")
    )
    frames = [frame(cloud.plain().adding(shapes=circle(0)).but(key=[eps_key]), 0, opening, SCAN)]
    if len(moments) and (passed := int(replay.seeds[0])):
        nothing, waiting = np.full(data.n_rows, NOISE), np.arange(data.n_rows) >= passed
        picture = cloud.figure(cloud.traces(nothing, waiting=waiting), cluster_key(nothing))
        sentence = f"{_neighbourhood(data, run, passed - 1)}: too few, so it is noise for now."
        if passed > 1:
            sentence += (
                f" So {'is the one' if passed == 2 else f'are the {passed - 1:,}'} before it."
            )
        frames.append(frame(picture.adding(shapes=circle(passed - 1)), 0, sentence, NOISE_FOR_NOW))

    for previous, moment in zip([-1, *moments.tolist()], moments.tolist(), strict=False):
        state, row = replay.at(moment), int(fit.order[moment])
        labels = renumber(state.labels, model.numbers)
        traces = cloud.traces(
            labels, pale=~fit.core & ~state.queued, words=WORDS, waiting=state.unvisited
        )
        queued = state.queued[cloud.rows].astype(np.uint8)
        rings = cloud.rings_at(np.empty((0, 2)), "In the queue", 3, width=0.7)
        rings |= {"x": Picked(cloud.x, queued, 1), "y": Picked(cloud.y, queued, 1)}
        sentence, code_line = _narrate(data, run, replay, previous, moment, int(labels[row]))
        sentence += f" The queue holds {int(state.queued.sum()):,}."
        picture = cloud.figure([*traces, rings], key).adding(shapes=circle(row))
        frames.append(frame(picture, moment + 1, sentence, code_line))

    n_core, n_clustered = int(fit.core.sum()), len(fit.order)
    ending = (
        f"Every point has been seen: {model.outcome}. "
        f"There {'is' if n_core == 1 else 'are'} {count(n_core, 'core point')} "
        f"and {count(n_clustered - n_core, 'border point')}."
    )
    picture = cloud.colored(model.labels, pale=~fit.core, words=WORDS)
    return Story(PSEUDOCODE, [*frames, frame(picture, n_clustered, ending, SCAN)])


def _moments(replay: Replay) -> Integers:
    """The first few, the start of each cluster, some rescues from noise, and an even spread."""
    last = replay.n_moments - 1
    if last < EVEN_FRAMES + SINGLE_FRAMES:
        return np.arange(last + 1)
    chosen = [
        np.arange(SINGLE_FRAMES),
        replay.examined_at[replay.seeds[:MOST_SHOWN_SEEDS]],
        np.unique(replay.claimed_at[replay.was_noise])[:2],
        np.flatnonzero(~replay.fit.core[replay.fit.order])[:1],
        np.linspace(0, last, EVEN_FRAMES).astype(np.int64),
    ]
    return np.unique(np.concatenate(chosen))


def _neighbourhood(data: Data, run: Run, row: int) -> str:
    found = len(neighbours_of(data.space(run.metric), row, run["eps"]))
    return f"{subject(data, row)} has {count(found, 'point')} within eps"


def _spokes(data: Data, run: Run, row: int) -> list[overlays.Shape]:
    """A line to each neighbour, which is true in any view and under any distance."""
    neighbours = neighbours_of(data.space(run.metric), row, run["eps"])[:MOST_SPOKES]
    return overlays.lines([data.view.xy[[row, other]] for other in neighbours], width=0.6)


def _narrate(
    data: Data, run: Run, replay: Replay, previous: int, moment: int, cluster: int
) -> tuple[str, int]:
    fit, row = replay.fit, int(replay.fit.order[moment])
    sentence = _neighbourhood(data, run, row)
    if moment > previous + 1:
        sentence = f"{count(moment - previous, 'point')} left the queue. {sentence}"
    if not fit.core[row]:
        return f"{sentence}: too few to spread, so it is a border point.", BORDER
    joining = replay.claimed_at == moment
    rescued = int((joining & replay.was_noise).sum())
    rescue = f" {count(rescued, 'noise point')} turned border." if rescued else ""
    if fit.reached_from[row] == row:
        return f"{sentence}, so it is core and starts cluster {cluster + 1}.{rescue}", SEED
    found = count(int(joining.sum()), "new point")
    return f"{sentence}, so it is core, and finds {found}.{rescue}", SPREAD


@cached
def why(data: Data, run: Run, row: int) -> Why:
    model = model_of(data, run)
    fit: DBSCAN = model.result
    chain = chain_to_seed(fit, row)
    start = f"{_neighbourhood(data, run, row)}, itself included, "
    start += f"and needs {run['min_samples']} to be core."
    if fit.labels[row] == NOISE:
        sentences = [start, "No core point is within eps of it, so it is noise."]
    elif fit.core[row]:
        sentences = [start, f"So it is a core point of cluster {model.labels[row] + 1}."]
    else:
        through = f"{data.name_of(chain[1])}, which is core, is within eps of it"
        sentences = [
            start,
            f"But {through}, so it is a border point of cluster {model.labels[row] + 1}.",
        ]
    if len(chain) > 1:
        hops = count(len(chain) - 1, "hop")
        sentences.append(
            f"A chain of {hops} within eps "
            f"leads to {data.name_of(chain[-1])}, where the cluster began."
        )
    outline = overlays.reach(data, model.space, row, run["eps"], width=1.5)
    hops_drawn = overlays.lines([data.view.xy[chain]], width=2.5)
    return answer(data, row, sentences, outline + _spokes(data, run, row) + hops_drawn)
