"""How often `best_k` is right on fresh draws. Counts only; nothing is timed.

python -m benchmarks.verdict_rates [--draws 200] [--seed 2030]
"""

import argparse
import math
import sys
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.spatial.distance import pdist

from clustering.arrays import Floats
from clustering.evaluation.finding.found import Found

Random = np.random.Generator
Draw = tuple[Floats, int]
SPACING = 8.0
TARGET = 0.9


def size(random: Random) -> tuple[int, int]:
    """60 to 1,000 rows, evenly on a log scale, and 2 to 10 features."""
    return round(60 * (1000 / 60) ** random.random()), int(random.integers(2, 11))


def rotate(points: Floats, random: Random) -> Floats:
    return points @ np.linalg.qr(random.standard_normal((points.shape[1],) * 2)).Q


def one_group(random: Random, *, gaussian: bool, stretched: bool) -> Draw:
    n, d = size(random)
    points = random.standard_normal((n, d)) if gaussian else random.random((n, d))
    return (rotate(points * 30 ** random.random(d), random) if stretched else points), 1


def scattered(k: int, d: int, random: Random) -> Floats:
    return random.random((k, d))


def grid(k: int, d: int, random: Random) -> Floats:
    return np.pad(np.column_stack(divmod(np.arange(k), math.ceil(k**0.5))), ((0, 0), (0, d - 2)))


def line(k: int, d: int, random: Random) -> Floats:
    return np.outer(np.arange(k), np.eye(d)[0])


def close_pairs(k: int, d: int, random: Random) -> Floats:
    """Pairs of centres, with 5 to 50 times their own distance between the pairs."""
    sites = random.random((math.ceil(k / 2), d))
    sites *= random.uniform(5, 50) / pdist(sites).min(initial=1.0)
    steps = random.standard_normal(sites.shape)
    return np.vstack([sites, sites + steps / np.linalg.norm(steps, axis=1, keepdims=True)])[:k]


def blobs(
    random: Random, *, layout: Callable[[int, int, Random], Floats], even: bool = True
) -> Draw:
    """2 to 9 unit blobs, the closest two exactly `SPACING` apart."""
    (n, d), k = size(random), int(random.integers(2, 10))
    centers = layout(k, d, random)
    centers = rotate(centers * SPACING / pdist(centers).min(), random)
    shares = np.ones(k) if even else 10 ** random.random(k)
    labels = np.searchsorted(np.cumsum(shares) / shares.sum(), (np.arange(n) + 0.5) / n)
    return centers[labels] + random.standard_normal((n, d)), k


def gauss90(random: Random) -> Draw:
    return np.repeat([[4, 4], [1, 1], [4, -1]], 30, axis=0) + random.standard_normal((90, 2)), 3


FAMILIES: dict[str, Callable[[Random], Draw]] = {
    "Uniform": partial(one_group, gaussian=False, stretched=False),
    "Uniform, stretched and rotated": partial(one_group, gaussian=False, stretched=True),
    "One Gaussian": partial(one_group, gaussian=True, stretched=False),
    "One Gaussian, stretched and rotated": partial(one_group, gaussian=True, stretched=True),
    "Blobs at random": partial(blobs, layout=scattered),
    "Blobs on a grid": partial(blobs, layout=grid),
    "Blobs on a line": partial(blobs, layout=line),
    "Blobs in close pairs, far apart": partial(blobs, layout=close_pairs),
    "Blobs at random, sizes up to 10 to 1": partial(blobs, layout=scattered, even=False),
    "The `gauss90` recipe": gauss90,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=200)
    parser.add_argument("--seed", type=int, default=2030)
    options = parser.parse_args()
    print("| Data | Right |\n|---|---|")
    worst = options.draws
    for number, (name, draw) in enumerate(FAMILIES.items()):
        random = np.random.default_rng([options.seed, number])
        draws = (draw(random) for _ in range(options.draws))
        # This search settles best_k for both choose_k and gap_statistic.
        right = sum(Found.of(points).free.n_groups == truth for points, truth in draws)
        print(f"| {name} | {right}/{options.draws} |", flush=True)
        worst = min(worst, right)
    return int(worst < TARGET * options.draws)


if __name__ == "__main__":
    sys.exit(main())
