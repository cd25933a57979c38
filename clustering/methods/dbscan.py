"""DBSCAN, in memory that does not depend on eps."""

from dataclasses import dataclass

import numpy as np

from clustering.arrays import NOISE, Floats, Integers, Mask
from clustering.distance.edge import Source, as_space
from clustering.distance.space import Space
from clustering.errors import InputError
from clustering.kernels.dbscan import grow_clusters
from clustering.kernels.kdtree import build_tree
from clustering.kernels.neighbours import have_neighbours
from clustering.methods.eps_suggestion import suggest_eps
from clustering.methods.eps_sweep import EPS_SLACK
from clustering.methods.method import EVERY_METRIC, Assignment, Method, Settings
from clustering.validation import positive_number, whole_number

# Past this many features a k-d tree prunes little, and nearly all pairs of rows are read.
FEW_FEATURES = 10
MOST_SECONDS = 20


@dataclass(frozen=True)
class DBSCAN:
    """`order` lists the clustered rows as the queue took them in.

    `reached_from` is the core row that put each row in the queue: the row itself for the first
    of a cluster, and -1 for noise.
    """

    labels: Integers
    core: Mask
    order: Integers
    reached_from: Integers


def dbscan(X: Source, eps: float, min_samples: int, *, metric: str | None = None) -> DBSCAN:
    """Grow clusters from core points, which have `min_samples` points (self included) in `eps`.

    Clusters start from rows in order, and a border point joins the first to reach it.
    """
    space, unit = as_space(X, metric).in_working_units()
    radius = min(positive_number("eps", eps) / unit * EPS_SLACK, 1e150)
    min_samples = min(whole_number("min_samples", min_samples, 1), len(space) + 1)
    if not (chords := space.metric.chords):
        return _by_all_pairs(space, radius, min_samples)
    tree = build_tree(chords.place(space.points))
    reach = float(chords.from_distance(np.asarray(radius))) ** 2
    core = have_neighbours(tree, min_samples, reach)
    labels, order, reached_from = grow_clusters(tree, reach, core)
    return DBSCAN(labels, core, order, reached_from)


def _by_all_pairs(space: Space, radius: float, min_samples: int) -> DBSCAN:
    """The same queue with no k-d tree. All the rows that wait in it are taken at once."""
    counts = [(block <= radius).sum(axis=1) for _, block in space.blocks(space)]
    core = np.concatenate(counts) >= min_samples
    labels, reached_from = np.full((2, len(space)), NOISE)
    order: list[int] = []
    for seed in np.flatnonzero(core):
        if labels[seed] != NOISE:
            continue
        cluster, queue, reached_from[seed] = labels.max() + 1, np.array([seed]), seed
        while len(queue):
            labels[queue] = cluster
            order += queue.tolist()
            spreading, free = queue[core[queue]], np.flatnonzero(labels == NOISE)
            if len(spreading) == 0:
                break
            first = _first_within(space.take(free), space.take(spreading), radius)
            free, first = free[first != NOISE], first[first != NOISE]
            reached_from[free] = spreading[first]
            queue = free[np.argsort(first, kind="stable")]
    return DBSCAN(labels, core, np.array(order, np.int64), reached_from)


def _first_within(space: Space, among: Space, radius: float) -> Integers:
    """For each row, the first of `among` within `radius`, or -1."""
    first = np.empty(len(space), np.int64)
    for rows, block in space.blocks(among):
        near = block <= radius
        first[rows] = np.where(near.any(axis=1), near.argmax(axis=1), NOISE)
    return first


def neighbours_of(space: Space, row: int, eps: float) -> Integers:
    """The rows within `eps` of one row, itself included."""
    distances: Floats = space.take([row]).between(space)[0]
    # This allows for values, such as timestamps, that are large beside eps.
    rounding = 4 * np.spacing(np.nanmax(np.abs(space.points[row])))
    return np.flatnonzero(distances <= eps * EPS_SLACK + rounding)


def all_pairs_cost(space: Space) -> float:
    """Seconds to measure every pair of rows once."""
    per_feature = 1e-10 if space.metric.chords else 2e-9
    return per_feature * len(space) ** 2 * space.n_features


def _has_quick_search(space: Space) -> bool:
    return space.metric.chords is not None and space.n_features <= FEW_FEATURES


def _cost(space: Space, _: Settings) -> float:
    if _has_quick_search(space):
        return 3e-7 * len(space) * space.n_features**2
    return all_pairs_cost(space)


def _check_affordable(space: Space, _: Settings) -> None:
    """A sample is less dense than its data, so it cannot stand for them."""
    if _has_quick_search(space) or all_pairs_cost(space) <= MOST_SECONDS:
        return
    most = int(len(space) * (MOST_SECONDS / all_pairs_cost(space)) ** 0.5)
    remedy = f"at most {FEW_FEATURES} features" if space.metric.chords else "use Euclidean distance"
    raise InputError(
        f"With {space.n_features:,} features, DBSCAN takes at most {most:,} rows. "
        f"Keep fewer rows, or {remedy}."
    )


def _suggest(space: Space, given: Settings) -> Settings:
    if "eps" in given:
        return {}
    usual = int(np.clip(len(space) ** 0.5 / 3, 3, 20))
    min_samples = min(len(space), given.get("min_samples", usual))
    return {"min_samples": min_samples, "eps": suggest_eps(space, min_samples)}


def _assign(result: DBSCAN, rows: Assignment) -> Integers:
    """A new row joins its nearest core point, if that is within eps."""
    if not result.core.any():
        return np.full(len(rows.new), NOISE)
    cores = np.flatnonzero(result.core)
    nearest, distances = rows.new.nearest(rows.fitted.take(cores))
    within = distances <= rows.settings["eps"] * EPS_SLACK
    labels = np.where(within, result.labels[cores[nearest]], NOISE)
    # A fitted border point stays with the first cluster that reached it, however near another is.
    borders = np.flatnonzero(~result.core & (result.labels != NOISE))
    if len(borders):
        nearest, distances = rows.new.nearest(rows.fitted.take(borders))
        labels = np.where(distances == 0, result.labels[borders[nearest]], labels)
    return labels


METHOD = Method[DBSCAN](
    name="DBSCAN",
    defaults={"eps": 0.5, "min_samples": 5},
    fit=dbscan,
    cost=_cost,
    metrics=EVERY_METRIC,
    check=_check_affordable,
    suggest=_suggest,
    assign=_assign,
)
