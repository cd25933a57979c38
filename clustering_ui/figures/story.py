"""A story: an algorithm's run as frames, which the browser plays without asking the server."""

import base64
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clustering_ui.figures.figure import Figure, encode

# Every frame colours every drawn point, so stories draw fewer than still pictures do.
STORY_POINTS = 2500


@dataclass(frozen=True)
class Frame:
    """The main figure and those beside it, what just happened, and the pseudocode line (from 0).

    Frames should share arrays where they can: each is sent once, and a figure whose arrays have
    not changed redraws in a fraction of the time.
    """

    figures: Sequence[Figure]
    sentence: str
    line: int


@dataclass(frozen=True, eq=False)
class Story:
    pseudocode: Sequence[str]
    frames: Sequence[Frame]

    @cached_property
    def encoded(self) -> str:
        """Frames repeat most of their text, so they deflate well."""
        return base64.b64encode(zlib.compress(encode(self).encode(), 1)).decode()

    @property
    def nbytes(self) -> int:
        return 12 * len(self.encoded)


def milestones(last: int, most: int) -> list[int]:
    """At most `most` of the numbers 1…`last`: each of the first, ever fewer later, and the last."""
    if last <= most:
        return list(range(1, last + 1))
    singly = most // 2
    later = np.geomspace(singly + 1, last, most - singly).round().astype(int)
    return sorted({*range(1, singly + 1), *later.tolist()})
