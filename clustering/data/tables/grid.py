"""The one shape that every format is brought to: all of a file's cells, as text."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .table import Format, ReadOptions

Mask = NDArray[np.bool_]
Rows = NDArray[np.intp]


@dataclass(frozen=True)
class Grid:
    """Cells by column, from the file's first row. Unlike a `Table`, it counts rows from 0."""

    format: Format
    columns: list[pa.Array]  # a null marks a cell that its row stops short of
    options: ReadOptions  # with the choices that the format has settled
    notes: list[str] = field(default_factory=list)
    sheets: tuple[str, ...] = ()
    stored: Mask | None = None  # (columns, rows): cells saved as numbers, not as text
    typed: Callable[[], pd.DataFrame] | None = None  # the cells with their types, if they have any

    @cached_property
    def text(self) -> list[pa.Array]:
        """The columns with no nulls and no spaces round their cells."""
        return [_trim(column.fill_null("")) for column in self.columns]

    @cached_property
    def filled(self) -> Mask:
        """(columns, rows): the cells that hold something."""
        return np.array([lengths(column) > 0 for column in self.text])

    def row(self, index: int) -> list[str]:
        return [column[index].as_py() for column in self.text]


def _trim(column: pa.Array) -> pa.Array:
    """Most columns are plain ASCII with no space below the header, and need not be rewritten."""
    top, rest = column[:1], pa.concat_arrays([column[1:]])
    if np.frombuffer(rest.buffers()[2], np.int8).min(initial=127) > ord(" "):
        return pa.concat_arrays([pc.utf8_trim_whitespace(top), rest])
    return pc.utf8_trim_whitespace(column)


def lengths(cells: pa.Array) -> NDArray[np.int32]:
    return np.asarray(pc.binary_length(cells))


def mask(condition: pa.Array) -> Mask:
    return np.asarray(condition, dtype=bool)


def matches(cells: pa.Array, pattern: str) -> Mask:
    """Which cells match the pattern from end to end, in any case."""
    return mask(pc.match_substring_regex(cells, f"(?i)^(?:{pattern})$"))
