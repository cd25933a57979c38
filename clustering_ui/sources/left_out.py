"""The rows of a user's file that are not in its table, in words."""

from collections import Counter

from clustering.data.tables import Reason, Table
from clustering.data.tables.wording import listed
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
