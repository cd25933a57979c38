"""How well and how fast `find_clusters` works.

python -m benchmarks.finding [--clouds] [--speed] [FOLDER ...]

A folder holds labelled sets. In `NAME.npz`, `X` has the rows and `labels` one or more reference
labellings, in which 0 is noise and is not scored. In `NAME.csv.gz`, `truth` has the class.
"""

import argparse
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score, silhouette_score

from clustering import find_clusters, read_table
from clustering.arrays import Floats

Random = np.random.Generator
LEAST_SPEED_UP, LEAST_NONE = 2.0, 0.9


def _size(random: Random) -> tuple[int, int]:
    return int(random.integers(100, 1500)), int(random.integers(2, 9))


def _normal(random: Random, shared: float = 0.0) -> Floats:
    n, d = _size(random)
    return random.normal(size=(n, d)) + shared * random.normal(size=(n, 1))


def _stretched(random: Random) -> Floats:
    points = _normal(random)
    return points @ random.normal(size=(points.shape[1],) * 2)


def _arc(random: Random, turn: float) -> Floats:
    angles = turn * random.random(_size(random)[0])
    noise = random.normal(0, random.uniform(0.04, 0.15), (len(angles), 2))
    return np.column_stack([np.cos(angles), np.sin(angles)]) + noise


def _parabola(random: Random) -> Floats:
    x, noise = _normal(random)[:, :2].T
    return np.column_stack([x, x**2 / 2 + noise / 4])


def _with_category(random: Random) -> Floats:
    points = _normal(random)
    return np.column_stack([points, np.eye(4)[random.integers(0, 4, len(points))]])


def _with_typo(random: Random) -> Floats:
    points = _normal(random)
    points[0] *= 50
    return points


CLOUDS: dict[str, Callable[[Random], Floats]] = {
    "Uniform": lambda random: random.random(_size(random)),
    "Gaussian, stretched": _stretched,
    "Lognormal": lambda random: np.exp(0.7 * _normal(random, 1)),
    "Heavy tails": lambda random: random.standard_t(3, _size(random)),
    "Parabola": _parabola,
    "Ring": lambda random: _arc(random, 2 * np.pi),
    "Horseshoe": lambda random: _arc(random, 4),
    "Five-point scales": lambda random: np.rint(3 + 0.8 * _normal(random, 1)).clip(1, 5),
    "Coin flips": lambda random: 1.0 * (_normal(random) > 0),
    "One category": _with_category,
    "One typo": _with_typo,
    "Counts": lambda random: 1.0 * random.poisson(np.exp(0.5 + 0.4 * _normal(random, 1))),
    "Shares of a whole": lambda random: random.dirichlet([2] * 4, _size(random)[0]),
    "Mostly zeros": lambda random: (_normal(random, 0.5) - 0.3).clip(0),
    "Gamma": lambda random: random.gamma(2, size=_size(random)),
}


def score_points(path: Path) -> dict[str, object]:
    stored = np.load(path)
    found = find_clusters(stored["X"].astype(float))
    scores = [adjusted_rand_score(t[t > 0], found.labels[t > 0]) for t in stored["labels"]]
    return {"ARI": max(scores), "k": found.n_clusters, "evidence": found.evidence}


def score_table(path: Path) -> dict[str, object]:
    cells = pd.read_csv(path, dtype=str, keep_default_na=False)
    cells = cells[cells.drop(columns="truth").ne("").any(axis=1)]
    truth = cells.pop("truth")
    table = read_table(cells.to_csv(index=False).encode(), "table.csv")
    found, told = find_clusters(table), find_clusters(table, k=truth.nunique())
    return {
        "ARI": adjusted_rand_score(truth, found.labels),
        "ARI, told k": adjusted_rand_score(truth, told.labels),
        "k": found.n_clusters,
        "evidence": found.evidence,
    }


def report_folder(folder: Path) -> None:
    rows = {path.stem: score_points(path) for path in sorted(folder.glob("*.npz"))}
    rows |= {path.name.split(".")[0]: score_table(path) for path in sorted(folder.glob("*.csv.gz"))}
    if not rows:
        sys.exit(f"{folder} has no .npz or .csv.gz files.")
    scores = pd.DataFrame.from_dict(rows, orient="index")
    by_grade = scores.groupby("evidence")["ARI"].agg(["size", "mean"])
    for part in scores, by_grade, scores.filter(like="ARI").mean():
        print(part.round(3).to_string(), end="\n\n", flush=True)


def report_clouds(draws: int, seed: int) -> bool:
    print("| One cloud | Graded `none` |\n|---|---|")
    worst = draws
    for number, (name, draw) in enumerate(CLOUDS.items()):
        random = np.random.default_rng([seed, number])
        right = sum(find_clusters(draw(random)).evidence == "none" for _ in range(draws))
        print(f"| {name} | {right}/{draws} |", flush=True)
        worst = min(worst, right)
    return worst >= LEAST_NONE * draws


def silhouette_sweep(points: Floats) -> object:
    fits = (KMeans(k, n_init=10, random_state=0).fit_predict(points) for k in range(2, 11))
    return max(silhouette_score(points, labels) for labels in fits)


def _seconds(work: Callable[[Floats], object], points: Floats) -> float:
    """The best of three, in CPU time."""
    times = []
    for _ in range(3):
        started = time.process_time()
        work(points)
        times.append(time.process_time() - started)
    return min(times)


def report_speed() -> bool:
    print("| Data | Rows | `find_clusters` | The sweep | Times as fast |\n|---|---|---|---|---|")
    worst = np.inf
    for n in 500, 5000:
        inputs = {
            "5 blobs, 2 features": make_blobs(n, centers=5, random_state=0)[0],
            "5 blobs, 10 features": make_blobs(n, 10, centers=5, random_state=0)[0],
            "Moons": make_moons(n, noise=0.08, random_state=0)[0],
            "One Gaussian, 5 features": np.random.default_rng(0).normal(size=(n, 5)),
        }
        for name, points in inputs.items():
            ours = _seconds(lambda X: find_clusters(X).text, points)
            theirs = _seconds(silhouette_sweep, points)
            times = f"{1000 * ours:,.0f} ms | {1000 * theirs:,.0f} ms | {theirs / ours:.1f}"
            print(f"| {name} | {n:,} | {times} |", flush=True)
            worst = min(worst, theirs / ours)
    return bool(worst >= LEAST_SPEED_UP)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--clouds", action="store_true")
    parser.add_argument("--speed", action="store_true")
    parser.add_argument("--draws", type=int, default=50)
    parser.add_argument("--seed", type=int, default=2029)
    options = parser.parse_args()
    if not (options.folders or options.clouds or options.speed):
        parser.error("Give a folder, --clouds or --speed.")
    for folder in options.folders:
        report_folder(folder)
    clouds_met = not options.clouds or report_clouds(options.draws, options.seed)
    speed_met = not options.speed or report_speed()
    return int(not (clouds_met and speed_met))


if __name__ == "__main__":
    sys.exit(main())
