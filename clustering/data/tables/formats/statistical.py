"""SPSS and Stata files, with their value labels and their codes for missing values."""

import pickle
import subprocess
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from clustering.errors import InputError

from .. import limits
from ..grid import Grid, as_text
from ..table import Column, Declared, Format, ReadOptions
from .records import as_texts, records_grid, saved_as_numbers

PROGRAMS = {"spss": "SPSS", "stata": "Stata"}
FUNCTIONS = {"spss": "read_sav", "stata": "read_dta"}
SCRIPT = Path(__file__).with_name("readstat_process.py")
MOST_SECONDS = 120


def read_spss(data: bytes, options: ReadOptions) -> Grid:
    return _read("spss", data, options)


def read_stata(data: bytes, options: ReadOptions) -> Grid:
    return _read("stata", data, options)


def _read(format: Format, data: bytes, options: ReadOptions) -> Grid:
    cells, about = _load(format, data)
    columns = [
        Column(name, i, declared=_declared(about, name, set(values) - {None, ""}))
        for i, (name, values) in enumerate(cells.items())
    ]
    values = list(cells.values())
    return records_grid(
        format,
        columns,
        as_texts(values),
        replace(options, encoding=None),
        f"Read as {PROGRAMS[format]} data.",
        saved_as_numbers(values),
        partial(_values, format, data),
    )


def _values(format: Format, data: bytes) -> list[list[Any]]:
    return list(_load(format, data)[0].values())


def _load(format: Format, data: bytes) -> tuple[dict[str, list[Any]], Any]:
    most = (limits.MAX_ROWS, limits.MAX_CELLS, limits.MAX_UNPACKED_BYTES)
    command = [sys.executable, "-P", str(SCRIPT), FUNCTIONS[format], *map(str, most)]
    try:
        done = subprocess.run(
            command, input=data, capture_output=True, timeout=MOST_SECONDS, check=True
        )
    except subprocess.SubprocessError as error:
        raise InputError(
            f"The {PROGRAMS[format]} file is damaged, cut off or locked with a password. "
            "Save it again, or export it as CSV."
        ) from error
    cells, facts = pickle.loads(done.stdout)
    about = SimpleNamespace(**facts)
    rows = about.number_rows if cells is None else max(map(len, cells.values()))
    limits.check_shape(rows, about.number_columns)
    limits.check_bytes(rows * sum(about.variable_storage_width.values()), unpacked=True)
    return {str(name or ""): values for name, values in cells.items()}, about


def _declared(about: Any, name: str, values: set[Any]) -> Declared:
    codes = about.missing_user_values.get(name, ())
    ranges = about.missing_ranges.get(name, ())
    missing = {
        value
        for value in values
        if value in codes
        or any(type(value) is type(r["lo"]) and r["lo"] <= value <= r["hi"] for r in ranges)
    }
    declared = Declared(
        description=about.column_names_to_labels.get(name) or "",
        missing=tuple(sorted(map(as_text, missing))),
    )
    labels = about.variable_value_labels.get(name, {})
    answers = values - missing
    # A scale with words only at its ends keeps its numbers.
    if not answers or not answers <= labels.keys():
        return declared
    usual = sorted(answers, key=lambda code: (isinstance(code, str), code))
    ordered = about.variable_measure.get(name) in ("ordinal", "scale") and len(usual) > 2
    # After a jump in the codes come answers such as "Don't know", which are not on the scale.
    unbroken = not isinstance(usual[-1], str) and usual[-1] - usual[0] == len(usual) - 1
    words = {as_text(code): labels[code].strip() or as_text(code) for code in usual}
    declared = replace(declared, labels=words, order=tuple(dict.fromkeys(words.values())))
    return replace(declared, kind="scale") if ordered and unbroken else declared
