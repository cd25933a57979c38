"""Parquet files: from bytes to a grid, whose first row holds the column names."""

from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from clustering.errors import InputError

from ..grid import Grid, columns_named
from ..limits import check_bytes, check_shape
from ..table import ReadOptions
from .records import records_grid


def read_parquet(data: bytes, options: ReadOptions) -> Grid:
    try:
        table = _load(data)
        text = [_as_text(column) for column in table.columns]
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError("The Parquet file is damaged or cut off. Save it again.") from error
    numeric = [
        pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)
        for kind in table.schema.types
    ]
    return records_grid(
        "parquet",
        columns_named([_label(name) for name in table.column_names]),
        text,
        replace(options, encoding=None),
        "Read as Parquet.",
        stored=np.broadcast_to(np.array(numeric, bool)[:, None], (len(text), len(table))),
        typed=partial(_values, table),
    )


def _values(table: pa.Table) -> list[list[object]]:
    return [column.to_pylist() for column in table.columns]


def _load(data: bytes) -> pa.Table:
    """Measure before unpacking: a small file can hold a long cell a million times."""
    metadata = pq.read_metadata(pa.BufferReader(data))
    check_shape(metadata.num_rows, metadata.num_columns)
    for field in metadata.schema.to_arrow_schema():
        if pa.types.is_nested(field.type):
            raise InputError(
                f"Column “{field.name}” holds lists or records. "
                "Give each value a column of its own, or remove it."
            )
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    size = sum(group.total_byte_size for group in groups)
    size += metadata.num_rows * sum(max(column.length, 0) for column in metadata.schema)
    check_bytes(size, unpacked=True)
    file = pq.ParquetFile(pa.BufferReader(data), read_dictionary=metadata.schema.names)
    table = file.read(use_threads=False)
    table.validate(full=True)
    for chunk in (chunk for column in table.columns for chunk in column.chunks):
        if pa.types.is_dictionary(chunk.type):
            size += pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices)).as_py() or 0
    check_bytes(size, unpacked=True)
    return table


def _label(name: str) -> str:
    """pandas invents a name for an index that has none."""
    return "row" if name.startswith("__index_level_") else name


def _as_text(column: pa.ChunkedArray) -> pa.Array:
    try:
        return column.cast(pa.string()).combine_chunks()
    except pa.ArrowException:  # raw bytes, and types that Arrow cannot spell
        return pa.array([str(value or "") for value in column.to_pylist()], pa.string())
