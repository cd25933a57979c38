"""Generated data sets. Each takes a row count, a noise level and a seed, and gives classes too."""

import numpy as np
from sklearn.datasets import make_blobs, make_circles, make_moons

from clustering.arrays import Floats, Integers

Sample = tuple[Floats, Integers | None]

SHEAR = np.array([[0.60834549, -0.63667341], [-0.40887718, 0.85253229]])


def blobs(n: int, noise: float, seed: int) -> Sample:
    points, classes = make_blobs(n, centers=4, cluster_std=noise, random_state=seed)
    return points, classes


def unequal_size(n: int, noise: float, seed: int) -> Sample:
    sizes = _split(n, (500, 100, 10))
    points, classes = make_blobs(3 * sizes[0], cluster_std=noise, random_state=seed)
    rows = np.concatenate([np.flatnonzero(classes == c)[:size] for c, size in enumerate(sizes)])
    return points[rows], classes[rows]


def unequal_variance(n: int, noise: float, seed: int) -> Sample:
    spreads = noise * np.array([1.0, 2.5, 0.5])
    points, classes = make_blobs(n, cluster_std=spreads, random_state=seed)
    return points, classes


def anisotropic(n: int, noise: float, seed: int) -> Sample:
    points, classes = make_blobs(n, cluster_std=noise, random_state=seed)
    return points @ SHEAR, classes


def moons(n: int, noise: float, seed: int) -> Sample:
    points, classes = make_moons(n, noise=noise, random_state=seed)
    return points, classes


def circles(n: int, noise: float, seed: int) -> Sample:
    points, classes = make_circles(n, noise=noise, factor=0.45, random_state=seed)
    return points, classes


def spirals(n: int, noise: float, seed: int) -> Sample:
    classes = np.arange(n) % 2
    # The square root spaces points evenly along each arm.
    turn = np.sqrt(np.linspace(0.03, 1, n)) * 3 * np.pi
    angle = turn + np.pi * classes
    points = np.column_stack([np.cos(angle), np.sin(angle)]) * turn[:, None] / (2 * np.pi)
    return points + np.random.RandomState(seed).normal(0, noise, (n, 2)), classes


def uniform(n: int, noise: float, seed: int) -> Sample:
    random = np.random.RandomState(seed)
    return random.uniform(0, 1, (n, 2)) + random.normal(0, noise, (n, 2)), None


def mixture_1d(n: int, noise: float, seed: int) -> Sample:
    random, sizes = np.random.RandomState(seed), _split(n, (2000, 2000, 600))
    parts = zip((0, 5, 3), (2, 5, 0.5), sizes, strict=True)
    values = np.concatenate([random.normal(mean, sd * noise, size) for mean, sd, size in parts])
    return values[:, None], np.repeat(np.arange(3), sizes)


def _split(n: int, shares: tuple[int, ...]) -> list[int]:
    """`n` rows in these proportions, the first part taking what rounding leaves."""
    rest = [max(1, n * share // sum(shares)) for share in shares[1:]]
    return [n - sum(rest), *rest]
