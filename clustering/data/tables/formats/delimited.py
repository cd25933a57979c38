"""CSV and its relatives: from bytes to a grid of cells."""

import csv
import io
import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from clustering.errors import InputError
from clustering.threads import in_threads

from ..grid import Grid
from ..limits import SPARE_ROWS, check_shape
from ..notation import are_numbers
from ..table import SEPARATORS, WHITESPACE, ReadOptions
from .decoding import decode

SAMPLE_CHARACTERS = 100_000
SAMPLE_ROWS = 200
BATCH_CELLS = 50_000
MOST_ARROW_COLUMNS = 5_000  # Arrow's reader sets aside 10 kB for each
PLAIN_NUMBER = r"-?(?:0|[1-9]\d*)(?:\.\d+)?"
END = "\0"  # an extra last row: if it is not read as one, a quote was left open


def read_delimited(data: bytes, options: ReadOptions) -> Grid:
    text, encoding = decode(data, options.encoding)
    try:
        sample = _sample(text)
        separator = options.separator or _find_separator(sample, options)
        utf8 = data.removeprefix(BOM_UTF8) if encoding == "utf_8" else text.encode()
        columns = _split(text, utf8, sample, separator)
    except csv.Error as error:
        raise InputError(
            'A cell is far too long, so a quote (") may be left open. Close it or remove it.'
        ) from error
    note = f"Read as {encoding.replace('_', '-').upper()} text"
    if len(columns) > 1:
        note += f", separated by {SEPARATORS.get(separator, repr(separator))}"
    options = replace(options, encoding=encoding, separator=separator, sheet=None)
    return Grid("text", columns, options, [f"{note}."])


def _sample(text: str) -> str:
    """The top of the table, past any long preamble of comments."""
    preamble = re.match(r"(?:(?:[!^#].*)?\r?\n){20,}+", text)
    start = preamble.end() if preamble and preamble.end() < len(text) else 0
    # A wide table's first rows may be longer than the usual sample.
    rows = re.compile(r"(?:[^\r\n]*+[\r\n]*+){3}").match(text, start)
    return text[start : max(start + SAMPLE_CHARACTERS, rows.end() if rows else 0)]


def _records(text: str, separator: str) -> Iterator[list[str]]:
    lines: Iterator[str] = io.StringIO(text, newline="")
    if separator == WHITESPACE:
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    padded = separator == WHITESPACE or f'{separator} "' in text
    return csv.reader(lines, delimiter=separator, skipinitialspace=padded)


def _find_separator(sample: str, options: ReadOptions) -> str:
    """The separator that gives rows of one length and cells that look like numbers."""
    if declared := re.match(r'"?sep=([ -~\t])"?[\r\n]', sample):
        return declared[1]
    lines = [line.strip() for line in sample.splitlines()[:SAMPLE_ROWS] if line.strip()]
    if _is_one_named_column(lines):
        if options.decimal is None and options.thousands is None:
            _check_not_columns(lines)
        return ";" if re.search(r'(?m)^[^"\n]*,', sample) else ","  # its commas are not separators
    present = [
        mark for mark in SEPARATORS if mark in sample or (mark == WHITESPACE and "\t" in sample)
    ]
    even = [mark for mark in present if _divides_evenly(sample, mark)]
    if (marks := [mark for mark in even if mark != WHITESPACE]) in ([";"], ["|"]):
        return marks[0]  # these hardly occur in every row by chance
    if marks == [","] and WHITESPACE not in even:  # the spaces are inside cells
        present = [mark for mark in present if mark != WHITESPACE]
    scores = {mark: _score(sample, mark) if mark in present else 0 for mark in SEPARATORS}
    best = max(scores, key=scores.__getitem__)
    if best in ("\t", WHITESPACE) and scores["\t"] > 0.6 * scores[WHITESPACE]:
        return WHITESPACE if _has_doubled_tabs(lines) else "\t"
    return best if scores[best] else ","


def _is_one_named_column(lines: list[str]) -> bool:
    words = [line for line, number in zip(lines, are_numbers(lines), strict=True) if not number]
    divided = re.search(r"[,;|\t]|\d +\d", "\n".join(words)) or all(" " in line for line in lines)
    return 0 < len(words) <= len(lines) / 2 and not divided


def _check_not_columns(lines: list[str]) -> None:
    """Under one line of words, "1,5" in every row is a named column or a title above two."""
    numbers = [line for line, number in zip(lines, are_numbers(lines), strict=True) if number]
    for mark in (",", WHITESPACE):
        rows = [line.split(mark) for line in numbers]
        widths = {len(row) for row in rows}
        cells_alone = all(re.fullmatch(PLAIN_NUMBER, cell) for row in rows for cell in row)
        if cells_alone and len(widths) == 1 and (width := widths.pop()) > 1:
            raise InputError(
                f"“{numbers[0][:40]}” is ambiguous: it could be one number, or {width} columns "
                f"under a title. For columns, choose {SEPARATORS[mark]} as the separator. "
                "For one number, choose its decimal mark or thousands mark."
            )


def _divides_evenly(sample: str, separator: str) -> bool:
    rows = list(islice(_records(sample, separator), SAMPLE_ROWS))
    widths = {len(row) for row in rows[:-1] or rows if row}  # the sample may end within a row
    return len(widths) == 1 and widths != {1}


def _score(sample: str, separator: str) -> float:
    rows = [row for row in islice(_records(sample, separator), SAMPLE_ROWS) if any(row)]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if widths.total() <= len(rows) / 4:
        return 0
    width = max(widths, key=lambda width: widths[width] * width)
    cells = [cell.strip() for row in rows if len(row) == width for cell in row if cell]
    numbers = float(are_numbers(cells).mean())
    # Spaces between words alone are no sign of columns.
    return widths[width] / len(rows) * (numbers + 0.1 * (separator != WHITESPACE))


def _has_doubled_tabs(lines: list[str]) -> bool:
    """Whether tabs line the columns up, so that two together are not an empty cell."""
    tabbed = [line for line in lines if "\t" in line]
    runs = {len(re.findall("\t+", line)) for line in tabbed}
    return len(runs) == 1 and len({line.count("\t") for line in tabbed}) > 1


def _split(text: str, encoded: bytes, sample: str, separator: str) -> list[pa.Array]:
    width = max(map(len, islice(_records(sample, separator), SAMPLE_ROWS)), default=0)
    check_shape(0, width)
    if b'"' not in encoded:  # without quotes every line is a row
        check_shape(_count_lines(encoded), width, spare_rows=SPARE_ROWS)
    elif encoded.count(b'"') % 2 or f'{separator} "' in text:
        return _split_uneven(text, separator, width)
    if 0 < width <= MOST_ARROW_COLUMNS and separator != WHITESPACE:
        with suppress(pa.ArrowInvalid):
            return _split_even(encoded, separator, width)
    return _split_uneven(text, separator, width)


def _count_lines(encoded: bytes) -> int:
    return max(encoded.count(ending) if ending in encoded else 0 for ending in (b"\n", b"\r"))


def _split_even(encoded: bytes, separator: str, width: int) -> list[pa.Array]:
    """The quick way, for rows that are all of one length."""
    names = [str(position) for position in range(width)]
    source = (
        pa.BufferReader(encoded),
        pyarrow.csv.ReadOptions(column_names=names),
        pyarrow.csv.ParseOptions(
            delimiter=separator, newlines_in_values=b'"' in encoded, ignore_empty_lines=False
        ),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()), check_utf8=False
        ),
    )
    if b'"' in encoded:
        # Line breaks may lie inside quotes, so the rows can be counted only as they come.
        batches, rows = [], 0
        for batch in pyarrow.csv.open_csv(*source):
            rows += len(batch)
            check_shape(rows, width, spare_rows=SPARE_ROWS)
            batches.append(batch)
        table = pa.Table.from_batches(batches)
    else:
        table = pyarrow.csv.read_csv(*source)
    return in_threads(pa.ChunkedArray.combine_chunks, table.columns)


def _split_uneven(text: str, separator: str, width: int) -> list[pa.Array]:
    records = _records(text + (END if text.endswith(("\n", "\r")) else f"\n{END}"), separator)
    batches, rows, step, width = [], 0, BATCH_CELLS // max(width, 50) + 1, 0
    while batch := list(islice(records, step)):
        rows, width = rows + len(batch), max(width, *map(len, batch))
        check_shape(rows, width, spare_rows=SPARE_ROWS)
        batches.append(pa.array(batch, pa.list_(pa.string())))
    cells = pa.concat_arrays(batches)
    if cells[-1].as_py() != [END]:
        raise InputError(
            f'Row {rows} opens a quote (") that is never closed, so the file may be cut off. '
            "Close the quote or remove it."
        )
    padded = pc.list_slice(cells[:-1], 0, width, return_fixed_size_list=True)
    return [pc.list_element(padded, position) for position in range(width)]
