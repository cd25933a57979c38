"""The words for what a column is, and for what a user or a file may say about it."""

from dataclasses import dataclass, fields, replace
from typing import Literal, get_args

from clustering.errors import InputError
from clustering.validation import one_of, positive_number

Role = Literal["feature", "name", "class", "ignored"]
Kind = Literal[
    "number",
    "amount",
    "yes_no",
    "category",
    "scale",
    "angle",
    "latitude",
    "longitude",
    "date",
    "identifier",
    "text",
]
Transform = Literal["auto", "none", "log", "sqrt", "rank"]

# The kinds whose values are only ever the same or different.
UNORDERED = ("category", "identifier", "text")
COORDINATES = ("latitude", "longitude")
# The kinds that are not clustered unless someone asks.
UNUSED = ("date", "identifier", "text")
# The kinds that take a transform.
MEASURES = ("number", "amount", "scale")
# A category becomes at most this many features.
MOST_LEVELS = 20


@dataclass(frozen=True)
class ColumnKind:
    """What a column is, and how it is to be treated. `reason` is for people only."""

    kind: Kind
    reason: str = ""
    varies: bool = True  # False if it is empty, or the same in every row
    # The answers of a scale or a yes/no column, lowest first. "" stands for a blank cell.
    # Any other answer, such as "Don't know", is a gap.
    order: tuple[str, ...] = ()
    period: float = 0.0  # an angle's full turn, such as 24 or 360
    codes: tuple[float, ...] = ()  # numbers that stand for a missing value
    limits: tuple[float, float] | None = None  # the range of the cells that are not wild
    weight: float = 1.0
    transform: Transform = "auto"
    as_written: bool = False  # whether codes and wild cells count as ordinary numbers


@dataclass(frozen=True)
class ColumnChoice:
    """What a user or a file says about a column. What is left as None is worked out."""

    role: Role | None = None
    kind: Kind | None = None
    order: tuple[str, ...] | None = None
    period: float | None = None
    weight: float | None = None
    transform: Transform | None = None
    as_written: bool | None = None

    def __post_init__(self) -> None:
        for name, options in (("role", Role), ("kind", Kind), ("transform", Transform)):
            if (value := getattr(self, name)) is not None:
                one_of(f"A column's {name}", value, get_args(options))
        for name in ("weight", "period"):
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, positive_number(f"A column's {name}", value))
        if self.order is not None:
            object.__setattr__(self, "order", tuple(map(str, self.order)))
            if len(set(self.order)) < len(self.order):
                raise InputError("A column's order lists an answer twice. List each one once.")

    def then(self, later: "ColumnChoice") -> "ColumnChoice":
        """Both choices, the later one winning. A new kind forgets the old one's order."""
        earlier = replace(self, order=None, period=None) if later.kind else self
        said = {field.name: getattr(later, field.name) for field in fields(later)}
        return replace(earlier, **{name: v for name, v in said.items() if v is not None})
