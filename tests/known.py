"""Known answers: the labs' numbers and the small cases on which the usual library call fails."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

import clustering

CASES = Path(__file__).parent / "cases"
ANSWERS = json.loads((Path(__file__).parent / "answers.json").read_text(encoding="utf-8"))
R_TABLES = Path(__file__).parent / "clustering" / "distance" / "oracle"
R_ANSWERS = json.loads((R_TABLES / "answers.json").read_text(encoding="utf-8"))


def people():
    """A mixed table with gaps, typed as R has it."""
    rating = pd.CategoricalDtype(["low", "medium", "high"], ordered=True)
    return pd.read_csv(R_TABLES / "people.csv", dtype={"rating": rating})


def case(name):
    """The features of a case, and its answer key if it has one."""
    frame = pd.read_csv(CASES / f"{name}.csv")
    truth = frame.pop("truth").to_numpy() if "truth" in frame else None
    return frame.select_dtypes("number").to_numpy(float), truth


def same_partition(first, second):
    """Whether two labellings are equal up to renaming, with noise in the same rows."""
    first, second = np.asarray(first), np.asarray(second)
    pairs = set(zip(first.tolist(), second.tolist(), strict=True))
    renaming = len(pairs) == len(set(first.tolist())) == len(set(second.tolist()))
    return renaming and np.array_equal(first == -1, second == -1)


def built_in(slug):
    """A built-in data set's features, unscaled."""
    dataset = clustering.load_dataset(slug)
    return dataset.frame[dataset.features].to_numpy(float)


def random_points(seed):
    """A small clustered table of any shape. Odd seeds are rounded, for ties and repeats."""
    random = np.random.default_rng(seed)
    n, d = random.integers(20, 400), random.choice([1, 2, 3, 4, 7, 13])
    points = random.normal(size=(n, d)) + 3 * random.normal(size=(4, d))[random.integers(4, size=n)]
    return points.round(1) if seed % 2 else points
