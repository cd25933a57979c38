"""JSON: a list of records, one record a line, or a table as pandas writes it."""

import itertools
import json
from dataclasses import replace
from functools import partial
from typing import Any

from clustering.errors import InputError

from ..grid import Grid, columns_named
from ..limits import check_cells, check_shape
from ..table import ReadOptions
from .decoding import decode
from .records import as_texts, records_grid, saved_as_numbers


def read_json(data: bytes, options: ReadOptions) -> Grid:
    # Loaded values take far more memory than their text. Half the commas may be inside words.
    check_cells(data.count(b",") // 2)
    _, encoding = decode(data, options.encoding)
    names, cells = _load(data, encoding)
    return records_grid(
        "json",
        columns_named(names),
        as_texts(cells),
        replace(options, encoding=encoding),
        "Read as JSON.",
        saved_as_numbers(cells),
        partial(_values, data, encoding),
    )


def _values(data: bytes, encoding: str) -> list[list[object]]:
    return _load(data, encoding)[1]


def _load(data: bytes, encoding: str) -> tuple[list[str], list[list[object]]]:
    try:
        records = json_records(decode(data, encoding)[0])
    except json.JSONDecodeError as error:
        raise InputError(
            f"The JSON is damaged or cut off at line {error.lineno}, character {error.colno}. "
            "Save it again."
        ) from error
    except (RecursionError, ValueError) as error:
        raise InputError("The JSON is nested too deeply, or holds an endless number.") from error
    names = list(dict.fromkeys(name for record in records for name in record))
    if not names:
        raise InputError('The JSON holds no table. It needs a list of records: [{"x": 1}, …].')
    check_shape(len(records), len(names))
    return names, [[record.get(name) for record in records] for name in names]


def json_records(text: str) -> list[dict[str, Any]]:
    """The table in some JSON, as flat records. {"size": {"x": 1}} gives the column size.x."""

    def flat(value: Any, name: str) -> dict[str, Any]:
        if isinstance(value, list) and (not name or all(type(v) in (int, float) for v in value)):
            value = dict(enumerate(value, 1))
        if not isinstance(value, dict):
            return {name: json.dumps(value, ensure_ascii=False) if type(value) is list else value}
        cells = {}
        for key, inner in value.items():
            key = f"{name}.{key}" if name else str(key)
            cells.update(flat(inner, key) if isinstance(inner, dict | list) else {key: inner})
        return cells

    def rows_in(value: Any) -> list[Any]:
        if not isinstance(value, dict):
            return value if isinstance(value, list) else []
        names, rows = value.get("columns"), records_in(value.get("data"))
        if isinstance(names, list) and rows and all(isinstance(row, list) for row in rows):
            return [dict(zip(map(str, names), row, strict=False)) for row in rows]
        wrapped = [rows for inner in value.values() if (rows := records_in(inner))]
        if wrapped:
            return max(wrapped, key=len)
        if all(isinstance(inner, list) for inner in value.values()):
            across = itertools.zip_longest(*value.values())
            return [dict(zip(value, row, strict=True)) for row in across]
        if not all(isinstance(inner, dict) for inner in value.values()):
            return []
        inner_keys = list(dict.fromkeys(key for inner in value.values() for key in inner))
        if len(inner_keys) <= len(value):  # a table has more rows than columns
            return [{"key": key, **inner} for key, inner in value.items()]
        return [{"key": key} | {n: c.get(key) for n, c in value.items()} for key in inner_keys]

    def records_in(value: Any) -> list[Any]:
        if isinstance(value, dict):
            return max(map(records_in, value.values()), key=len, default=[])
        is_table = isinstance(value, list) and all(isinstance(row, dict | list) for row in value)
        return value if is_table else []

    try:
        rows = rows_in(json.loads(text))
    except json.JSONDecodeError as error:
        if not error.msg.startswith("Extra data"):
            raise
        rows = [json.loads(line) for line in text.split("\n") if line.strip()]
    return [flat(row, "") for row in rows]
