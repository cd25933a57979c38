"""The grid of a format that names its columns, and saves each value with its type."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa

from ..grid import Grid, Heading, Mask, as_text
from ..table import Column, Format, ReadOptions


def records_grid(
    format: Format,
    columns: list[Column],
    text: list[pa.Array],
    options: ReadOptions,
    note: str,
    stored: Mask,
    typed: Callable[[], Sequence[Sequence[object]]] | None = None,
) -> Grid:
    """The names become the first row. `typed` loads the values again, by column.

    It should be a `partial`: the server cannot weigh what a lambda keeps alive.
    """
    pairs = zip(columns, text, strict=True)
    return Grid(
        format,
        [pa.concat_arrays([pa.array([column.name]), cells]) for column, cells in pairs],
        replace(options, separator=None, sheet=None, header_row=None),
        [note],
        stored=np.pad(stored, ((0, 0), (1, 0))),
        typed=partial(_typed_frame, typed) if typed else None,
        heading=Heading(0, 1, columns),
    )


def _typed_frame(load: Callable[[], Sequence[Sequence[object]]]) -> pd.DataFrame:
    columns = [pd.Series(cells, range(1, len(cells) + 1), object) for cells in load()]
    return pd.DataFrame(dict(enumerate(columns)))


def as_texts(columns: Sequence[Sequence[object]]) -> list[pa.Array]:
    return [pa.array(map(as_text, column), pa.string(), size=len(column)) for column in columns]


def saved_as_numbers(columns: Sequence[Sequence[object]]) -> Mask:
    return np.array([[type(cell) in (int, float) for cell in column] for column in columns], bool)
