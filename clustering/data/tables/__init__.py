"""Reading a table from the file that someone has, however it was saved."""

from .formats import OpenFile, open_file
from .formats.archives import ARCHIVE_SUFFIXES, TABLE_SUFFIXES
from .limits import MAX_BYTES
from .reading import read_table
from .table import (
    NO_HEADER,
    SEPARATORS,
    WHITESPACE,
    Column,
    Declared,
    Pivot,
    ReadOptions,
    Reason,
    Role,
    Table,
)

__all__ = [
    "ARCHIVE_SUFFIXES",
    "MAX_BYTES",
    "NO_HEADER",
    "SEPARATORS",
    "TABLE_SUFFIXES",
    "WHITESPACE",
    "Column",
    "Declared",
    "OpenFile",
    "Pivot",
    "ReadOptions",
    "Reason",
    "Role",
    "Table",
    "open_file",
    "read_table",
]
