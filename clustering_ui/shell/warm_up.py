"""Compiling the kernels before anyone waits for them. Run as a module, it fills numba's cache."""

import numpy as np

import clustering


def compile_kernels() -> None:
    points = np.random.default_rng(0).normal(size=(60, 2))
    labels = clustering.kmeans(points, 2).labels
    clustering.silhouette(points, labels)
    clustering.dbscan(points, 0.5, 3)
    clustering.gaussian_mixture(points, 2)
    clustering.hdbscan(points)
    clustering.find_clusters(np.vstack([points, points + 9]))
    for metric in ("euclidean", "gower"):
        matrix = clustering.distances(points, metric)
    clustering.kmedoids(matrix, 2, metric="precomputed")
    clustering.hierarchy(np.array([[0, 1], [1, np.nan], [2, 3]]), "complete", allow_missing=True)
    clustering.quantize(np.arange(48).reshape(4, 4, 3), 2)


if __name__ == "__main__":
    compile_kernels()
