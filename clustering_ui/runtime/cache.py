"""One cache for the process, keyed by call and bounded in bytes.

Streamlit's own caches key large arrays on a sample of their cells, and so can return wrong hits.
"""

import functools
import gc
import sys
import threading
import weakref
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from types import FunctionType, ModuleType
from typing import Any, NamedTuple, ParamSpec, TypeVar

import numpy as np
from cachetools import Cache, LRUCache

from clustering_ui.runtime.keys import Call, Owner

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

CACHE_BYTES = 200 * 2**20
ENTRY_OVERHEAD = 1000


def size_of(value: object) -> int:
    """Roughly the memory that `value` keeps alive. What it holds twice counts once."""
    total, seen, pending = 0, set(), [value]
    while pending:
        part = pending.pop()
        if id(part) not in seen:
            seen.add(id(part))
            size, inner = _measure(part)
            total += size
            pending.extend(inner)
    return total


def _measure(value: Any) -> tuple[int, Iterable[object]]:
    """An object's own bytes, and the objects that it holds."""
    if isinstance(value, type | ModuleType | FunctionType):
        return 0, ()
    if isinstance(value, np.ndarray):
        if isinstance(value.base, np.ndarray):
            # The smallest slice keeps its whole array.
            return 0, [value.base]
        return value.nbytes, value.flat if value.dtype == object else ()
    if hasattr(value, "memory_usage"):
        return int(np.sum(value.memory_usage(deep=True))), ()
    if hasattr(type(value), "nbytes"):
        return int(value.nbytes), ()
    return sys.getsizeof(value), gc.get_referents(value)


class Entry(NamedTuple):
    """`owners` are those of the uploads that the value was built on."""

    value: Any
    size: int
    owners: frozenset[Owner]


_entries: LRUCache[Call, Entry] = LRUCache(CACHE_BYTES, getsizeof=lambda entry: entry.size)
_under_way: dict[Call, Future[Any]] = {}
_lock = threading.Lock()
_departed: list[Owner] = []


def peek(call: Call) -> Entry | None:
    with _lock:
        return _entries.get(call)


def cached(function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
    """Share a pure function's results. Callers that arrive together wait for one computation."""

    @functools.wraps(function)
    def wrapper(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Value:
        if keywords:
            raise TypeError("Cached functions take positional arguments only.")
        call = Call.of(function, arguments)
        forget_departed()
        with _lock:
            if entry := _entries.get(call):
                return entry.value  # type: ignore[no-any-return]
            mine: Future[Value] = Future()
            pending: Future[Value] = _under_way.setdefault(call, mine)
        if pending is not mine:
            return pending.result()
        try:
            value = function(*arguments, **keywords)
            _keep(call, value)
            mine.set_result(value)
            return value
        except BaseException as error:
            mine.set_exception(error)
            raise
        finally:
            with _lock:
                del _under_way[call]

    return wrapper


def _keep(call: Call, value: object) -> None:
    entry = Entry(value, size_of((call, value)) + ENTRY_OVERHEAD, call.owners)
    with _lock:
        # A job can outlast the tab that asked for it.
        if entry.size <= CACHE_BYTES and all(owner.present for owner in entry.owners):
            _entries[call] = entry


def owner_of(upload: object) -> Owner:
    """The owner for the keys of a user's own data. Results built on them go when `upload` does."""
    owner = Owner()
    # A finalizer can fire while the lock is held, so it only leaves a note.
    weakref.finalize(upload, _departed.append, owner)
    return owner


def forget_departed() -> None:
    """Drop the results of uploads that have gone."""
    with _lock:
        while _departed:
            owner = _departed.pop()
            owner.present = False
            # Cache's own lookup, since LRUCache's would count as a use of every entry.
            for call in [c for c in _entries if owner in Cache.__getitem__(_entries, c).owners]:
                del _entries[call]
