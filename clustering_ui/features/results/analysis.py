"""One run, worked up into what the results page and the report both show."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from clustering.arrays import NOISE, Floats, Integers
from clustering.data.preparing.readable import readable_columns, whole_by_cluster
from clustering.evaluation.profiles import (
    Profiles,
    as_measures,
    borderline_rows,
    profile_clusters,
    typical_rows,
)
from clustering.evaluation.silhouette import next_clusters
from clustering.prepared_data import Data
from clustering.run import Run
from clustering_ui.features.results import figures
from clustering_ui.figures.figure import Figure
from clustering_ui.figures.scatter import key_entry
from clustering_ui.methods.fits import agreement_with_truth, model_of, silhouette_of
from clustering_ui.methods.registry import VIEWS
from clustering_ui.methods.views import run_scatter
from clustering_ui.runtime.cache import cached
from clustering_ui.text import count, rounded

MOST_CLUSTERS, MOST_LISTED_FEATURES = 20, 200
EXAMPLE_ROWS, EXAMPLE_FEATURES = 3, 6
LONGEST_NAME = 60

# The names that the user gave, by cluster.
Names = Mapping[int, str]


@dataclass(frozen=True, eq=False)
class Analysis:
    """`shown` lists the largest clusters, in order. `typical` and `borderline` are rows of `Data`,
    and `next_best` has the nearest other cluster for each borderline row."""

    run: Run
    profiles: Profiles
    shown: list[int]
    labels: Integers
    scores: dict[str, Floats]
    typical: Integers
    borderline: Integers
    next_best: Integers
    scatter: Figure
    percentiles: pd.DataFrame
    classes: tuple[pd.DataFrame, float] | None
    telling_columns: list[str]

    def titles(self, names: Names) -> dict[int, str]:
        return {cluster: title_of(cluster, names) for cluster in self.shown}

    def size_text(self, cluster: int) -> str:
        size = int(self.profiles.sizes[np.searchsorted(self.profiles.clusters, cluster)])
        share = size / len(self.labels)
        return f"{count(size, 'row')} ({f'{share:.0%}' if share >= 0.01 else '<1%'})"

    @property
    def omission(self) -> str:
        if len(self.shown) == len(self.profiles.clusters):
            return ""
        return (
            f"These are the {len(self.shown)} largest of {len(self.profiles.clusters):,} clusters. "
            "The labelled table has them all."
        )


def name_of(cluster: int, names: Names) -> str:
    return "Noise" if cluster == NOISE else names.get(cluster) or f"Cluster {cluster + 1}"


def title_of(cluster: int, names: Names) -> str:
    """A name with the number that the other pages use."""
    return f"{cluster + 1} · {names[cluster]}" if names.get(cluster) else name_of(cluster, names)


def _original_features(data: Data, labels: Integers) -> tuple[pd.DataFrame, dict[str, str]]:
    """The clustered rows and columns in their own units, and the column behind each title."""
    prepared, used = data.prepared, set(data.prepared.preparation.columns)
    names = [name for name in data.dataset.features if name in used]
    if prepared.distances is None:
        table, columns = readable_columns(data.dataset, names)
        table = table.iloc[prepared.rows]
        kinds = dict(zip(prepared.cells.names, prepared.cells.kinds, strict=True))
        for title in [title for title in table if kinds[columns[title]] == "longitude"]:
            table[title] = whole_by_cluster(table[title], labels)
        return table, columns
    return data.dataset.frame[names].iloc[prepared.rows].add_prefix("distance to "), {}


def _telling_columns(profiles: Profiles, columns: Mapping[str, str]) -> list[str]:
    """The few columns in which the clusters differ most. A category counts by its best level."""
    found: dict[str, None] = {}
    for feature in profiles.separation.index[:MOST_LISTED_FEATURES]:
        levels = (title for title in columns if feature.startswith(f"{title} = "))
        if columns and (title := feature if feature in columns else next(levels, None)):
            found[columns[title]] = None
        if len(found) == EXAMPLE_FEATURES:
            break
    return list(found)


@cached
def analysis_of(data: Data, run: Run, with_truth: bool) -> Analysis:
    model, score = model_of(data, run), silhouette_of(data, run)
    labels, (table, columns) = model.labels, _original_features(data, model.labels)
    profiles = profile_clusters(table, labels)
    largest = np.argsort(-profiles.sizes, kind="stable")[:MOST_CLUSTERS]
    shown = sorted(profiles.clusters[largest].tolist())
    scores = {} if score.mean is None else {"silhouette": score.values}
    if (sureness := model.sureness) is not None:
        scores["probability"] = sureness

    typical, borderline = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    for cluster in shown:
        members = np.flatnonzero(labels == cluster)
        # A small cluster must not offer the same row as both typical and borderline.
        n = min(EXAMPLE_ROWS, max(1, len(members) // 2))
        typical.append(typical_rows(data.values, members, score, n))
        if "silhouette" in scores:
            measure = scores[
                "probability" if VIEWS[run.method].sureness_finds_borders else "silhouette"
            ]
            borderline.append(borderline_rows(np.setdiff1d(members, typical[-1]), measure, n))
    edge = np.concatenate(borderline)

    measures = as_measures(table)[0]
    boxes = {c: measures[labels == c].quantile(figures.BOX_PERCENTILES) for c in shown}
    return Analysis(
        run,
        profiles,
        shown,
        labels,
        scores,
        np.concatenate(typical),
        edge,
        next_clusters(model.space, labels, edge) if len(edge) else edge,
        run_scatter(data, run, with_truth),
        pd.concat(boxes) if boxes else pd.DataFrame(),
        _against_classes(data, labels) if with_truth else None,
        _telling_columns(profiles, columns),
    )


def _against_classes(data: Data, labels: Integers) -> tuple[pd.DataFrame, float] | None:
    ari = agreement_with_truth(data, labels)
    if data.classes is None or ari is None:
        return None
    (codes, clusters), names = data.with_known_class(labels), data.classes[1]
    counts = pd.DataFrame({"class": codes, "cluster": clusters}).value_counts()
    return counts.unstack(fill_value=0).rename(index=dict(enumerate(names))), ari


def scatter_view(analysis: Analysis, names: Names) -> Figure:
    named = {
        key_entry(cluster, str(cluster + 1)): key_entry(cluster, title_of(cluster, names))
        for cluster, name in names.items()
        if name
    }
    key = [named.get(entry, entry) for entry in analysis.scatter.key]
    return analysis.scatter.but(title="Clusters", key=key)


def sizes_view(analysis: Analysis, names: Names) -> Figure:
    return figures.size_bars(analysis.profiles, analysis.titles(names))


def profiles_view(analysis: Analysis, names: Names) -> Figure:
    return figures.profile_grid(analysis.profiles, analysis.titles(names))


def distribution_view(analysis: Analysis, names: Names, feature: str) -> Figure:
    percentiles = analysis.percentiles[feature].unstack()
    return figures.distribution(analysis.profiles, feature, percentiles, analysis.titles(names))


def classes_view(analysis: Analysis, names: Names) -> Figure | None:
    if analysis.classes is None:
        return None
    return figures.cross_table(*analysis.classes, analysis.titles(names))


def means_table(analysis: Analysis, names: Names) -> pd.DataFrame:
    """Each feature's mean in each cluster and over all rows, those that differ most first."""
    profiles = analysis.profiles
    means = profiles.means.loc[analysis.shown].rename(analysis.titles(names)).T
    means["All rows"] = profiles.overall
    rows = [
        [feature, *(figures.mean_text(profiles, feature, mean) for mean in row)]
        for feature, row in means.loc[profiles.separation.index[:MOST_LISTED_FEATURES]].iterrows()
    ]
    return pd.DataFrame(rows, columns=["Feature", *means.columns])


def typical_table(data: Data, analysis: Analysis, names: Names) -> pd.DataFrame:
    return _rows_table(data, analysis, names, analysis.typical, {})


def borderline_table(data: Data, analysis: Analysis, names: Names) -> pd.DataFrame:
    nearest = [title_of(cluster, names) for cluster in analysis.next_best.tolist()]
    return _rows_table(data, analysis, names, analysis.borderline, {"Next nearest": nearest})


def _rows_table(
    data: Data, analysis: Analysis, names: Names, rows: Integers, extra: dict[str, list[str]]
) -> pd.DataFrame:
    """Rows as the table has them, with the features in which the clusters differ most."""
    places = data.prepared.rows[rows]
    table = pd.DataFrame(
        {
            "Cluster": [title_of(cluster, names) for cluster in analysis.labels[rows].tolist()],
            **extra,
            "Row": places + 1,
            **({} if data.names is None else {"Name": data.names.iloc[rows].tolist()}),
            **{
                name.capitalize(): _two_decimals(values[rows])
                for name, values in analysis.scores.items()
            },
        }
    )
    for feature in analysis.telling_columns:
        table[unused(feature, table)] = [
            _shortened(cell) for cell in data.dataset.frame[feature].iloc[places].tolist()
        ]
    return table.astype(str).fillna("–")


def _shortened(cell: object) -> object:
    """A computed number loses its tail of digits. One that somebody could have typed is kept."""
    if isinstance(cell, float) and rounded(cell, 12) != cell:
        return round(cell, 3) if abs(cell) >= 1 else rounded(cell, 4)
    return cell


def _two_decimals(values: Floats) -> list[str | None]:
    return [None if np.isnan(value) else f"{value:z.2f}" for value in values]


def unused(name: str, table: pd.DataFrame) -> str:
    """`name`, numbered if the table already has a column of that name."""
    taken, copy, free = {str(column).casefold() for column in table.columns}, 1, name
    while free.casefold() in taken:
        copy += 1
        free = f"{name} ({copy})"
    return free
