"""Awkward, large and damaged files, made afresh."""

import io
import zipfile

import numpy as np
import pandas as pd
from PIL import Image

from clustering.data.tables import limits


def csv(values):
    return pd.DataFrame(values).add_prefix("x").to_csv(index=False).encode()


def normal(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


def digits(n_rows, n_columns, seed=0):
    """The most cells for the fewest bytes."""
    text = np.full((n_rows, 2 * n_columns), ord(","), np.uint8)
    text[:, ::2] = np.random.default_rng(seed).integers(48, 58, (n_rows, n_columns), np.uint8)
    text[:, -1] = ord("\n")
    return ",".join(f"x{i}" for i in range(n_columns)).encode() + b"\n" + text.tobytes()


def saved(write):
    write(file := io.BytesIO())
    return file.getvalue()


def picture(side, kind="JPEG", seed=0, **options):
    colours = np.random.default_rng(seed).integers(0, 256, (40, 40, 3), np.uint8)
    image = Image.fromarray(colours).resize((side, side), Image.Resampling.BILINEAR)
    return saved(lambda file: image.save(file, kind, **options))


def parquet(values):
    return saved(pd.DataFrame(values).add_prefix("x").to_parquet)


def workbook(values):
    return saved(lambda file: pd.DataFrame(values).add_prefix("x").to_excel(file, index=False))


def swollen_workbook():
    """Small, but past the limit once unpacked."""
    file = io.BytesIO(workbook(normal(5, 2)))
    with (
        zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/worksheets/sheet2.xml", "w") as sheet,
    ):
        for _ in range((limits.MAX_UNPACKED_BYTES >> 20) + 1):
            sheet.write(b" " * 2**20)
    return file.getvalue()


AWKWARD = {
    "one-row": csv(normal(1, 3)),
    "two-rows": csv(normal(2, 2)),
    "three-rows": csv(normal(3, 2)),
    "one-column": csv(normal(30, 1)),
    "constant-column": csv(normal(30, 3) * [1, 0, 1]),
    "all-rows-equal": csv(np.ones((30, 3))),
    "all-but-one-equal": csv(np.vstack([np.ones((29, 2)), [2, 3]])),
    "two-places": csv(np.tile([[1.5, 2.5], [3.5, 4.5]], (15, 1))),
    "on-a-line": csv(normal(30, 1) * [1, 1, 1]),
    "huge": csv(normal(30, 2) * 1e90),
    "too-huge": csv(normal(30, 2) * 1e300),
    "tiny": csv(normal(30, 2) * 1e-90),
    "too-tiny": csv(normal(30, 2) * 1e-310),
    "huge-and-tiny": csv(normal(30, 2) * [1e90, 1e-90]),
    "far-from-zero": csv(normal(30, 2) + 1e14),
    "infinities": csv(np.where(normal(30, 3, seed=1) > 1.5, np.inf, normal(30, 3))),
    "wider-than-tall": csv(normal(5, 60)),
}

# Each with the words that must be in its refusal.
PAST_A_LIMIT = {
    "rows.csv": (lambda: digits(limits.MAX_ROWS + 1, 2), "rows"),
    "columns.csv": (lambda: digits(3, limits.MAX_COLUMNS + 1), "columns"),
    "cells.csv": (lambda: digits(limits.MAX_CELLS // 100 + 1, 100), "cells"),
    "swollen.xlsx": (swollen_workbook, "unpacked"),
    "swollen.parquet": (lambda: parquet(np.zeros((400_000, 60), np.int8)), "cells"),
    "cut.xlsx": (lambda: workbook(normal(50, 3))[:-200], "damaged"),
    "cut.parquet": (lambda: parquet(normal(50, 3))[:-200], "damaged"),
    "pixels.png": (lambda: saved(lambda f: Image.new("1", (8001, 8000)).save(f, "PNG")), "mega"),
    "cut.png": (lambda: picture(200, "PNG")[:-2000], "cut short"),
}
