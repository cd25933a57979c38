"""The `clustering` package beside its peers, which may use every core."""

import sys
from functools import partial

import numpy as np
from dbscan import DBSCAN as grid_dbscan
from hdbscan import HDBSCAN as BoruvkaHDBSCAN
from kmedoids import fasterpam
from scipy.cluster.hierarchy import linkage
from sklearn.cluster import DBSCAN, HDBSCAN, KMeans
from sklearn.metrics import adjusted_rand_score, pairwise_distances, silhouette_score
from sklearn.mixture import GaussianMixture

import clustering
from benchmarks.inputs import blobs, shape, uniform
from benchmarks.timing import SKLEARN, no_higher, race, run_races, same


def inertias(ours, theirs):
    return no_higher("inertia", 1e-3)(ours.inertia, theirs.inertia_)


def agreement(ours, theirs):
    """Peers give a border point, or one at a tied distance, to either side."""
    ari = adjusted_rand_score(ours.labels, theirs)
    return f"ARI {ari:.3f}", ari > 0.97


def lloyd():
    for X, kind in [
        (blobs(100_000, 2), "blobs"),
        (uniform(100_000, 2), "uniform"),
        (blobs(50_000, 50), "blobs"),
        (blobs(50_000, 50, spread=12), "overlapping"),
    ]:
        race(
            f"Lloyd, same start, {shape(X, kind)}",
            SKLEARN,
            lambda X=X: KMeans(10, init=X[:10], n_init=1).fit(X),
            lambda X=X: clustering.kmeans(X, 10, init=X[:10]),
            inertias,
        )


def kmeans():
    for X, k, kind in [
        (blobs(1500, 2), 10, "blobs"),
        (blobs(100_000, 2), 10, "blobs"),
        (uniform(20_000, 2), 10, "uniform"),
        (blobs(20_000, 10, 30, spread=4), 30, "overlapping"),
        (blobs(10_000, 64), 10, "blobs"),
        (uniform(10_000, 64), 10, "uniform"),
    ]:
        race(
            f"Default k-means, k = {k}, {shape(X, kind)}",
            "`KMeans(n_init=10)`",
            lambda X=X, k=k: KMeans(k, n_init=10, random_state=0).fit(X),
            lambda X=X, k=k: clustering.kmeans(X, k),
            inertias,
        )


def kmedoids():
    for X, k, kind in [
        (blobs(1000, 2), 10, "blobs"),
        (blobs(5000, 2), 10, "blobs"),
        (blobs(3000, 20, 3, spread=4), 3, "overlapping"),
        (uniform(3000, 10), 30, "uniform"),
    ]:
        matrix = pairwise_distances(X)
        costs = no_higher("cost", 5e-3)
        for given, ours, peers_matrix in [
            ("points", partial(clustering.kmedoids, X), partial(pairwise_distances, X)),
            ("distances", partial(clustering.kmedoids, matrix, metric="precomputed"), matrix.view),
        ]:
            race(
                f"k-medoids from {given}, k = {k}, {shape(X, kind)}",
                "`kmedoids` package",
                lambda k=k, square=peers_matrix: fasterpam(square(), k, random_state=0).loss,
                lambda k=k, ours=ours: ours(k).cost,
                costs,
            )


def silhouette():
    for X in [blobs(1500, 2), blobs(20_000, 2), blobs(10_000, 10), blobs(10_000, 64)]:
        labels = clustering.kmeans(X, 10).labels
        race(
            f"Exact silhouette, {shape(X, 'blobs')}",
            SKLEARN,
            lambda X=X, labels=labels: silhouette_score(X, labels),
            lambda X=X, labels=labels: clustering.silhouette(X, labels).mean,
            same,
        )


def dbscan():
    large = blobs(100_000, 2)
    for X, eps, kind in [
        (blobs(1500, 2), 0.5, "blobs"),
        (large, 0.3, "blobs"),
        (blobs(20_000, 10), 2.2, "blobs"),
        (uniform(20_000, 10), 0.55, "uniform"),
        (blobs(10_000, 64), 9.5, "blobs"),
    ]:
        race(
            f"DBSCAN, eps {eps}, {shape(X, kind)}",
            SKLEARN,
            lambda X=X, eps=eps: DBSCAN(eps, min_samples=10).fit(X).labels_,
            lambda X=X, eps=eps: clustering.dbscan(X, eps, 10),
            agreement,
        )
    race(
        f"DBSCAN, eps 0.3, {shape(large, 'blobs')}",
        "`dbscan` package",
        lambda: grid_dbscan(large, 0.3, 10)[0],
        lambda: clustering.dbscan(large, 0.3, 10),
        agreement,
    )


def hdbscan():
    for X in [blobs(1500, 2), blobs(20_000, 2), blobs(5000, 10), blobs(3000, 64)]:
        race(
            f"HDBSCAN, {shape(X, 'blobs')}",
            SKLEARN,
            lambda X=X: HDBSCAN(15, copy=True).fit(X).labels_,
            lambda X=X: clustering.hdbscan(X),
            agreement,
        )
    large = blobs(100_000, 2)
    race(
        f"HDBSCAN, {shape(large, 'blobs')}",
        "`hdbscan` package",
        # The package leaves the point itself out of min_samples.
        lambda: BoruvkaHDBSCAN(15, 14, approx_min_span_tree=False).fit(large).labels_,
        lambda: clustering.hdbscan(large),
        agreement,
    )


def ward():
    for X in [blobs(500, 2), blobs(10_000, 2), blobs(5000, 64)]:
        race(
            f"Ward, {shape(X, 'blobs')}",
            "SciPy",
            lambda X=X: linkage(X, "ward")[:, 2],
            lambda X=X: clustering.hierarchy(X).heights,
            same,
        )


def mixtures():
    def peer(X):
        options = {"tol": 1e-6, "max_iter": 1000, "random_state": 0}
        return min(GaussianMixture(k, **options).fit(X).bic(X) for k in range(1, 10))

    lab = clustering.load_dataset("mixture-1d").frame[["x"]].to_numpy()
    for X, kind in [(lab, "lab"), (blobs(5000, 2, 4), "blobs"), (blobs(3000, 10, 4, 4), "blobs")]:
        race(
            f"`select_mixture` to 9, {shape(X, kind)}",
            "`GaussianMixture(tol=1e-6)`",
            lambda X=X: peer(X),
            lambda X=X: clustering.select_mixture(X, 9).best.bic,
            no_higher("best BIC", 1e-5),
        )


def gap():
    def log_w(X):
        return np.log([KMeans(k, n_init=10, random_state=0).fit(X).inertia_ for k in range(1, 11)])

    def peer(X):
        random = np.random.default_rng(0)
        references = [log_w(random.uniform(X.min(0), X.max(0), X.shape)) for _ in range(20)]
        return np.mean(references, axis=0) - log_w(X)

    for X in [blobs(90, 2, 3), blobs(5000, 2, 3)]:
        race(
            f"Gap statistic, k ≤ 10, 20 references, {shape(X, 'blobs')}",
            "`KMeans(n_init=10)` loop",
            lambda X=X: peer(X),
            lambda X=X: clustering.gap_statistic(X, 10).gap,
            # The two draw different reference samples.
            lambda ours, theirs: same(ours, theirs, 0.1),
        )


if __name__ == "__main__":
    run_races(
        [lloyd, kmeans, kmedoids, silhouette, dbscan, hdbscan, ward, mixtures, gap], sys.argv[1:]
    )
