"""Views of the data before any clustering: two features, PCA and t-SNE."""

from dataclasses import dataclass, replace

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.data import projection
from clustering.prepared_data import Data
from clustering_ui.figures import projections as figures
from clustering_ui.figures.figure import Figure
from clustering_ui.figures.scatter import Cloud, axes, class_scatter
from clustering_ui.runtime.cache import cached
from clustering_ui.sources.data import tsne_of
from clustering_ui.text import count, formatted


@dataclass(frozen=True)
class View:
    """`kind` is "pair", "pca" or "tsne". `pair` holds the positions of two features."""

    kind: str
    pair: tuple[int, int] = (0, 1)


@cached
def _components(data: Data) -> projection.Components:
    return projection.principal_components(data.values)


@cached
def rows_matching(data: Data, sought: str) -> Integers:
    """The rows with this number, or with this text in their name."""
    found = np.zeros(data.n_rows, bool)
    if sought.isdecimal() and len(sought) < 10:
        found |= data.prepared.rows + 1 == int(sought)
    if data.names is not None:
        found |= data.names.str.contains(sought, case=False, regex=False).to_numpy(bool)
    return np.flatnonzero(found)


@cached
def scatter(data: Data, view: View, with_classes: bool, sought: str) -> Figure:
    if view.kind == "tsne":
        rows, xy = tsne_of(data)
        cloud = _cloud_of(data, rows, xy)
        layout = figures.map_axes()
        title = "t-SNE"
        caption = "Neighbours stay together. The sizes of groups and of gaps mean little."
    else:
        flat, title, caption = _flat_view(data, view)
        rows, xy = np.arange(data.n_rows), flat.xy
        cloud, layout = Cloud.of(data, xy=xy), axes(replace(data, view=flat))
        if flat.kind == "plane" and (data.prepared.scaling != "none" or data.prepared.levels):
            layout["yaxis"].pop("scaleanchor", None)  # the two may be in different units
    figure = class_scatter(cloud) if with_classes else cloud.plain()
    if sought:
        found = xy[np.isin(rows, rows_matching(data, sought))]
        figure = figure.adding(cloud.rings_at(found, "Found", 8, width=2))
    layout["uirevision"] = str(hash((data.key, view)))
    return figure.but(layout=layout, title=title, caption=caption)


def _cloud_of(data: Data, rows: Integers, xy: Floats) -> Cloud:
    """A cloud of just these rows, which still reports them by their place in all the data."""
    return replace(Cloud.of(data.only(rows), xy=xy), data=data, rows=rows)


def _flat_view(data: Data, view: View) -> tuple[projection.Projection, str, str]:
    prepared = data.prepared
    n_features = count(len(prepared.features), "feature")
    if data.view.kind == "map" and (view.kind == "pca" or len(prepared.features) == 2):
        return data.view, "Places", "Shapes are true at the middle latitude."
    if view.kind == "pca" and data.view.kind == "scaling":
        caption = f"These two axes keep as much as they can of the {data.space().metric.phrase}."
        return data.view, "Principal coordinates", caption
    if view.kind == "pca":
        components = _components(data)
        caption = f"These two axes keep {components.shares[:2].sum():.0%} of the variance in"
        return components.view(data.values), "Principal components", f"{caption} {n_features}."
    if len(prepared.features) == 1:
        strip = projection.project(prepared.unscaled, prepared.features)
        return strip, "One feature", "Heights are random, to keep the points apart."
    flat = projection.feature_pair(prepared.unscaled, prepared.features, *view.pair)
    if not np.ptp(flat.xy, axis=0).all():
        return flat, "Two features", "One of them is the same in every row."
    correlation = formatted(np.asarray(np.corrcoef(flat.xy.T))[0, 1], "z.2f")
    return flat, "Two features", f"In their own units. Their correlation is {correlation}."


@cached
def loadings(data: Data) -> Figure:
    return figures.loadings_plot(_components(data).loadings, data.prepared.features)


@cached
def explained_variance(data: Data) -> Figure:
    return figures.variance_plot(_components(data).shares[: len(data.prepared.features)])
