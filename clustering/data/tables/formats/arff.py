"""Weka's ARFF: a list of attributes above comma-separated rows.

SciPy's reader refuses text attributes and sparse rows, and drops the spelling of every cell.
"""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa

from clustering.errors import InputError

from ..grid import Grid
from ..headings import nominal
from ..limits import SPARE_ROWS, check_shape
from ..table import Column, Declared, ReadOptions
from ..wording import counted
from .decoding import decode
from .records import records_grid

_ATTRIBUTE = r"""(?im)^[ \t]*@attribute[ \t]+('(?:\\.|[^'\\])*'|"[^"]*"|[^\s{]+)\s*(\{[^\n]*|\S+)"""
_DATA = r"(?im)^[ \t]*@data\b.*\n?"
_KINDS = {"string": Declared(kind="text"), "date": Declared(kind="date")}


def read_arff(data: bytes, options: ReadOptions) -> Grid:
    text, encoding = decode(data, options.encoding)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    header, *body = re.split(_DATA, text, maxsplit=1)
    attributes = re.findall(_ATTRIBUTE, header)
    if not body or not attributes:
        raise InputError("The ARFF file lacks its @attribute or @data lines, so it may be cut off.")
    if any(kind.lower() == "relational" for _, kind in attributes):
        raise InputError("The ARFF file has a table inside each row. Flatten it in Weka first.")
    check_shape(body[0].count("\n"), len(attributes), spare_rows=SPARE_ROWS)
    columns = [
        Column(arff_cells(name)[0], i, declared=_declared(kind))
        for i, (name, kind) in enumerate(attributes)
    ]
    blanks = [next(iter(_levels(kind)), "0") for _, kind in attributes]
    try:
        rows = arff_rows(text, blanks)
    except (ValueError, IndexError) as error:
        raise InputError("A row in braces is damaged or cut off. Save the file again.") from error
    for number, row in enumerate(rows, 1):
        if len(row) != len(columns):
            raise InputError(
                f"Data row {number} has {counted(len(row), 'cell')} where the file declares "
                f"{len(columns)}. If it was cut off, save it again."
            )
    cells = [pa.array([row[i] for row in rows], pa.string()) for i in range(len(columns))]
    return records_grid(
        "arff",
        columns,
        cells,
        replace(options, encoding=encoding, decimal=options.decimal or "."),
        "Read as ARFF.",
        stored=np.zeros((len(columns), len(rows)), bool),
    )


def _levels(kind: str) -> list[str]:
    return arff_cells(kind[1:].rpartition("}")[0]) if kind.startswith("{") else []


def _declared(kind: str) -> Declared:
    levels = _levels(kind)
    return nominal(levels) if levels else _KINDS.get(kind.lower(), Declared())


def arff_cells(line: str) -> list[str]:
    """Cells lie between commas or spaces, and may be in either kind of quotes."""
    pattern = r"""'((?:\\.|[^'\\])*)'|"((?:\\.|[^"\\])*)"|([^,\s]+)"""
    cells = ["".join(groups) for groups in re.findall(pattern, line)]
    return [re.sub(r"\\(['\"\\%])", r"\1", cell) for cell in cells] if "\\" in line else cells


def arff_rows(text: str, blanks: list[str]) -> list[list[str]]:
    """A row in braces lists only the cells that differ from `blanks`, each after its place."""
    rows = []
    for line in re.split(r"(?im)^[ \t]*@data\b.*", text, maxsplit=1)[1].split("\n"):
        line = re.sub(r",\s*\{[\d.]+\}$", "", line.strip())  # a row's weight
        if line.startswith("{"):
            row, cells = list(blanks), arff_cells(line[1 : line.rindex("}")])
            for place, cell in zip(cells[::2], cells[1::2], strict=True):
                row[int(place)] = cell
            rows.append(row)
        elif line and not line.startswith("%"):
            rows.append(arff_cells(line))
    return rows
