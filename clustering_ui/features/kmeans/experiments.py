"""Two experiments with k-means: restarting it, and predicting rows that it never saw."""

import string
from typing import Any

import numpy as np
from sklearn.metrics import adjusted_rand_score

from clustering import InputError
from clustering.evaluation.matching import match_numbers, renumber
from clustering.methods.kmeans import kmeans
from clustering_ui.features.kmeans.steps import Setup, single_run
from clustering_ui.figures import theme
from clustering_ui.figures.figure import Figure, KeyEntry, Trace
from clustering_ui.figures.scatter import Cloud, axes
from clustering_ui.methods.fits import check_affordable, result_of
from clustering_ui.runtime.cache import cached
from clustering_ui.session.data import Data
from clustering_ui.text import count, number

GRID_POINTS = 400


def restart_seed(setup: Setup, cell: int) -> int:
    """Seeds come in blocks of nine, so the grid stays put when one of its cells is opened."""
    return setup.fit_seed - setup.fit_seed % 9 + cell


@cached
def restart_grid(data: Data, setup: Setup) -> Figure:
    """Nine runs in their own numbering, so that a mere renumbering shows as a change of colour."""
    check_affordable(data, setup.k)
    fits = [single_run(data, setup, restart_seed(setup, cell)) for cell in range(9)]
    # Numbering clusters by their first row makes equal partitions equal arrays.
    firsts = [np.unique(fit.labels, return_index=True)[1][fit.labels].tobytes() for fit in fits]
    ranked = list(dict.fromkeys(firsts[i] for i in np.argsort([fit.inertia for fit in fits])))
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
        rank = ranked.index(firsts[cell])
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
        f"{count(len(ranked), 'different partition')}; A, the least W, came up in "
        f"{firsts.count(ranked[0])} of 9 runs. "
        "Runs with the same letter differ only in their numbering."
    )
    return Figure(traces, layout, "Nine restarts", caption)


@cached
def prediction(data: Data, setup: Setup, n_fitted: int) -> tuple[Figure, Figure]:
    """The fit on all rows, and the one on the first `n_fitted` with its labels matched to it."""
    n_fitted = min(n_fitted, data.n_rows)
    if n_fitted < setup.k:
        raise InputError(
            f"{count(n_fitted, 'row')} cannot make {setup.k} clusters. Raise fit_rows."
        )
    whole = result_of(data, setup.best_run)
    part = kmeans(data.values[:n_fitted], setup.k, metric=setup.metric, seed=setup.fit_seed)
    predicted = part.predict(data.values)
    matched = renumber(predicted, match_numbers(predicted, whole.labels))
    cloud = Cloud.of(data, whole.labels)
    left = cloud.colored(whole.labels).adding(cloud.centers(whole.model.result.centers))

    differing = np.flatnonzero(matched != whole.labels)
    unseen = np.arange(data.n_rows) >= n_fitted
    right = cloud.colored(matched, pale=unseen, words=("fitted", "predicted"))
    right = right.adding(cloud.centers(part.centers), cloud.rings(differing, "Differs"))
    caption = (
        f"{1 - len(differing) / data.n_rows:.1%} of rows agree once the clusters are matched "
        f"(ARI {adjusted_rand_score(whole.labels, matched):.2f}); by their raw numbers "
        f"{(predicted == whole.model.result.labels).mean():.1%} would."
    )
    return (
        left.but(title=f"Fitted on all {data.n_rows:,} rows", caption=whole.outcome),
        right.but(
            title=f"Fitted on the first {n_fitted:,}",
            caption=caption,
            key=[*right.key, KeyEntry("○", "", "differs")],
        ),
    )
