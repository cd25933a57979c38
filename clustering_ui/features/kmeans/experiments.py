"""Two experiments with k-means: restarting it, and predicting rows that it never saw."""

import string
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from sklearn.metrics import adjusted_rand_score

from clustering import InputError
from clustering.arrays import Floats, Integers
from clustering.evaluation.matching import match_numbers, renumber
from clustering.methods.kmeans import KMeans, check_affordable, kmeans
from clustering.prepared_data import Data
from clustering_ui.features.kmeans.steps import Setup, partition_of, single_run
from clustering_ui.figures import theme
from clustering_ui.figures.figure import Figure, KeyEntry, Trace
from clustering_ui.figures.scatter import Cloud, axes
from clustering_ui.methods.fits import model_of
from clustering_ui.runtime.cache import cached
from clustering_ui.text import count, number

GRID_POINTS = 400


def restart_seed(setup: Setup, cell: int) -> int:
    """Seeds come in blocks of nine, so the grid stays put when one of its cells is opened."""
    return setup.fit_seed - setup.fit_seed % 9 + cell


def of_restarts(setup: Setup) -> Setup:
    """The setup less all that the nine restarts do not depend on."""
    return replace(setup, centers=(), n_init=1, fit_seed=restart_seed(setup, 0))


class Restarts(NamedTuple):
    """Runs that found the same partition have the same rank. Rank 0 has the least W."""

    fits: list[KMeans]
    ranks: list[int]


def restarts(data: Data, setup: Setup) -> Restarts:
    check_affordable(data.space(setup.metric), setup.best_run.settings)
    fits = [single_run(data, setup, restart_seed(setup, cell)) for cell in range(9)]
    partitions = [partition_of(fit) for fit in fits]
    best_first = np.argsort([fit.inertia for fit in fits], kind="stable")
    ranked = list(dict.fromkeys(partitions[i] for i in best_first))
    return Restarts(fits, [ranked.index(partition) for partition in partitions])


@cached
def restart_grid(data: Data, setup: Setup) -> Figure:
    """Nine runs in their own numbering, so that a mere renumbering shows as a change of colour."""
    fits, ranks = restarts(data, setup)
    cloud, ranges = Cloud.of(data, fits[0].labels, most=GRID_POINTS), axes(data)
    traces: list[Trace] = []
    layout: dict[str, Any] = {"margin": {"l": 2, "r": 2, "t": 2, "b": 2}, "dragmode": False}
    layout |= {"annotations": [], "hovermode": False, "uirevision": ranges["uirevision"]}
    for cell, fit in enumerate(fits):
        suffix, (down, across) = str(cell + 1) if cell else "", divmod(cell, 3)
        for trace in cloud.traces(fit.labels):
            trace["marker"]["size"] *= 0.7
            traces.append(
                trace
                | {
                    "type": "scattergl",
                    "mode": "markers",
                    "xaxis": f"x{suffix}",
                    "yaxis": f"y{suffix}",
                }
            )
        frame = {"showticklabels": False, "showgrid": False, "title": {"text": ""}, "visible": True}
        frame |= {"showline": True, "mirror": True, "linecolor": theme.FAINT}
        left, top = across / 3, 1 - down / 3
        layout[f"xaxis{suffix}"] = (
            ranges["xaxis"]
            | frame
            | {"anchor": f"y{suffix}", "domain": [left + 0.005, left + 0.328]}
        )
        layout[f"yaxis{suffix}"] = (
            ranges["yaxis"] | frame | {"anchor": f"x{suffix}", "domain": [top - 0.325, top - 0.045]}
        )
        if "scaleanchor" in ranges["yaxis"]:
            layout[f"yaxis{suffix}"]["scaleanchor"] = f"x{suffix}"
        rank = ranks[cell]
        letter, seed = string.ascii_uppercase[rank], restart_seed(setup, cell)
        text = f"{letter}: W = {number(fit.inertia)} · seed {seed}"
        place = {"x": left + 0.005, "y": top - 0.045, "xanchor": "left", "yanchor": "bottom"}
        layout["annotations"].append(
            {
                "text": text if rank else f"<b>{text}</b>",
                "showarrow": False,
                "xref": "paper",
                "yref": "paper",
                **place,
            }
        )
    caption = (
        f"{count(len(set(ranks)), 'partition', 'different partitions')}; "
        f"A, the least W, came up in {ranks.count(0)} of 9 runs. "
        "Runs with the same letter differ only in their numbering."
    )
    return Figure(traces, layout, "Nine restarts", caption)


class Prediction(NamedTuple):
    """A fit to the first rows. Its `labels` are matched to those of the fit to all rows."""

    centers: Floats
    labels: Integers
    matched_agreement: float
    raw_agreement: float


def predicted(data: Data, setup: Setup, n_fitted: int) -> Prediction:
    n_fitted = min(n_fitted, data.n_rows)
    if n_fitted < setup.k:
        raise InputError(
            f"{count(n_fitted, 'row')} cannot make {setup.k:,} clusters. Raise fit_rows."
        )
    whole = model_of(data, setup.best_run)
    part = kmeans(data.values[:n_fitted], setup.k, metric=setup.metric, seed=setup.fit_seed)
    raw = part.predict(data.values)
    matched = renumber(raw, match_numbers(raw, whole.labels))
    agreements = np.mean(matched == whole.labels), np.mean(raw == whole.result.labels)
    return Prediction(part.centers, matched, *map(float, agreements))


@cached
def prediction(data: Data, setup: Setup, n_fitted: int) -> tuple[Figure, Figure]:
    """The fit on all rows, and the one on the first `n_fitted`."""
    part, whole = predicted(data, setup, n_fitted), model_of(data, setup.best_run)
    matched, n_fitted = part.labels, min(n_fitted, data.n_rows)
    cloud = Cloud.of(data, whole.labels)
    left = cloud.colored(whole.labels).adding(cloud.centers(whole.result.centers))

    differing = np.flatnonzero(matched != whole.labels)
    unseen = np.arange(data.n_rows) >= n_fitted
    right = cloud.colored(matched, pale=unseen, words=("fitted", "predicted"))
    right = right.adding(cloud.centers(part.centers), cloud.rings(differing, "Differs"))
    caption = (
        f"{part.matched_agreement:.1%} of rows agree once the clusters are matched "
        f"(ARI {adjusted_rand_score(whole.labels, matched):.2f}); by their raw numbers "
        f"{part.raw_agreement:.1%} would."
    )
    return (
        left.but(title=f"Fitted on all {data.n_rows:,} rows", caption=whole.outcome),
        right.but(
            title=f"Fitted on the first {n_fitted:,}",
            caption=caption,
            key=[*right.key, KeyEntry("○", "", "differs")],
        ),
    )
