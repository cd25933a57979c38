"""From bytes to text."""

import io
import re
from itertools import islice

from clustering.errors import InputError

# The Unicode forms, and what Excel's plain CSV is in most of the world.
ENCODINGS = (
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-32",
    "cp1252",
    "cp1250",
    "cp1251",
    "gb18030",
    "cp932",
)
SAMPLE_LINES = 1_000


def decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and its encoding."""
    found = encoding or _detect(data)
    try:
        text = data.decode(found or "utf-8").removeprefix("\ufeff")
    except (LookupError, ValueError):
        text = "\0"
    if "\0" in text:
        raise InputError(
            f"The file is not {encoding or 'plain'} text, or it is damaged. "
            "Choose its encoding, or save it as CSV UTF-8 or Excel."
        )
    return text, encoding or str(found).removesuffix("-sig").replace("-", "_")


def _detect(data: bytes) -> str | None:
    import chardet

    return chardet.detect(
        _telling_words(data),
        include_encodings=ENCODINGS,
        compat_names=False,
        empty_input_encoding="utf-8" if data.isascii() else "cp1252",
    )["encoding"]


def _telling_words(data: bytes) -> bytes:
    """The words that are not plain ASCII. Among thousands of numbers, they would go unnoticed."""
    if b"\0" in data[:100]:  # UTF-16 or UTF-32, which cannot be cut at any byte
        return data
    lines = () if data.isascii() else (line for line in io.BytesIO(data) if not line.isascii())
    # Signs such as £, °C and m³ say nothing of the language, unless they are two bytes of UTF-8.
    words = re.findall(
        rb"[@-\xff]{3,}|[\xc2-\xff][\x80-\xff]", b"".join(islice(lines, SAMPLE_LINES))
    )
    return b" ".join(word for word in words if not word.isascii())
