"""What the reader left out of a user's file, or could not read, in words."""

from collections import Counter

from clustering.data.tables import Reason, Table
from clustering.data.tables.wording import listed, quoted
from clustering_ui.text import count

NOUNS: dict[Reason, str] = {
    "total": "total",
    "remark": "remark",
    "hidden": "hidden row",
    "filtered": "filtered row",
}
# The field of `ReadOptions` that brings each kind back when it is False.
OPTIONS: dict[Reason, str] = {
    "total": "drop_totals",
    "remark": "drop_remarks",
    "hidden": "drop_hidden",
}


def rows_left_out(table: Table) -> str:
    """Such as "1 total and 2 remarks left out.", or nothing."""
    counts = Counter(table.left_out.values())
    kinds = [count(counts[reason], noun) for reason, noun in NOUNS.items() if counts[reason]]
    return f"{listed(kinds)} left out." if kinds else ""


def unread_columns(table: Table) -> str:
    """Columns of numbers that a few odd cells have turned to text, or nothing."""
    columns = [column for column in table.columns.values() if column.unread]
    if not columns:
        return ""
    cells = dict.fromkeys(cell for column in columns for cell in column.unread)
    verb = "are" if columns[1:] else "is"
    return f"{quoted(c.name for c in columns)} {verb} read as text because of {quoted(cells)}."
