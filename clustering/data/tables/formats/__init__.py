"""From a file's bytes to a grid of cells. Each format has a module here."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from clustering.errors import InputError

from ..grid import Grid
from ..limits import check_bytes
from ..table import Format, Packing, ReadOptions
from ..wording import quoted
from .archives import packing_of, unpack
from .arff import read_arff
from .delimited import read_delimited
from .json_records import read_json
from .parquet import read_parquet
from .statistical import read_spss, read_stata
from .workbook import read_workbook, sheet_names

READERS: dict[Format, Callable[[bytes, ReadOptions], Grid]] = {
    "text": read_delimited,
    "excel": read_workbook,
    "parquet": read_parquet,
    "json": read_json,
    "arff": read_arff,
    "spss": read_spss,
    "stata": read_stata,
}
NOT_TABLES = {
    ".xml",
    ".html",
    ".pdf",
    ".png",
    ".jpg",
    ".jpeg",
    ".tar",
    ".rds",
    ".rdata",
    ".sas7bdat",
}
_MARKUP = rb"(?i)\s*(?:<\?xml|<html|<!doc|<table|%pdf)"
_ARFF = rb"(?i)(?:\s*%[^\r\n]*[\r\n])*\s*@relation\s"
_JSON = rb'\s*(?:\[\s*[\[{]|\{\s*"[^"]*"\s*:)'


@dataclass(frozen=True)
class OpenFile:
    """A file out of its archive, if it was in one. A `format` of None is not read."""

    content: bytes = field(repr=False)
    format: Format | None
    packing: Packing | None = None
    member: str | None = None
    members: tuple[str, ...] = ()

    @property
    def sheets(self) -> tuple[str, ...]:
        return sheet_names(self.content) if self.format == "excel" else ()

    def grid(self, options: ReadOptions) -> Grid:
        if self.format is None:
            raise InputError("This kind of file is not read. Save the table as CSV or Excel.")
        grid = READERS[self.format](self.content, replace(options, member=self.member))
        if len(self.members) < 2:
            return grid
        note = (
            f"Read {quoted([str(self.member)])}, one of {len(self.members)} files in the archive."
        )
        return replace(grid, notes=[note, *grid.notes])


def open_file(data: bytes, filename: str, member: str | None = None) -> OpenFile:
    check_bytes(len(data))
    if (packing := packing_of(data)) is None:
        return OpenFile(data, _format_of(data, filename))
    content, member, members = unpack(data, packing, member)
    if packing_of(content):
        raise InputError("The archive holds another archive. Unpack it and choose the table.")
    found = _format_of(content, member or PurePath(filename).stem)
    return OpenFile(content, found, packing, member, members)


def _format_of(data: bytes, filename: str) -> Format | None:
    """The first bytes decide, since exports called .xls are often text."""
    suffix = PurePath(filename).suffix.lower()
    start = data[:100_000].removeprefix(b"\xef\xbb\xbf")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return "excel"
    if data.startswith(b"PAR1") and (data.endswith(b"PAR1") or suffix == ".parquet"):
        return "parquet"
    if data.startswith((b"$FL2", b"$FL3")):
        return "spss"
    # Before version 13, Stata wrote its version and byte order in place of a signature.
    if re.match(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01", data):
        return "stata"
    if suffix == ".arff" or re.match(_ARFF, start):
        return "arff"
    if suffix in (".json", ".jsonl", ".ndjson") or re.match(_JSON, start):
        return "json"
    is_tar = data[257:262] == b"ustar"
    return None if is_tar or suffix in NOT_TABLES or re.match(_MARKUP, start) else "text"
