"""What each cluster is like, in the table's own units."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from clustering.arrays import NOISE, Floats, Integers
from clustering.errors import InputError
from clustering.evaluation.silhouette import Silhouette

# A feature sets a cluster apart once its mean is this many standard deviations from the rest's.
NOTABLE = 0.6
MOST_DESCRIBED = 3
MOST_LEVELS = 50


@dataclass(frozen=True, eq=False)
class Profiles:
    """`means` and `contrasts` have a row for each of `clusters` and a column for each feature.

    A category gives one feature for each of its values, whose mean is a share; those are listed
    in `shares`. So are the boolean columns, the `flags`, which give one feature each.
    A contrast is the cluster's mean less the mean of all other rows, in standard
    deviations (`spreads`) of the whole table. `separation` is the share of each feature's variance
    that lies between clusters, greatest first.
    """

    clusters: Integers
    sizes: Integers
    n_noise: int
    means: pd.DataFrame
    overall: pd.Series
    spreads: pd.Series
    contrasts: pd.DataFrame
    separation: pd.Series
    shares: frozenset[str]
    flags: frozenset[str]

    def distinguishing(self, cluster: int) -> pd.Series:
        """The notable contrasts of a cluster, strongest first."""
        contrasts = self.contrasts.loc[cluster]
        notable = contrasts[contrasts.abs() >= NOTABLE]
        return notable.sort_values(key=lambda found: -found.abs().round(9), kind="stable")

    def describe(self, cluster: int) -> str:
        """One line, such as "high income, low spending"."""
        if len(self.clusters) == 1 and not self.n_noise:
            return "all the rows"
        phrases = []
        for feature, contrast in self.distinguishing(cluster).items():
            if feature not in self.shares:
                phrases.append(f"{'high' if contrast > 0 else 'low'} {feature}")
            elif contrast > 0:
                most = self.means.at[cluster, feature] > 0.5
                phrases.append(f"{'mostly' if most else 'often'} {feature}")
            elif feature in self.flags:
                few = self.means.at[cluster, feature] < 0.5
                phrases.append(f"{'seldom' if few else 'less often'} {feature}")
        return ", ".join(phrases[:MOST_DESCRIBED]) or "near the average on every feature"


def as_measures(table: pd.DataFrame) -> tuple[pd.DataFrame, frozenset[str]]:
    """The table as numbers, each category as 0 or 1 for its commonest values; and their names."""
    measures, shares = {}, set()
    for name, column in table.items():
        if pd.api.types.is_numeric_dtype(column):
            measures[str(name)] = column.to_numpy(float, na_value=np.nan)
            if pd.api.types.is_bool_dtype(column):
                shares.add(str(name))
            continue
        for level in column.value_counts().index[:MOST_LEVELS]:
            shares.add(share := f"{name} = {level}")
            measures[share] = np.where(column.isna(), np.nan, column.isin([level]))
    return pd.DataFrame(measures), frozenset(shares)


def profile_clusters(table: ArrayLike, labels: ArrayLike) -> Profiles:
    """Summarise each cluster of a table's rows. Missing cells are passed over, not filled in."""
    frame = pd.DataFrame(table)
    measures, shares = as_measures(frame)
    numbers = np.asarray(labels)
    if numbers.shape != (len(measures),) or numbers.dtype.kind not in "iu":
        raise InputError(
            f"The table has {len(measures):,} rows of features. Pass one whole-number label each."
        )
    clusters, sizes = np.unique(numbers[numbers != NOISE], return_counts=True)
    overall = measures.mean()
    centred = measures - overall
    spread = centred.std(ddof=0).where(measures.max() > measures.min())
    groups = centred.groupby(numbers)
    offsets, counts = groups.mean().reindex(clusters), groups.count().reindex(clusters)
    total = centred.count()
    # The centred values sum to zero, so the other rows' mean follows from the cluster's.
    contrasts = (offsets * total / (total - counts).where(counts < total) / spread).fillna(0.0)
    separation = ((offsets**2 * counts).sum() / total / spread**2).fillna(0.0)
    return Profiles(
        clusters,
        sizes,
        int((numbers == NOISE).sum()),
        measures.groupby(numbers).mean().reindex(clusters),
        overall,
        spread.fillna(0.0),
        contrasts,
        separation.sort_values(ascending=False, kind="stable"),
        shares,
        shares.intersection(map(str, frame.columns)),
    )


def typical_rows(points: Floats, members: Integers, score: Silhouette, n: int) -> Integers:
    """Of a cluster's rows, those nearest the others on average or, failing a score, its mean."""
    remoteness = score.within[members]
    if np.isnan(remoteness).all():
        remoteness = ((points[members] - points[members].mean(axis=0)) ** 2).sum(axis=1)
    return members[_lowest(remoteness, n)]


def borderline_rows(members: Integers, sureness: Floats, n: int) -> Integers:
    """Of a cluster's rows, those with the lowest silhouette or probability."""
    return members[_lowest(sureness[members], n)]


def _lowest(values: Floats, n: int) -> Integers:
    return np.argsort(values, kind="stable")[: min(n, int((~np.isnan(values)).sum()))]
