"""A table inside a .gz, .bz2, .xz or .zip file."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from clustering.errors import InputError

from ..limits import MAX_UNPACKED_BYTES, check_bytes
from ..table import Packing
from ..wording import quoted

STREAMS: dict[Packing, Callable[[IO[bytes]], Any]] = {
    "gzip": gzip.open,
    "bz2": bz2.open,
    "lzma": lzma.open,
}
SIGNATURES: dict[Packing, bytes] = {
    "gzip": rb"\x1f\x8b",
    "bz2": rb"BZh\d1AY&SY",
    "lzma": rb"\xfd7zXZ",
    "zip": rb"PK\x03\x04|PK\x05\x06",
}
# The endings of files that may hold a table.
TABLE_SUFFIXES = (
    *(".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".xlsx", ".xlsm", ".xls", ".ods"),
    *(".parquet", ".json", ".jsonl", ".ndjson", ".arff", ".sav", ".zsav", ".dta"),
)
ARCHIVE_SUFFIXES = (".gz", ".bz2", ".xz", ".zip")
# Office documents are zip files too, and list one of these.
_DOCUMENT_PARTS = {"[Content_Types].xml", "mimetype", "xl/workbook.xml"}
# RuntimeError is a password, and NotImplementedError, one of its kind, an unknown compression.
DAMAGED = (
    BadZipFile,
    LookupError,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
)


def packing_of(data: bytes) -> Packing | None:
    packing = next((name for name, start in SIGNATURES.items() if re.match(start, data)), None)
    if packing == "zip":
        try:
            with ZipFile(io.BytesIO(data)) as archive:
                return None if _DOCUMENT_PARTS.intersection(archive.namelist()) else packing
        except DAMAGED:  # its list of parts is gone, but each part still starts with its name
            return None if re.search(rb"xl/|\[Content_Types\]|mimetype", data[:4096]) else packing
    return packing


def unpack(
    data: bytes, packing: Packing, member: str | None
) -> tuple[bytes, str | None, tuple[str, ...]]:
    """The table's bytes and, from a zip file, its name and the names of all the tables there."""
    try:
        if packing != "zip":
            return _read_within_limit(STREAMS[packing](io.BytesIO(data))), None, ()
        with ZipFile(io.BytesIO(data)) as archive:
            sizes = _tables_in(archive)
            if member is not None and member not in sizes:
                raise InputError(f"The archive has no “{member}”. Choose from {quoted(sizes)}.")
            # Notes and lists of codes come along with the data, and are smaller.
            member = member or max(sizes, key=sizes.__getitem__)
            check_bytes(sizes[member], unpacked=True)
            return _read_within_limit(archive.open(member)), member, tuple(sizes)
    except InputError:
        raise
    except DAMAGED as error:
        raise InputError(
            "The archive is damaged, cut off or locked with a password. "
            "Download it again, or unpack it and choose the table."
        ) from error


def _tables_in(archive: ZipFile) -> dict[str, int]:
    files = {
        part.filename: part.file_size
        for part in archive.infolist()
        # macOS adds a hidden twin of each file.
        if not part.is_dir() and not PurePosixPath(part.filename).name.startswith(".")
    }
    tables = {name: size for name, size in files.items() if name.lower().endswith(TABLE_SUFFIXES)}
    data = {name: size for name, size in tables.items() if "readme" not in name.lower()}
    if not tables and len(files) != 1:
        raise InputError("The archive holds no table. Choose a CSV or Excel file.")
    return data or tables or files


def _read_within_limit(stream: IO[bytes]) -> bytes:
    with stream:
        content = stream.read(MAX_UNPACKED_BYTES + 1)
    check_bytes(len(content), unpacked=True)
    return content
