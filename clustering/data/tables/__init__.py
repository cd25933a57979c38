"""Reading a table from the file that someone has, however it was saved."""

from .limits import MAX_BYTES
from .reading import read_table
from .table import NO_HEADER, SEPARATORS, WHITESPACE, Column, ReadOptions, Role, Table

__all__ = [
    "MAX_BYTES",
    "NO_HEADER",
    "SEPARATORS",
    "WHITESPACE",
    "Column",
    "ReadOptions",
    "Role",
    "Table",
    "read_table",
]
