"""How the cache and the job pools know a call: what it is on, whose that is, and what it costs."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple


class Owner:
    """Stands for one user's upload. Results built on it are kept only while it is `present`."""

    present = True


@dataclass(frozen=True)
class Key:
    """The `key` of a table or a picture, which stands for it in a call.

    `cost` is how many cells a pass over it reads. What is derived from it has a tuple as its key,
    with this one inside, and so has the same owner and cost.
    """

    name: Hashable
    cost: int
    owner: Owner | None = None


class Call(NamedTuple):
    function: str
    arguments: tuple[Hashable, ...]

    @classmethod
    def of(cls, function: Callable[..., Any], arguments: tuple[Any, ...]) -> "Call":
        """Large arguments stand for themselves by their `key`; the rest must be hashable."""
        parts = tuple(getattr(argument, "key", argument) for argument in arguments)
        return cls(f"{function.__module__}.{function.__qualname__}", parts)

    @property
    def subject(self) -> Hashable:
        """The function and its data, whatever the settings."""
        return self.function, self.arguments[0]

    @property
    def owners(self) -> frozenset[Owner]:
        return frozenset(key.owner for key in _keys_in(self.arguments) if key.owner)

    @property
    def cost(self) -> int:
        return max((key.cost for key in _keys_in(self.arguments)), default=0)


def _keys_in(part: Hashable) -> Iterator[Key]:
    if isinstance(part, Key):
        yield part
    elif isinstance(part, tuple):
        for inner in part:
            yield from _keys_in(inner)
