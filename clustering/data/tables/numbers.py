"""Numbers as people write them: 1.200,50 €, (45), 12 %, 3 kg, n/a."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from clustering.errors import InputError

from .grid import Mask, Rows, lengths, mask, matches
from .table import Column, ReadOptions

MISSING = (
    r"|[-–—?.*_:/]+|n\.?/?[ad]\.?|k\.? ?a\.?|-?nan|nat|null|none|nil|missing|unknown|<na>|\\n"
    r"|not available|no data|#[a-z/0]+[!?]?|#+|[-+−]?(?:inf|infinity|∞)"
)
# Among words, only markers that can mean nothing else: NA may be Namibia.
MISSING_WORD = r"|\?|#?n/a|<na>|\\n"

_CURRENCY = r"(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|INR|Rs\.?|kr\.?)"
_PARTS = (
    rf"^(?P<open>\(?)(?P<sign>[-+−–]?) ?(?P<currency>{_CURRENCY}?) ?(?P<late_sign>[-−(]?)"
    r"(?P<digits>(?:\d[\d.,'’ ]*\d|[.,]?\d+)\.?(?:[eE][-+]?\d+)?)(?P<last_sign>[-)]?)"
    r" ?(?P<unit>(?:[%$A-Za-z[:^ascii:]][A-Za-z/.$[:^ascii:]]{0,7}[23]?)?)\)?$"
)
_GROUPED = r"[1-9]\d{{0,2}}(?:(?:[{0} '’]\d{{3}})+|(?:,\d\d)+,\d{{3}})"
_WITH_POINT = rf"(?:\d*|{_GROUPED.format(',')})(?:\.\d*)?(?:e[-+]?\d+)?"
_WITH_COMMA = r"(?:\d*|[1-9]\d{0,2}(?:[. '’]\d{3})+)(?:,\d+)?(?:e[-+]?\d+)?"
_EITHER = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"
_GLANCE = 100  # cells tried first, to spare a pass over the whole column


def are_numbers(cells: Sequence[str] | pa.Array) -> Mask:
    """Which cells are a number in some notation."""
    text = pa.array(cells, pa.string())
    numbers = matches(text, r"-?\d+(?:\.\d+)?").copy()
    if (rest := ~numbers & matches(text, r".*[\d０-９].*")).any():
        digits = _parts(text.filter(rest))["digits"]
        numbers[rest] = matches(digits, f"{_WITH_POINT}|{_WITH_COMMA}") & (lengths(digits) > 0)
    return numbers


def _parts(cells: pa.Array) -> dict[str, pa.Array]:
    # Normalising evens out odd spaces and wide digits, but must not turn 10² into 102.
    cells = pc.replace_substring_regex(cells, r"\d[⁰¹²³⁴-⁹]", "^")
    parts = pc.extract_regex(pc.utf8_normalize(cells, "NFKC"), _PARTS)
    return {
        part.name: values.fill_null("")
        for part, values in zip(parts.type, parts.flatten(), strict=True)
    }


def plain_numbers(cells: pa.Array) -> pa.Array | None:
    """The numbers, if every cell is one that needs no cleaning, or is empty."""
    filled = lengths(cells) > 0
    text = cells if filled.all() else pc.if_else(filled, cells, None)
    with suppress(pa.ArrowInvalid):
        text[:_GLANCE].cast(pa.float64())
        values = text.cast(pa.float64())
        if pc.all(pc.is_finite(values)).as_py():
            return values
    return None


@dataclass(frozen=True)
class Cells:
    """One column's trimmed cells, and what they may mean."""

    column: Column
    text: pa.Array
    plain: pa.Array | None  # from `plain_numbers`
    stored: Mask  # saved as numbers, so their decimal mark is a point whatever the rest use
    rows: Rows
    codes: tuple[str, ...]

    @cached_property
    def absent(self) -> Mask:
        return matches(self.text, MISSING) | self._is_code

    @cached_property
    def _is_code(self) -> Mask:
        return mask(pc.is_in(self.text, pa.array(self.codes, pa.string())))

    @cached_property
    def parts(self) -> dict[str, pa.Array]:
        return _parts(pc.if_else(self.absent, "", self.text))

    @cached_property
    def fits(self) -> dict[str, Mask]:
        """The cells that are numbers under each decimal mark."""
        digits = self.parts["digits"]
        some = mask(pc.not_equal(digits, ""))
        return {".": some & matches(digits, _WITH_POINT), ",": some & matches(digits, _WITH_COMMA)}

    @cached_property
    def readable(self) -> Mask:
        """Numbers, leaving out the odd one with a unit that most of the column lacks."""
        number = self.fits["."] | self.fits[","]
        bare = number & matches(self.parts["unit"], r"\p{Sc}?")
        return bare if 2 * bare.sum() > number.sum() else number

    @cached_property
    def units(self) -> list[str]:
        """The signs and units on the numbers. "" counts as one where a unit could rescale."""
        marks = pc.binary_join_element_wise(self.parts["currency"], self.parts["unit"], "")
        nonzero = self.readable & ~matches(self.parts["digits"], "[0.,]+")
        units: list[str] = pc.unique(marks.filter(nonzero)).to_pylist()
        signed = [unit for unit in units if unit]
        return signed if matches(pa.array(signed, pa.string()), _CURRENCY).all() else units

    @cached_property
    def are_codes(self) -> bool:
        """Digits such as 007, or more than a float can hold, are not quantities."""
        if not matches(self.text[:_GLANCE], r"\d*").all():
            return False
        size = lengths(self.text)
        odd = (size > 16) | ((size > 2) & mask(pc.starts_with(self.text, "0")))
        return bool((odd & ~self.stored).any() and matches(self.text, r"\d*").all())

    @cached_property
    def mostly_numbers(self) -> bool:
        """Whether the other cells are few, or are just a word or two for "no value"."""
        present = int((~self.absent).sum())
        if 2 * pc.match_substring_regex(self.text, r"[\d０-９]").true_count < present:
            return False
        strays = self.text.filter(~self.absent & ~self.readable)
        few = len(strays) <= present / 10 or len(pc.unique(strays)) <= 2
        return few and len(strays) <= present / 2

    @cached_property
    def mixes_units(self) -> bool:
        return self.plain is None and self.mostly_numbers and len(self.units) > 1

    @cached_property
    def numeric(self) -> bool:
        numbers = self.plain is not None or self.mostly_numbers
        return numbers and not self.mixes_units and not self.are_codes

    @cached_property
    def decimals(self) -> set[str]:
        """The decimal marks that the column's own cells prove."""
        if self.plain is not None:
            for cells in (self.text[:_GLANCE], self.text):
                pointed = mask(pc.match_substring(cells, ".")) & ~self.stored[: len(cells)]
                if not matches(cells.filter(pointed), _EITHER).all():
                    return {"."}
            return set()
        sure = self.readable & ~self.stored & (self.fits["."] != self.fits[","])
        return {mark for mark, fit in self.fits.items() if (fit & sure).any()}

    @cached_property
    def doubtful(self) -> Mask:
        """Cells such as 1.234, which the column alone does not explain."""
        if len(self.decimals) == 1:
            return np.zeros_like(self.stored)
        digits = self.text if self.plain is not None else self.parts["digits"]
        return matches(digits, _EITHER) & ~self.stored

    def read(self, decimal: str) -> tuple[pd.Series, Column]:
        """The values, and how they were got. `decimal` settles the doubtful cells."""
        if not self.numeric:
            absent = matches(self.text, MISSING_WORD) | self._is_code
            words = pc.replace_substring(pc.utf8_normalize(self.text, "NFC"), "\xa0", " ")
            words = pd.Series(pc.if_else(absent, None, words), dtype="str")
            return words, self._with_missing(self.column, absent)
        column = replace(self.column, numeric=True)
        if self.plain is not None and (decimal == "." or not self.doubtful.any()):
            values = self.plain.to_numpy(zero_copy_only=False)
        else:
            own = len(self.decimals) == 1
            values, column = self._clean(column, min(self.decimals) if own else decimal)
        absent = ~np.isfinite(values)
        if self.codes:
            codes = pd.to_numeric([code.replace(",", ".") for code in self.codes], errors="coerce")
            absent |= np.isin(values, codes)
        if absent.any():
            return pd.Series(np.where(absent, np.nan, values)), self._with_missing(column, absent)
        whole = (values == np.rint(values)).all() and np.abs(values).max() < 2**53
        return pd.Series(values.astype(np.int64 if whole else np.float64), copy=False), column

    def _with_missing(self, column: Column, absent: Mask) -> Column:
        return replace(column, missing=tuple(pc.unique(self.text.filter(absent)).to_pylist()))

    def _clean(self, column: Column, decimal: str) -> tuple[np.ndarray, Column]:
        digits = self.parts["digits"]
        comma = self.fits[","] & ~self.stored & (~self.fits["."] | (decimal == ","))
        pointed = pc.if_else(
            comma, pc.replace_substring(pc.replace_substring(digits, ".", ""), ",", "."), digits
        )
        bare = pc.replace_substring_regex(pointed, "[, '’]", "")
        values = pc.if_else(self.readable, bare, None).cast(pa.float64())
        signs = [self.parts[part] for part in ("open", "sign", "late_sign", "last_sign")]
        sign = pc.binary_join_element_wise(*signs, "")
        negative = ~matches(sign, r"\+?")
        written = digits.filter(self.readable & ~self.stored & (comma == (decimal == ",")))
        used = (mark for mark in ".,'’ " if pc.match_substring(written, mark).true_count)
        column = replace(
            column,
            decimal=decimal,
            thousands=next((mark for mark in used if mark != decimal), ""),
            marks=tuple(unit for unit in self.units if unit),
            odd_negatives=bool((negative & ~matches(self.text, r"[^\d(]*-.*")).any()),
        )
        return np.where(negative, -1, 1) * values.to_numpy(zero_copy_only=False), column


def find_decimal(columns: list[Cells], options: ReadOptions) -> str:
    """The file's decimal mark, which settles cells such as 1.234."""
    if chosen := options.decimal or {",": ".", ".": ","}.get(options.thousands or ""):
        return chosen
    numeric = [cells for cells in columns if cells.numeric]
    if options.separator == "," and all(cells.plain is not None for cells in numeric):
        return "."  # an ordinary CSV file
    proven = set().union(*(cells.decimals for cells in numeric))
    if len(proven) == 1:
        return proven.pop()
    for cells in numeric:
        doubtful = cells.doubtful
        if options.separator == ",":
            doubtful = doubtful & mask(pc.match_substring(cells.text, ","))
        if doubtful.any():
            first = int(doubtful.argmax())
            if options.thousands is not None:  # and it is neither a point nor a comma
                return str(cells.parts["digits"][first].as_py()[-4])
            raise InputError(
                f"In column “{cells.column.name}”, row {cells.rows[first] + 1}, "
                f"“{cells.text[first].as_py()}” is ambiguous: its mark could stand for thousands "
                "or for decimals. Choose the decimal mark, point or comma."
            )
    return "."
