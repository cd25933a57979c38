"""What the data page says about each column: a small histogram, and why it has its kind."""

from html import escape
from typing import get_args

import numpy as np
import pandas as pd

from clustering.arrays import Floats
from clustering.data.columns.choices import objection
from clustering.data.columns.kinds import UNORDERED, ColumnKind, Kind, Role, Transform
from clustering.data.columns.words import count_answers
from clustering.data.preparing.cells import fit_reading
from clustering.data.preparing.notes import number
from clustering.data.preparing.preparation import read_numbers
from clustering.sampling import sample_rows
from clustering_ui.text import count

KINDS: dict[Kind, str] = {
    "number": "Number",
    "amount": "Long tail",
    "yes_no": "Yes/no",
    "category": "Category",
    "scale": "Scale",
    "angle": "Angle or time",
    "latitude": "Latitude",
    "longitude": "Longitude",
    "date": "Date",
    "identifier": "Identifier",
    "text": "Free text",
}
ROLES: dict[Role, str] = {
    "feature": "Feature",
    "name": "Name",
    "class": "Known class",
    "ignored": "Ignored",
}
TRANSFORMS: dict[Transform, str] = {
    "auto": "Automatic",
    "none": "None",
    "log": "Logarithm",
    "sqrt": "Square root",
    "rank": "Rank",
}
BARS, SAMPLE_ROWS = 14, 2000


def possible_kinds(column: pd.Series, kind: ColumnKind) -> dict[Kind, str]:
    some = _sample(column)
    return {other: KINDS[other] for other in get_args(Kind) if not objection(some, kind, other)}


def card(column: pd.Series, kind: ColumnKind, role: Role, description: str = "") -> str:
    """HTML. `description` is what the file says the column is about."""
    name, heights = str(column.name), _histogram(_sample(column), kind)
    bars = "".join(f'<i style="height:{height:.0%}"></i>' for height in heights)
    oddities = "".join(f" <mark>{escape(text)}</mark>" for text in _oddities(column, kind))
    return (
        f'<div class="column-card {role}"><span class="bars" aria-hidden="true">{bars}</span>'
        f'<b title="{escape(description or name)}">{escape(name)}</b>'
        f"<small>{escape(' '.join(_facts(column, kind)))}{oddities}</small></div>"
    )


def _sample(column: pd.Series) -> pd.Series:
    return column.iloc[sample_rows(len(column), SAMPLE_ROWS)]


def _facts(column: pd.Series, kind: ColumnKind) -> list[str]:
    facts = [kind.reason]
    if kind.kind == "scale" and kind.order:
        facts = [f"In order, from “{kind.order[0]}” to “{kind.order[-1]}”."]
    if (gaps := int(column.isna().sum())) and "" not in kind.order:
        facts.append(f"{gaps:,}\N{NO-BREAK SPACE}missing.")
    if kind.weight != 1:
        facts.append(f"Weight {kind.weight:g}.")
    if kind.transform != "auto":
        facts.append(f"Transform: {TRANSFORMS[kind.transform].lower()}.")
    return facts


def _oddities(column: pd.Series, kind: ColumnKind) -> list[str]:
    found = []
    if kind.codes:
        found.append(f"Code for missing: {', '.join(map(number, kind.codes))}")
    if kind.limits:
        values = column[~column.isin(kind.codes)].dropna()
        wild = values[~values.between(*kind.limits)]
        found.append(f"{count(len(wild), 'wild cell')}: {'; '.join(map(number, wild[:3]))}")
    return [f"{text} (as written)" if kind.as_written else text for text in found]


def _histogram(column: pd.Series, kind: ColumnKind) -> Floats:
    """Each bar's height, from 0 to 1. Categories go commonest first."""
    if kind.kind in UNORDERED:
        counts = np.array(list(count_answers(column).values())[:BARS])
    else:
        table, kinds = column.to_frame(), {str(column.name): kind}
        values = read_numbers(table, fit_reading(table, kinds, {}))
        values = values[~np.isnan(values)].clip(*kind.limits or (None, None))
        distinct, counts = np.unique(values, return_counts=True)
        if len(distinct) > BARS:
            edges = np.linspace(distinct[0], distinct[-1], BARS + 1)
            counts = np.bincount(np.digitize(values, edges[1:-1]))
    heights: Floats = counts / counts.max(initial=1)
    return heights
