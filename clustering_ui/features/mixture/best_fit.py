"""The best mixture: its parameters, its rivals by BIC, and new points drawn from it."""

import numpy as np

from clustering.arrays import Floats
from clustering.evaluation.information import best_count
from clustering.methods.mixture import COVARIANCES, Mixture
from clustering.prepared_data import Data
from clustering.run import Run
from clustering_ui.figures import theme
from clustering_ui.figures.curves import line, ring, titled
from clustering_ui.figures.figure import Figure, KeyEntry
from clustering_ui.figures.mixture import ellipses
from clustering_ui.figures.scatter import Cloud, cluster_key
from clustering_ui.html_tables import scrolling, table_html
from clustering_ui.methods.fits import model_of
from clustering_ui.methods.views import information_criteria
from clustering_ui.runtime.cache import cached
from clustering_ui.text import count, number

DASHES = {"solid": "━", "dash": "╌", "dot": "┈", "dashdot": "⋅╴"}
TABLE_FEATURES = 4


@cached
def bic_by_covariance(data: Data, run: Run) -> dict[str, Floats]:
    return {kind: information_criteria(data, run.but(covariance=kind)).bic for kind in COVARIANCES}


def bic_view(curves: dict[str, Floats] | None, run: Run) -> Figure | None:
    if curves is None:
        return None
    traces, key = [], []
    for index, ((kind, bic), (dash, glyph)) in enumerate(
        zip(curves.items(), DASHES.items(), strict=True)
    ):
        color, counts = theme.color_of(index + 4), np.arange(1, len(bic) + 1)
        # A click reports `customdata`, which here packs the count and the covariance type.
        packed = {"customdata": counts * len(curves) + index}
        traces.append(line(counts, bic, kind, dots=True, color=color, dash=dash) | packed)
        key.append(KeyEntry(glyph, color, kind))
    shown, current = run["n_components"], curves[run["covariance"]]
    if shown <= len(current) and not np.isnan(current[shown - 1]):
        traces.append(ring(shown, float(current[shown - 1]), "On show"))
    picks = [(bic[k - 1], k, kind) for kind, bic in curves.items() if (k := best_count(bic))]
    caption = "Too few rows to compare counts of components."
    if picks:
        _, k, kind = min(picks, key=lambda pick: pick[0])
        caption = f"Lowest: {count(k, 'component')}, {kind} covariance. Click a dot to see it."
    notes = []
    if any(np.isnan(bic).any() for bic in curves.values()):
        notes.append("Left out: fits with too few rows, or too few different ones.")
    layout = titled("n_components", "BIC", dtick=1)
    return Figure(
        traces, layout, "BIC for each covariance type", caption, key=key, notes=tuple(notes)
    )


def unpack_choice(packed: int) -> tuple[int, str]:
    n_components, index = divmod(packed, len(COVARIANCES))
    return n_components, list(COVARIANCES)[index]


@cached
def component_table(data: Data, run: Run) -> tuple[str, str]:
    """The best fit's parameters as HTML, and a sentence about that fit."""
    model = model_of(data, run)
    fit: Mixture = model.result
    names = data.prepared.features[:TABLE_FEATURES]
    columns = {"weight": fit.weights} | {
        f"mean {name}": fit.means[:, j] for j, name in enumerate(names)
    }
    for i, j in zip(*np.triu_indices(len(names)), strict=True):
        columns[f"var {names[i]}" if i == j else f"cov {names[i]}, {names[j]}"] = fit.covariances[
            :, i, j
        ]
    rows = [
        [str(model.numbers[c] + 1), *(number(values[c]) for values in columns.values())]
        for c in np.argsort(model.numbers)
    ]
    table = table_html(["component", *columns], rows)
    parts = [
        f"Log-likelihood {number(fit.log_likelihood)},",
        f"BIC {number(fit.bic)}, AIC {number(fit.aic)}.",
    ]
    parts.append("It converged." if fit.converged else "It did not converge.")
    if len(names) < len(data.prepared.features):
        parts.append(f"The first {len(names)} features are listed.")
    box = scrolling("Weights, means and covariances", table)
    return f'<section class="listing">{box}</section>', " ".join([*parts, *fit.notes])


@cached
def new_points_view(data: Data, run: Run, n_points: int) -> Figure:
    model = model_of(data, run)
    fit: Mixture = model.result
    points, made_by = fit.sample(n_points, seed=run["fit_seed"])
    xy, cloud = data.view.project(points), Cloud.of(data)
    if data.view.kind == "strip":
        xy[:, 1] = np.random.default_rng(0).uniform(-1, 1, n_points)
    traces = [
        cloud.marks(xy[made_by == c], f"New, from {shown + 1}", **cloud.marker(shown) | {"size": 5})
        | {"type": "scattergl"}
        for c, shown in enumerate(model.numbers.tolist())
    ]
    picture = cloud.figure(traces, cluster_key(model.numbers)).adding(
        shapes=ellipses(data, fit, model.numbers)
    )
    caption = f"{n_points:,} points drawn from the model. If it is good, they look like the data."
    return picture.but(title="New points from the best fit", caption=caption, notes=())
