"""One cache for the process, keyed by recipe and bounded in bytes.

Streamlit's own caches key large arrays on a sample of their cells, and so can return wrong hits.
"""

import functools
import gc
import re
import sys
import threading
import uuid
import weakref
from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import Future
from types import FunctionType, ModuleType
from typing import Any, NamedTuple, ParamSpec, TypeVar

import numpy as np
from cachetools import Cache, LRUCache

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")
Key = tuple[Hashable, ...]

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
    """`owners` are the private recipes that the value was built on."""

    value: Any
    size: int
    owners: frozenset[str]


_entries: LRUCache[Key, Entry] = LRUCache(CACHE_BYTES, getsizeof=lambda entry: entry.size)
_under_way: dict[Key, Future[Any]] = {}
_lock = threading.Lock()
_present: set[str] = set()
_departed: list[str] = []


def key_for(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Key:
    """Large arguments stand for themselves by their `recipe`; the rest must be hashable."""
    parts = (getattr(argument, "recipe", argument) for argument in arguments)
    return (function.__module__, function.__qualname__, *parts)


def peek(key: Key) -> Entry | None:
    with _lock:
        return _entries.get(key)


def cached(function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
    """Share a pure function's results. Callers that arrive together wait for one computation."""

    @functools.wraps(function)
    def wrapper(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Value:
        if keywords:
            raise TypeError("Cached functions take positional arguments only.")
        key = key_for(function, arguments)
        forget_departed()
        with _lock:
            if entry := _entries.get(key):
                return entry.value  # type: ignore[no-any-return]
            mine: Future[Value] = Future()
            pending: Future[Value] = _under_way.setdefault(key, mine)
        if pending is not mine:
            return pending.result()
        try:
            value = function(*arguments, **keywords)
            _keep(key, value)
            mine.set_result(value)
            return value
        except BaseException as error:
            mine.set_exception(error)
            raise
        finally:
            with _lock:
                del _under_way[key]

    return wrapper


def _keep(key: Key, value: object) -> None:
    named = repr(key)
    owners = frozenset(re.findall(r"private:[0-9a-f]{32}", named))
    entry = Entry(value, size_of(value) + len(named) + ENTRY_OVERHEAD, owners)
    with _lock:
        # A job can outlast the tab that asked for it.
        if entry.size <= CACHE_BYTES and owners <= _present:
            _entries[key] = entry


def private_recipe(owner: object) -> str:
    """An unguessable recipe for a user's own data. Results built on it go when `owner` does."""
    token = f"private:{uuid.uuid4().hex}"
    _present.add(token)
    # A finalizer can fire while the lock is held, so it only leaves a note.
    weakref.finalize(owner, _departed.append, token)
    return token


def forget_departed() -> None:
    """Drop the results of private data whose owner has gone."""
    with _lock:
        while _departed:
            token = _departed.pop()
            _present.remove(token)
            # Cache's own lookup, since LRUCache's would count as a use of every entry.
            for key in [k for k in _entries if token in Cache.__getitem__(_entries, k).owners]:
                del _entries[key]
