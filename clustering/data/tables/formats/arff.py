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

_KINDS = {"string": Declared(kind="text"), "date": Declared(kind="date")}


def read_arff(data: bytes, options: ReadOptions) -> Grid:
    text, encoding = decode(data, options.encoding)
    attributes = arff_attributes(text)
    if not attributes or not re.search(r"(?im)(?:^|\r)[ \t]*@data\b", text):
        raise InputError("The ARFF file lacks its @attribute or @data lines, so it may be cut off.")
    if any(kind == "relational" for _, kind, _ in attributes):
        raise InputError("The ARFF file has a table inside each row. Flatten it in Weka first.")
    n_lines = max(text.count("\n"), text.count("\r")) - text.count("\n%")
    check_shape(n_lines - len(attributes), len(attributes), spare_rows=SPARE_ROWS)
    columns = [
        Column(name, i, declared=nominal(levels) if levels else _KINDS.get(kind, Declared()))
        for i, (name, kind, levels) in enumerate(attributes)
    ]
    try:
        rows = arff_rows(text)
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


def arff_cells(line: str) -> list[str]:
    """Cells lie between commas or spaces, and may be in either kind of quotes."""
    pattern = r"""'((?:\\.|[^'\\])*)'|"((?:\\.|[^"\\])*)"|([^,\s]+)"""
    cells = ["".join(groups) for groups in re.findall(pattern, line)]
    return [re.sub(r"\\(['\"\\%])", r"\1", cell) for cell in cells] if "\\" in line else cells


def arff_attributes(text: str) -> list[tuple[str, str, list[str]]]:
    """Each column's name and type, and its values if the file lists them."""
    name = r"""'(?:\\.|[^'\\])*'|"[^"]*"|[^\s{,]+"""
    pattern = rf"(?im)(?:^|\r)[ \t]*@attribute[ \t]+({name})\s*(?:\{{([^\r\n]*)\}}|(\w+))"
    return [
        (arff_cells(name)[0], kind.lower(), arff_cells(levels))
        for name, levels, kind in re.findall(pattern, text)
    ]


def arff_rows(text: str) -> list[list[str]]:
    """A row in braces lists only the cells that are not 0 or a first value, each with its place."""
    blanks = [levels[0] if levels else "0" for _, _, levels in arff_attributes(text)]
    body = re.split(r"(?im)^[ \t]*@data\b.*", text.replace("\r", "\n"), maxsplit=1)[1]
    rows = []
    for line in body.split("\n"):
        line = re.sub(r",\s*\{[\d.]+\}$", "", line.strip())  # a row's weight
        if line.startswith("{"):
            row, cells = list(blanks), arff_cells(line[1 : line.rindex("}")])
            for place, cell in zip(cells[::2], cells[1::2], strict=True):
                row[int(place)] = cell
            rows.append(row)
        elif line and not line.startswith("%"):
            rows.append(arff_cells(line))
    return rows
