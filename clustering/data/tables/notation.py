"""Numbers as people write them: 1.200,50 €, (45), 12 %, 3 kg, 1.2K, n/a."""

from collections.abc import Sequence
from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc

from .grid import Mask, lengths, mask, matches

MISSING = (
    r"|[-–—?.*_:/]+|n\.?/?[ad]\.?|k\.? ?a\.?|-?nan|nat|null|none|nil|missing|unknown|<na>|\\n"
    r"|not available|no data|#[a-z/0]+[!?]?|#+|[-+−]?(?:inf|infinity|∞)"
    r"|: ?@?[a-z]{1,3}|err:\d{3}|-?1\.#[a-z]+0*"
)
# Among words, only markers that can mean nothing else: NA may be Namibia.
MISSING_WORD = r"|\?|#?n/a|<na>|\\n"
HAS_DIGIT = r"(?s).*[\d０-９].*"
CURRENCY = r"(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|INR|PLN|zł|Kč|руб\.?|Rs\.?|kr\.?)"
# Each is followed by this many zeros.
MULTIPLIERS = {
    **dict.fromkeys(["k", "K", "Tsd", "thousand"], 3),
    **dict.fromkeys(["m", "M", "MM", "mn", "Mio", "million", "Million"], 6),
    **dict.fromkeys(["b", "B", "bn", "Bn", "Mrd", "billion", "Billion"], 9),
    **dict.fromkeys(["T", "tn", "trillion", "Trillion"], 12),
}

_PARTS = (
    rf"^(?P<open>\(?)(?P<sign>[-+−–]?) ?(?P<currency>{CURRENCY}?) ?(?P<late_sign>[-−(]?)"
    r"(?P<digits>(?:\d[\d.,'’ ]*\d|[.,]?\d+)\.?(?:[eE][-+]?\d+)?)(?P<last_sign>[-)]?)"
    rf"(?P<gap> ?)(?:(?P<multiplier>{'|'.join(MULTIPLIERS)})\b\.? ?)?"
    r"(?P<unit>(?:[%$A-Za-z[:^ascii:]][A-Za-z/.$[:^ascii:]]{0,7}[23]?)?)\)?$"
)
_GROUPED = r"[1-9]\d{0,2}(?:(?:[, '’]\d{3})+|(?:,\d\d)+,\d{3})"
WITH_POINT = rf"(?:\d*|{_GROUPED})(?:\.\d*)?(?:e[-+]?\d+)?"
WITH_COMMA = r"(?:\d*|[1-9]\d{0,2}(?:[. '’]\d{3})+)(?:,\d+)?(?:e[-+]?\d+)?"
EITHER = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"
_NAME = r"[a-z]\d.*|[a-z_]{4}.*"
GLANCE = 100  # cells tried first, to spare a pass over the whole column


def are_numbers(cells: Sequence[str] | pa.Array) -> Mask:
    """Which cells are a number in some notation."""
    text = pa.array(cells, pa.string())
    numbers = matches(text, r"-?\d+(?:\.\d+)?").copy()
    # Names such as x1 are many, and the full pattern is slow to set up.
    if (rest := ~numbers & matches(text, HAS_DIGIT) & ~matches(text, _NAME)).any():
        digits = parts_of(text.filter(rest))["digits"]
        numbers[rest] = matches(digits, f"{WITH_POINT}|{WITH_COMMA}") & (lengths(digits) > 0)
    return numbers


def parts_of(cells: pa.Array) -> dict[str, pa.Array]:
    """Each number's sign, digits, unit and so on. All are empty for a cell that is no number."""
    # Normalising evens out odd spaces and wide digits, but must not turn 10² into 102.
    cells = pc.replace_substring_regex(cells, r"\d[⁰¹²³⁴-⁹]", "^")
    parts = pc.extract_regex(pc.utf8_normalize(cells, "NFKC"), _PARTS)
    return {
        part.name: values.fill_null("")
        for part, values in zip(parts.type, parts.flatten(), strict=True)
    }


def plain_numbers(cells: pa.Array) -> pa.Array | None:
    """The numbers, if every cell is one that needs no cleaning, or is plainly missing."""
    for blanks in (("",), ("", "NA", "NaN", "nan", "?", "null", ":")):
        if (values := _cast(cells, blanks)) is not None:
            return values
    return None


def _cast(cells: pa.Array, blanks: tuple[str, ...]) -> pa.Array | None:
    blank = mask(pc.is_in(cells, pa.array(blanks))) if blanks[1:] else lengths(cells) == 0
    text = pc.if_else(blank, None, cells) if blank.any() else cells
    with suppress(pa.ArrowInvalid):
        text[:GLANCE].cast(pa.float64())
        values = text.cast(pa.float64())
        if pc.all(pc.is_finite(values)).as_py():
            return values
    return None
