"""Whether a column holds numbers, and which."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from clustering.arrays import Floats

from .codes import are_codes
from .grid import Mask, Rows, lengths, mask, matches
from .notation import (
    CURRENCY,
    EITHER,
    GLANCE,
    HAS_DIGIT,
    MISSING,
    MISSING_WORD,
    MULTIPLIERS,
    WITH_COMMA,
    WITH_POINT,
    parts_of,
)
from .qualifiers import bare_numbers
from .table import Column

MOST_UNREAD = 20


@dataclass(frozen=True)
class Cells:
    """One column's trimmed cells, and what they may mean."""

    column: Column
    text: pa.Array
    plain: pa.Array | None  # from `plain_numbers`
    stored: Mask  # saved as numbers, so their decimal mark is a point whatever the rest use
    rows: Rows  # of the grid. Several columns that are read as one go through them in turn
    codes: tuple[str, ...]

    @cached_property
    def absent(self) -> Mask:
        return matches(self.text, MISSING) | self._is_code

    @cached_property
    def _is_code(self) -> Mask:
        return mask(pc.is_in(self.text, pa.array(self.codes, pa.string())))

    @cached_property
    def bare(self) -> pa.Array:
        return bare_numbers(pc.if_else(self.absent, "", self.text))

    @cached_property
    def parts(self) -> dict[str, pa.Array]:
        parts = parts_of(self.bare)
        if not _multiplies(parts):
            parts["unit"] = pc.binary_join_element_wise(parts.pop("multiplier"), parts["unit"], "")
        return parts

    @cached_property
    def fits(self) -> dict[str, Mask]:
        """The cells that are numbers under each decimal mark."""
        digits = self.parts["digits"]
        some = lengths(digits) > 0
        return {".": some & matches(digits, WITH_POINT), ",": some & matches(digits, WITH_COMMA)}

    @cached_property
    def readable(self) -> Mask:
        return self.fits["."] | self.fits[","]

    @cached_property
    def _marks(self) -> pa.Array:
        """The sign or unit on each number. Null where it does not matter, as on a zero."""
        marks = pc.binary_join_element_wise(self.parts["currency"], self.parts["unit"], "")
        return pc.if_else(self.readable & ~matches(self.parts["digits"], "[0.,]+"), marks, None)

    @cached_property
    def units(self) -> list[str]:
        return [unit for unit in pc.unique(self._marks).to_pylist() if unit]

    @cached_property
    def in_other_units(self) -> Mask:
        """Numbers that cannot be compared with most of the column."""
        if not self.units:
            return np.zeros_like(self.stored)
        marks = pc.replace_substring_regex(self._marks, r"(..)s$|\.$", r"\1")  # year and years
        # Case matters only at the start, as in mW and MW.
        marks = pc.if_else(matches(marks.fill_null(""), "m.*"), marks, pc.utf8_lower(marks))
        counts = pd.Series(marks, dtype="str").value_counts()
        usual = mask(pc.equal(marks, counts.index[0]).fill_null(False))
        odd = mask(marks.is_valid()) & ~usual
        if not odd.any() or len(counts.drop("", errors="ignore")) > 1:
            return odd
        if matches(pa.array(self.units), CURRENCY).all():
            return np.zeros_like(odd)
        # A unit that only some cells name is the column's own if the sizes agree.
        sizes = np.abs(self._values(min(self.decimals, default=".")))
        unmarked = sizes[mask(pc.equal(marks, "").fill_null(False))]
        if self.units == ["%"] and unmarked.max() <= 1:
            return odd
        low, high = sizes[usual].min() / 2, sizes[usual].max() * 2
        return np.asarray(odd & ((sizes < low) | (sizes > high)))

    @cached_property
    def mostly_numbers(self) -> bool:
        """Whether the other cells are few, or are just a word or two for "no value"."""
        present = int((~self.absent).sum())
        if present and not matches(self.text, HAS_DIGIT).any():
            return False  # spares a column of words the search for qualifiers
        if 2 * pc.match_substring_regex(self.bare, r"[\d０-９]").true_count < present:
            return False
        strays = self.text.filter(~self.absent & ~self.readable)
        few = len(strays) <= present / 10 or len(pc.unique(strays)) <= 2
        return few and len(strays) <= present / 2

    @cached_property
    def unread(self) -> Mask:
        """Cells that keep a column of numbers from being read. A digit is never a stray word."""
        if self.plain is not None or self.column.declared.order or not self.mostly_numbers:
            return np.zeros_like(self.stored)
        return self.in_other_units | (matches(self.bare, HAS_DIGIT) & ~self.readable)

    @cached_property
    def numeric(self) -> bool:
        if self.column.declared.order:  # the file lists its words, and "None" may be one
            return False
        numbers = self.plain is not None or self.mostly_numbers
        if not numbers or self.unread.any():
            return False
        return not are_codes(self.text.filter(~self.stored) if self.stored.any() else self.text)

    @cached_property
    def decimals(self) -> set[str]:
        """The decimal marks that the column's own cells prove."""
        if self.plain is not None:
            for cells in (self.text[:GLANCE], self.text):
                pointed = mask(pc.match_substring(cells, ".")) & ~self.stored[: len(cells)]
                if not matches(cells.filter(pointed), EITHER).all():
                    return {"."}
            return set()
        sure = self.readable & ~self.stored & (self.fits["."] != self.fits[","])
        return {mark for mark, fit in self.fits.items() if (fit & sure).any()}

    @cached_property
    def qualified(self) -> Mask:
        """Cells that say more than their number, or say it in short."""
        if self.plain is not None or not self.numeric:
            return np.zeros_like(self.stored)
        found = mask(pc.not_equal(self.bare, self.text))
        if "multiplier" in self.parts:
            found = found | (lengths(self.parts["multiplier"]) > 0)
        return found & self.readable

    @property
    def digits(self) -> pa.Array:
        return self.text if self.plain is not None else self.parts["digits"]

    @cached_property
    def doubtful(self) -> Mask:
        """Cells such as 1.234, which the column alone does not explain."""
        if len(self.decimals) == 1:
            return np.zeros_like(self.stored)
        return matches(self.digits, EITHER) & ~self.stored

    @property
    def are_bare_numbers(self) -> bool:
        """Whether all cells are numbers in one notation, or missing, and none could be a code."""
        if self.plain is None and not (matches(self.text, r"-?[\d.,]+") | self.absent).all():
            return False
        if matches(self.text, r"0\d.*|\d{17,}|\d{2,}E\d+").any() or not self.numeric:
            return False
        return self.plain is not None or len(self.decimals) < 2

    def read_numbers(self, decimal: str) -> tuple[Floats, Column]:
        """The values, and how they were got. `decimal` settles the doubtful cells."""
        column = replace(self.column, numeric=True)
        if self.plain is not None and (decimal == "." or not self.doubtful.any()):
            values = self.plain.to_numpy(zero_copy_only=False)
            column = replace(column, plain=not column.declared.labels)
        else:
            decimal = min(self.decimals) if len(self.decimals) == 1 else decimal
            values, column = self._values(decimal), self._with_notation(column, decimal)
        absent = ~np.isfinite(values)
        if self.codes:
            codes = pd.to_numeric([code.replace(",", ".") for code in self.codes], errors="coerce")
            absent |= np.isin(values, codes)
        if absent.any():
            return np.where(absent, np.nan, values), replace(column, missing=self._distinct(absent))
        return values, column

    def read_words(self) -> tuple[pd.Series, Column]:
        absent = matches(self.text, MISSING_WORD) | self._is_code
        words = pc.replace_substring(pc.utf8_normalize(self.text, "NFC"), "\xa0", " ")
        unread = self._distinct(self.unread, MOST_UNREAD + 1)
        column = replace(self.column, missing=self._distinct(absent), unread=unread)
        return pd.Series(pc.if_else(absent, None, words), dtype="str"), column

    def _distinct(self, which: Mask, most: int | None = None) -> tuple[str, ...]:
        return tuple(pc.unique(self.text.filter(which))[:most].to_pylist())

    def _with_comma(self, decimal: str) -> Mask:
        return self.fits[","] & ~self.stored & (~self.fits["."] | (decimal == ","))

    def _values(self, decimal: str) -> Floats:
        digits = self.parts["digits"]
        swapped = pc.replace_substring(pc.replace_substring(digits, ".", ""), ",", ".")
        pointed = pc.if_else(self._with_comma(decimal), swapped, digits)
        plain = pc.replace_substring_regex(pointed, "[, '’]", "")
        if "multiplier" in self.parts:
            # As an exponent, so that 1.1K is exactly 1100.
            exponents = pa.array([f"e{zeros}" for zeros in MULTIPLIERS.values()]).take(
                pc.index_in(self.parts["multiplier"], pa.array(list(MULTIPLIERS)))
            )
            plain = pc.binary_join_element_wise(plain, exponents.fill_null(""), "")
        values = pc.if_else(self.readable, plain, None).cast(pa.float64())
        signs = [self.parts[part] for part in ("open", "sign", "late_sign", "last_sign")]
        negative = ~matches(pc.binary_join_element_wise(*signs, ""), r"\+?")
        signed: Floats = np.where(negative, -1, 1) * values.to_numpy(zero_copy_only=False)
        return signed

    def _with_notation(self, column: Column, decimal: str) -> Column:
        usual = self.readable & ~self.stored & (self._with_comma(decimal) == (decimal == ","))
        written = self.parts["digits"].filter(usual)
        used = (mark for mark in ".,'’ " if pc.match_substring(written, mark).true_count)
        return replace(
            column,
            decimal=decimal,
            thousands=next((mark for mark in used if mark != decimal), ""),
            marks=tuple(self.units),
        )


def _multiplies(parts: dict[str, pa.Array]) -> bool:
    """Whether K, M and the like stand for zeros. They may also be kelvins or metres."""
    marked = lengths(parts["multiplier"]) > 0
    if not marked.any() or matches(parts["digits"].filter(marked), ".*e.*").any():
        return False
    first, *others = pc.unique(parts["multiplier"].filter(marked)).to_pylist()
    money = lengths(parts["currency"]).any() or matches(parts["unit"], CURRENCY).any()
    if others or money or len(first) > 2 or first in ("k", "bn"):
        return True
    beside_bare = (~marked & ~matches(parts["digits"], "[0.,]*")).any()
    spaced = lengths(parts["gap"].filter(marked)).any()
    return bool(beside_bare and first in ("K", "M", "B") and not spaced)
