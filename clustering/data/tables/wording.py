"""Short lists for notes and messages."""

from collections.abc import Iterable

SHOWN = 4
LONGEST = 40


def listed(items: Iterable[str]) -> str:
    """Such as "a, b and c", or "a, b, c, d and 7 more"."""
    words = list(items)
    if len(words) > SHOWN + 1:
        words[SHOWN:] = [f"{len(words) - SHOWN:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def quoted(items: Iterable[str]) -> str:
    return listed(f"“{item[:LONGEST]}…”" if item[LONGEST:] else f"“{item}”" for item in items)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def rows_named(rows: Iterable[int]) -> str:
    """Grid rows, by the numbers that a spreadsheet shows."""
    numbers = [str(row + 1) for row in rows]
    return f"{'rows' if len(numbers) > 1 else 'row'} {listed(numbers)}"
