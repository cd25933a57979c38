"""Reading a clean CSV, with every check and guess, beside `pandas.read_csv`."""

import io

import numpy as np
import pandas as pd

from benchmarks.timing import race, run_races, same
from clustering import read_table

SHAPE = (100_000, 20)


def as_csv(values):
    frame = pd.DataFrame(values).add_prefix("feature_")
    return frame.to_csv(index=False).encode()


def difference(ours, theirs):
    return same(ours.frame.to_numpy(), theirs.to_numpy())


def tables():
    random = np.random.default_rng(7)
    files = {
        "floats": as_csv(random.normal(size=SHAPE)),
        "short integers": as_csv(random.integers(0, 100, SHAPE)),
    }
    for kind, content in files.items():
        race(
            f"Read a CSV of {SHAPE[0]:,} × {SHAPE[1]} {kind}",
            "pandas.read_csv",
            lambda content=content: pd.read_csv(io.BytesIO(content)),
            lambda content=content: read_table(content, "clean.csv"),
            difference,
        )


if __name__ == "__main__":
    run_races([tables])
