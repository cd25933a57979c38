"""A figure: plain Plotly dictionaries with their words, and a compact way to send them.

Plotly's own classes validate every property, which costs more than a whole slider move may.
The tests do that validation instead.
"""

import base64
import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Trace = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Picked:
    """`source[groups == group]`, left for the browser to take.

    All the traces of a scatter, and all the frames of an animation, then share one `source`.
    """

    source: NDArray[Any]
    groups: NDArray[Any]
    group: int


class KeyEntry(NamedTuple):
    """One item of the legend under a figure."""

    glyph: str
    color: str
    label: str


@dataclass(frozen=True, eq=False)
class Figure:
    """`title`, `caption` (the result in a sentence), `notes` and `key` are shown as plain text.

    `handles` are draggable: `{"x", "y", "label"}` is a point, and `{"y", "label"}` or
    `{"x", "label"}` a line.
    """

    data: Sequence[Trace]
    layout: dict[str, Any] = field(default_factory=dict)
    title: str = ""
    caption: str = ""
    notes: tuple[str, ...] = ()
    key: Sequence[KeyEntry] = ()
    handles: Sequence[dict[str, Any]] = ()

    def but(self, **changes: Any) -> "Figure":
        return replace(self, **changes)

    def adding(self, *traces: Trace, shapes: Sequence[dict[str, Any]] = ()) -> "Figure":
        layout = self.layout | {"shapes": [*self.layout.get("shapes", ()), *shapes]}
        return replace(self, data=[*self.data, *traces], layout=layout)

    @cached_property
    def encoded(self) -> str:
        return encode(self)

    @property
    def nbytes(self) -> int:
        """For the cache. Asking also does the encoding, in the job rather than in the page."""
        return 3 * len(self.encoded)

    def to_plotly(self) -> dict[str, Any]:
        """An ordinary Plotly figure, as lists and dictionaries."""
        text = json.dumps({"data": self.data, "layout": self.layout}, default=_as_list)
        plain: dict[str, Any] = json.loads(text)
        return plain


def _as_list(value: Any) -> Any:
    if isinstance(value, Picked):
        value = value.source[value.groups == value.group]
    return value.tolist()


def encode(value: object) -> str:
    """JSON for `static/decode.js`. Each array is sent once, however often it is used."""
    arrays: list[NDArray[Any]] = []
    places: dict[int, int] = {}

    def place(array: NDArray[Any]) -> int:
        if id(array) not in places:
            places[id(array)] = len(arrays)
            arrays.append(array)
        return places[id(array)]

    def convert(item: Any) -> Any:
        if isinstance(item, Picked):
            return {"$pick": [place(item.source), place(item.groups), int(item.group)]}
        if isinstance(item, np.ndarray):
            return {"$array": place(item)}
        if isinstance(item, np.generic):
            return item.item()
        return {name: getattr(item, name) for name in item.__dataclass_fields__}

    body = json.dumps(value, default=convert, separators=(",", ":"), allow_nan=False)
    return f'{{"arrays":{json.dumps([_pack(array) for array in arrays])},"value":{body}}}'


def _pack(array: NDArray[Any]) -> Any:
    if array.dtype.kind not in "fiub":
        return {"list": array.tolist()}
    dtype = _smallest_type(array)
    raw = np.ascontiguousarray(array, "<" + dtype).tobytes()
    return {"dtype": dtype, "shape": array.shape, "bytes": base64.b64encode(raw).decode()}


def _smallest_type(array: NDArray[Any]) -> str:
    if array.size == 0:
        return "u1"
    low, high = float(np.fmin.reduce(array, None)), float(np.fmax.reduce(array, None))
    size = max(-low, high)
    if array.dtype.kind != "f" and size < 2**31:
        return "i4" if low < 0 or high >= 2**16 else "u2" if high >= 2**8 else "u1"
    # Single precision would blur timestamps and other values that are large beside their range.
    return "f4" if 1e-30 < size < min(1e30, 100 * (high - low)) else "f8"
