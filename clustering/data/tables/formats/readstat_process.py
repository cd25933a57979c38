"""Reads an SPSS or Stata file from standard input, in a process of its own.

One wrong byte can crash the C library behind pyreadstat, and would end every user's session.
This file runs as a script, so that it starts without importing the rest of the package.
"""

import io
import pickle
import sys

import pyreadstat


def main(function: str, most_rows: int, most_cells: int, most_bytes: int) -> None:
    read, data = getattr(pyreadstat, function), sys.stdin.buffer.read()
    _, about = read(io.BytesIO(data), metadataonly=True, output_format="dict")
    row_bytes = sum(about.variable_storage_width.values())
    fitting = min(most_rows, most_cells // about.number_columns, most_bytes // max(row_bytes, 1))
    cells = None
    if (about.number_rows or 0) <= fitting:
        # A file need not say how many rows it has. One more than fit shows that it has too many.
        options = {"user_missing": True, "output_format": "dict", "row_limit": fitting + 1}
        cells, about = read(io.BytesIO(data), **options)
    pickle.dump((cells, vars(about)), sys.stdout.buffer)


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
