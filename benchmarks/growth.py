"""Each public function at a usual size and at ten times that: its time, and its peak memory."""

import tracemalloc

import numpy as np
import pandas as pd

import clustering as lab
from benchmarks.inputs import blobs, pixels, png
from benchmarks.timing import heading, ms, row, timed
from clustering.data.dataset import Dataset
from clustering.methods.mixture import Components
from clustering_ui.shell.warm_up import compile_kernels


def points(n):
    return (blobs(n, 2, 4),)


def labelled(n):
    return *points(n), lab.kmeans(*points(n), 4).labels


def table(n):
    return (pd.DataFrame(blobs(n, 10, 4)).add_prefix("x"),)


def column(n):
    return (blobs(n, 1, 4)[:, 0],)


def started(n):
    (X,) = points(n)
    return X, Components(np.full(4, 0.25), X[:4], np.stack([np.diag(X.var(axis=0))] * 4))


# Name, usual rows, how its work must grow, its input, and the call.
CALLS = [
    ("kmeans", 10_000, "n", points, lambda X: lab.kmeans(X, 8)),
    ("kmeans_steps", 10_000, "n", points, lambda X: lab.kmeans_steps(X, 8)),
    ("kmedoids", 500, "n²", points, lambda X: lab.kmedoids(X, 8)),
    ("distances", 500, "n²", points, lambda X: lab.distances(X, "gower")),
    ("fit", 10_000, "n", points, lambda X: lab.fit(X, "kmeans", k=8)),
    ("find_clusters", 2000, "n", points, lab.find_clusters),
    ("dbscan", 10_000, "n log n", points, lambda X: lab.dbscan(X, 0.3, 10)),
    ("k_distances", 10_000, "n log n", points, lambda X: lab.k_distances(X, 10)),
    ("sweep_eps", 10_000, "n √n", points, lambda X: lab.sweep_eps(X, 10)),
    ("hdbscan", 10_000, "n √n", points, lab.hdbscan),
    ("hierarchy", 2000, "n²", points, lab.hierarchy),
    ("gaussian_mixture", 10_000, "n", points, lambda X: lab.gaussian_mixture(X, 4)),
    ("mixture_steps", 10_000, "n", started, lambda *a: list(lab.mixture_steps(*a, max_iter=10))),
    ("select_mixture", 2000, "n", points, lambda X: lab.select_mixture(X, 9)),
    ("silhouette", 10_000, "n²", labelled, lab.silhouette),
    ("internal_scores", 2000, "n²", labelled, lab.internal_scores),
    ("label_scores", 10_000, "n", labelled, lambda X, y: lab.label_scores(X[:, 0] > 0, y)),
    ("gap_statistic", 500, "n", points, lambda X: lab.gap_statistic(X, 10)),
    ("sweep_k", 2000, "n", points, lambda X: lab.sweep_k(X, 10)),
    (
        "cluster_stability",
        500,
        "n",
        lambda n: (lab.sweep_k(*points(n), 10),),
        lab.cluster_stability,
    ),
    ("choose_k", 500, "n²", points, lambda X: lab.choose_k(X, 10)),
    (
        "kernel_density",
        5000,
        "n",
        points,
        lambda X: lab.kernel_density(X[:, 0]).density(X[:200, 0]),
    ),
    ("plant_outliers", 10_000, "n", column, lambda x: lab.plant_outliers(x, 20, 10)),
    ("flag_outliers", 10_000, "n", column, lambda x: lab.flag_outliers(x, quantile=0.01)),
    ("load_dataset", 10_000, "n", lambda n: (n,), lambda n: lab.load_dataset("moons", n=n)),
    ("prepare", 10_000, "n", table, lambda frame: lab.prepare(Dataset.of(frame))),
    (
        "profile_clusters",
        10_000,
        "n",
        labelled,
        lambda X, y: lab.profile_clusters(pd.DataFrame(X), y),
    ),
    (
        "read_table",
        10_000,
        "n",
        lambda n: (table(n)[0].to_csv().encode(),),
        lambda b: lab.read_table(b, "t.csv"),
    ),
    ("read_image", 300_000, "n", lambda n: (png(n),), lab.read_image),
    ("quantize", 300_000, "n", lambda n: (pixels(n),), lambda image: lab.quantize(image, 16)),
]


def measure(call, arguments):
    seconds = timed(lambda: call(*arguments))[0]
    tracemalloc.start()
    call(*arguments)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak


def main():
    untimed = {name for name in lab.__all__ if name.islower()} - {call[0] for call in CALLS}
    assert not untimed, untimed
    compile_kernels()
    heading(
        "Function", "Rows", "Time", "At 10× the rows", "Work grows as", "Time grew", "Memory grew"
    )
    for name, n, growth, make, call in CALLS:
        (seconds, peak), (more_seconds, higher) = (measure(call, make(m)) for m in (n, 10 * n))
        grew = f"{more_seconds / seconds:.0f}×", f"{higher / peak:.0f}×"
        row(f"`{name}`", f"{n:,}", ms(seconds), ms(more_seconds), growth, *grew)


if __name__ == "__main__":
    main()
