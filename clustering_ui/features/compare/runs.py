"""Several runs on the same data: their pictures, where they differ, and their scores."""

from collections.abc import Sequence
from dataclasses import dataclass

from clustering import InputError
from clustering.arrays import Integers
from clustering.distance.metrics import METRICS
from clustering.evaluation.agreement import MATCHED_CLUSTER_LIMIT, matched_to, pairwise_ari
from clustering.evaluation.scores import (
    LABEL_SCORES,
    SCORES,
    Score,
    contingency,
    internal_scores,
    label_scores,
)
from clustering.methods.registry import METHODS
from clustering.prepared_data import Data
from clustering.run import Run
from clustering_ui.figures.agreement import ari_matrix, contingency_plot
from clustering_ui.figures.figure import Figure, KeyEntry
from clustering_ui.figures.scatter import Cloud
from clustering_ui.html_tables import Cell, scrolling, table_html
from clustering_ui.methods.fits import model_of
from clustering_ui.runtime.cache import cached
from clustering_ui.text import count, duration, formatted, number


@dataclass(frozen=True)
class Entrant:
    """A run that has been tried. If it failed, `problem` says why, and the others carry on."""

    letter: str
    run: Run
    problem: str = ""

    @property
    def name(self) -> str:
        return f"{self.letter} · {METHODS[self.run.method].name}"


@dataclass(frozen=True)
class Scorecard:
    entrant: Entrant
    seconds: float
    n_clusters: int
    noise_share: float
    scores: dict[str, Score]


@cached
def entered(data: Data, letter: str, run: Run) -> Entrant:
    try:
        model_of(data, run)
    except InputError as error:
        return Entrant(letter, run, str(error))
    return Entrant(letter, run)


def _shown_labels(data: Data, run: Run, baseline: Entrant | None) -> Integers | None:
    labels = model_of(data, run).labels
    if baseline is None or baseline.run == run:
        return labels
    return matched_to(labels, model_of(data, baseline.run).labels)


@cached
def run_view(data: Data, entrant: Entrant, baseline: Entrant | None, rings: bool) -> Figure:
    """A run in the baseline's colours, with a ring on each point that the two place differently."""
    if entrant.problem:
        return Figure([], caption=entrant.problem)
    model, matched = model_of(data, entrant.run), _shown_labels(data, entrant.run, baseline)
    labels = model.labels if matched is None else matched
    cloud = Cloud.of(data, labels)
    picture, notes, remark = cloud.colored(labels), list(model.notes), ""
    if matched is None:
        notes.append(f"Runs of over {MATCHED_CLUSTER_LIMIT:,} clusters are not matched.")
    elif baseline == entrant:
        remark = "the baseline"
    elif baseline:
        differs = labels != model_of(data, baseline.run).labels
        remark = f"the same as {baseline.letter}"
        if differs.any():
            remark = f"differs from {baseline.letter} on {count(int(differs.sum()), 'point')}"
        if differs.any() and rings:
            name = f"differs from {baseline.letter}"
            xy = data.view.xy[cloud.rows[differs[cloud.rows]]]
            # Discs beneath the points, since rings on top would black out a crowded patch.
            discs = cloud.highlights(xy, name, size=cloud.size + 4)
            picture = picture.but(
                data=[discs, *picture.data],
                key=[*picture.key, KeyEntry("◯", "", name)],
            )
    caption = " · ".join(filter(None, [model.outcome, remark]))
    return picture.but(caption=caption, notes=(*notes, *picture.notes))


@cached
def agreement_view(data: Data, entrants: tuple[Entrant, ...]) -> Figure:
    if len(entrants) < 2:
        return Figure([], title="Agreement between runs", caption="It takes two finished runs.")
    ari = pairwise_ari([model_of(data, entrant.run).labels for entrant in entrants])
    return ari_matrix(ari, [e.letter for e in entrants], [e.name for e in entrants])


@cached
def scorecard(data: Data, entrant: Entrant, with_truth: bool) -> Scorecard:
    model = model_of(data, entrant.run)
    internal = internal_scores(model.space, model.labels)
    scores = dict(internal.scores)
    if with_truth and data.classes is not None:
        try:
            scores |= label_scores(*data.with_known_class(model.labels)).scores
        except InputError:
            too_many = Score(None, "there are too many classes and clusters to compare")
            scores |= dict.fromkeys(LABEL_SCORES, too_many)
    return Scorecard(entrant, model.fitted.seconds, model.n_clusters, internal.noise_share, scores)


@cached
def contingency_view(data: Data, entrant: Entrant, baseline: Entrant | None) -> Figure:
    """Its clusters have the numbers that `run_view` gives them."""
    assert data.classes is not None
    names, labels = data.classes[1], _shown_labels(data, entrant.run, baseline)
    labels = model_of(data, entrant.run).labels if labels is None else labels
    try:
        table, classes, clusters = contingency(*data.with_known_class(labels))
    except InputError as error:
        return Figure([], title=entrant.name, caption=str(error))
    picture = contingency_plot(table, [names[code] for code in classes], clusters)
    return picture.but(title=f"{entrant.name} against the true classes")


def score_table(cards: Sequence[Scorecard]) -> str:
    head = [Cell(card.entrant.letter, METHODS[card.entrant.run.method].name) for card in cards]
    rows = [
        [
            Cell("Run time"),
            *(Cell(duration(card.seconds)) for card in cards),
            Cell("How long the first fit took here.", "Samples and a busy server both change it."),
        ],
        [
            Cell("Distance"),
            *(Cell(METRICS[card.entrant.run.metric].title) for card in cards),
            Cell(
                "What the method used, and its silhouette too.",
                "Scores under two distances differ in kind.",
            ),
        ],
        [Cell("Clusters"), *(Cell(f"{card.n_clusters:,}") for card in cards), Cell("")],
        [
            Cell("Noise share"),
            *(Cell(f"{card.noise_share:.1%}") for card in cards),
            Cell(
                "The rows in no cluster.", "The next three scores leave them out, which flatters."
            ),
        ],
    ]
    for key, guide in SCORES.items():
        if all(key in card.scores for card in cards):
            cells = _score_cells([card.scores[key] for card in cards], guide.better)
            about = Cell(guide.measures, guide.misleads)
            rows.append([Cell(guide.name, f"{guide.better} is better"), *cells, about])
    about = Cell("What it measures", "and when it misleads")
    table = table_html([Cell("Score", "★ best"), *head, about], rows)
    return scrolling("Scores", table, "score-table")


def _score_cells(scores: Sequence[Score], better: str) -> list[Cell]:
    """Scores that print alike count as equal, and a row of equals has no best."""
    shown = [None if score.value is None else round(score.value, 3) for score in scores]
    values = {value for value in shown if value is not None}
    best = (max if better == "higher" else min)(values) if len(values) > 1 else None
    return [
        Cell("not defined", score.reason or "")
        if value is None
        else Cell(_three_places(value), "on a sample" if score.sampled else "", value == best)
        for score, value in zip(scores, shown, strict=True)
    ]


def _three_places(value: float) -> str:
    return formatted(value, "z.3f") if abs(value) < 10 else number(value)
