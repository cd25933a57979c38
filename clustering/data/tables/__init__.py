"""Reading a table from the file that someone has, however it was saved."""

from .limits import MAX_BYTES
from .reading import format_of, read_table
from .table import NO_HEADER, SEPARATORS, WHITESPACE, Column, Declared, ReadOptions, Role, Table
from .workbook import sheet_names

__all__ = [
    "MAX_BYTES",
    "NO_HEADER",
    "SEPARATORS",
    "WHITESPACE",
    "Column",
    "Declared",
    "ReadOptions",
    "Role",
    "Table",
    "format_of",
    "read_table",
    "sheet_names",
]
