"""Near neighbours under any metric: by a k-d tree where it has chords, else by all pairs."""

import numpy as np
import scipy

from clustering.arrays import Floats, Integers
from clustering.distance.edge import Source, as_space
from clustering.distance.space import Space
from clustering.kernels.kdtree import build_tree
from clustering.kernels.neighbours import kth_distances
from clustering.kernels.spanning_tree import spanning_tree
from clustering.validation import cluster_count


def k_distances(
    X: Source, min_samples: int, *, metric: str | None = None, sample_size: int | None = None
) -> Floats:
    """For each row, the least eps at which it is a core point.

    With `sample_size`, about that many evenly spaced rows are measured, against all the rows.
    """
    space = as_space(X, metric)
    k = cluster_count("min_samples", min_samples, len(space))
    every = max(1, len(space) // (sample_size or len(space)))
    if chords := space.metric.chords:
        return chords.to_distance(kth_distances(build_tree(chords.place(space.points)), k, every))
    measured = space.take(slice(None, None, every))
    distances = np.empty(len(measured))
    for rows, block in measured.blocks(space):
        distances[rows] = np.partition(block, k - 1)[:, k - 1]
    return distances


def nearest_rows(space: Space, k: int) -> tuple[Integers, Floats]:
    """Each row's k nearest, itself included, and their distances. Both are (n_rows, k)."""
    if chords := space.metric.chords:
        places = chords.place(space.points)
        lengths, found = scipy.spatial.KDTree(places).query(places, range(1, k + 1))
        return found, chords.to_distance(lengths)
    return nearest_rows_by_all_pairs(space, k)


def nearest_rows_by_all_pairs(space: Space, k: int) -> tuple[Integers, Floats]:
    """Slower than a k-d tree, but ties always go to the first rows."""
    found, distances = np.empty((len(space), k), np.int64), np.empty((len(space), k))
    for rows, block in space.blocks(space):
        row, other = np.nonzero(block <= np.partition(block, k - 1)[:, k - 1 : k])
        # With ties there are more than k candidates in a row, so they are sorted and cut short.
        ranked = other[np.lexsort((block[row, other], row))]
        found[rows] = ranked[np.searchsorted(row, range(len(block)))[:, None] + np.arange(k)]
        distances[rows] = np.take_along_axis(block, found[rows], axis=1)
    return found, distances


def reachability_tree(space: Space, cores: Floats) -> Floats:
    """The minimum spanning tree, where two rows are never nearer than either's core distance.

    It has n − 1 edges of (row, row, length). It grows from the first row; ties go to the lowest.
    """
    if chords := space.metric.chords:
        edges = spanning_tree(chords.place(space.points), chords.from_distance(cores))
        edges[:, 2] = chords.to_distance(edges[:, 2])
        return edges
    edges, newest = np.empty((len(space) - 1, 3)), 0
    # For each row outside the tree: its shortest edge to the tree, and that edge's other end.
    reach, sources = np.full(len(space), np.inf), np.zeros(len(space), np.int64)
    outside = np.ones(len(space), bool)
    for edge in edges:
        outside[newest], reach[newest] = False, np.inf
        distances = space.take([newest]).between(space)[0]
        lengths = np.maximum(distances, np.maximum(cores, cores[newest]))
        shorter = outside & (lengths < reach)
        reach[shorter], sources[shorter] = lengths[shorter], newest
        newest = int(reach.argmin())
        edge[:] = sources[newest], newest, reach[newest]
    return edges
