"""The rest of the public functions that have a peer, each on a small and a large input."""

import io
import sys

import numpy as np
import pandas as pd
from PIL import Image
from scipy.cluster.hierarchy import linkage
from scipy.stats import gaussian_kde
from sklearn import metrics
from sklearn.cluster import DBSCAN, KMeans
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import StandardScaler

import clustering
from benchmarks.inputs import blobs, png, shape, uniform
from benchmarks.timing import SKLEARN, no_higher, race, run_races, same
from clustering.data.dataset import Dataset


def mixture():
    for X, kind in [(blobs(1500, 2, 4), "blobs"), (blobs(30_000, 10, 4, 6), "overlapping")]:
        race(
            f"`gaussian_mixture`, 4 components, {shape(X, kind)}",
            "`GaussianMixture(n_init=4, tol=1e-6)`",
            lambda X=X: GaussianMixture(4, n_init=4, tol=1e-6, random_state=0).fit(X).bic(X),
            lambda X=X: clustering.gaussian_mixture(X, 4).bic,
            no_higher("BIC", 1e-4),
        )


def linkages():
    for X in [blobs(500, 10), blobs(5000, 2)]:
        for name in ("single", "complete", "average"):
            race(
                f"`hierarchy`, {name}, {shape(X, 'blobs')}",
                "SciPy",
                lambda X=X, name=name: linkage(X, name)[:, 2],
                lambda X=X, name=name: clustering.hierarchy(X, name).heights,
                same,
            )


def neighbours():
    for X in [uniform(1500, 2), uniform(100_000, 2), uniform(10_000, 10), uniform(5000, 64)]:
        race(
            f"`k_distances`, {shape(X, 'uniform')}",
            SKLEARN,
            lambda X=X: NearestNeighbors(n_neighbors=10).fit(X).kneighbors(X)[0][:, -1],
            lambda X=X: clustering.k_distances(X, 10),
            same,
        )
    eps = np.linspace(0.05, 0.5, 20)
    for X in [blobs(1500, 2), blobs(20_000, 2)]:
        race(
            f"`sweep_eps`, 20 values, {shape(X, 'blobs')}",
            "`DBSCAN` loop",
            lambda X=X: [DBSCAN(e, min_samples=10).fit(X).labels_.max() + 1 for e in eps],
            lambda X=X: clustering.sweep_eps(X, 10).n_clusters(eps),
            same,
        )


def sweeps():
    def within(X, labels):
        return sum(X[labels == c].var(axis=0).sum() * (labels == c).sum() for c in set(labels))

    for X in [blobs(500, 2, 4), blobs(20_000, 10, 4, 4)]:
        race(
            f"`sweep_k` to 10, {shape(X, 'blobs')}",
            "`KMeans(n_init=10)` loop",
            lambda X=X: [KMeans(k, n_init=10, random_state=0).fit_predict(X) for k in range(1, 11)],
            lambda X=X: clustering.sweep_k(X, 10).labels,
            lambda ours, theirs, X=X: no_higher("total inertia", 1e-3)(
                *(sum(within(X, labels) for labels in fits) for fits in (ours, theirs))
            ),
        )


def scores():
    internal = metrics.silhouette_score, metrics.calinski_harabasz_score
    internal += (metrics.davies_bouldin_score,)
    for X in [blobs(500, 2, 4), blobs(5000, 64, 4)]:
        labels = clustering.kmeans(X, 4).labels
        race(
            f"`internal_scores`, {shape(X, 'blobs')}",
            SKLEARN,
            lambda X=X, y=labels: [score(X, y) for score in internal],
            lambda X=X, y=labels: [
                s.value for s in clustering.internal_scores(X, y).scores.values()
            ],
            same,
        )

    def peer(truth, labels):
        metrics.homogeneity_completeness_v_measure(truth, labels)
        for score in ("mutual_info", "normalized_mutual_info", "adjusted_rand"):
            getattr(metrics, f"{score}_score")(truth, labels)
        return metrics.adjusted_mutual_info_score(truth, labels)

    for n in (1500, 100_000):
        pair = np.random.default_rng(7).integers(0, 6, (2, n))
        race(
            f"`label_scores`, {n:,} rows",
            SKLEARN,
            lambda pair=pair: peer(*pair),
            lambda pair=pair: clustering.label_scores(*pair).scores["ami"].value,
            same,
        )


def density():
    for n in (500, 100_000):
        x = blobs(n, 1, 3)[:, 0]
        at = np.linspace(x.min(), x.max(), 300)
        race(
            f"`kernel_density` at 300 places, {n:,} values",
            "SciPy",
            lambda x=x, at=at: gaussian_kde(x, 0.3 / x.std(ddof=1))(at),
            lambda x=x, at=at: clustering.kernel_density(x, 0.3).density(at),
            lambda ours, theirs: same(ours, theirs, 1e-4),
        )


def inputs():
    for n in (1500, 200_000):
        frame = pd.DataFrame(blobs(n, 10)).add_prefix("x")
        race(
            f"`prepare`, standardising {n:,} × 10",
            "`StandardScaler`",
            lambda frame=frame: StandardScaler().fit_transform(frame),
            lambda frame=frame: clustering.prepare(Dataset.of(frame), scaling="standard").values,
            lambda ours, theirs: same(ours, theirs, 1e-2),
        )
    for n in (100_000, 4_000_000):
        file = png(n)
        race(
            f"`read_image`, PNG of {n:,} pixels",
            "Pillow",
            lambda file=file: np.asarray(Image.open(io.BytesIO(file)).convert("RGB")),
            lambda file=file: clustering.read_image(file),
            same,
        )


if __name__ == "__main__":
    run_races([mixture, linkages, neighbours, sweeps, scores, density, inputs], sys.argv[1:])
