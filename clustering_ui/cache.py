"""One cache for the process, keyed by recipe and bounded in bytes.

Streamlit's own caches key large arrays on a sample of their cells, and so can return wrong hits.
"""

import dataclasses
import functools
import sys
import threading
import uuid
import weakref
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Any, ParamSpec, TypeVar

import numpy as np
from cachetools import LRUCache

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")
Key = tuple[Hashable, ...]

CACHE_BYTES = 400 * 2**20
ENTRY_OVERHEAD = 1000


def size_of(value: object) -> int:
    """Roughly the memory that a result holds."""
    if isinstance(value, np.ndarray) or hasattr(type(value), "nbytes"):
        return int(value.nbytes)  # type: ignore[attr-defined]
    if hasattr(value, "memory_usage"):
        return int(np.sum(value.memory_usage(deep=True)))
    if dataclasses.is_dataclass(value):
        return size_of(vars(value))
    if isinstance(value, dict):
        return size_of(list(value.values()))
    if isinstance(value, list | tuple):
        return sum(map(size_of, value))
    return sys.getsizeof(value)


_entries: LRUCache[Key, tuple[Any, int]] = LRUCache(CACHE_BYTES, getsizeof=lambda entry: entry[1])
_under_way: dict[Key, Future[Any]] = {}
_lock = threading.Lock()
_departed: list[str] = []


def key_for(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Key:
    """Large arguments stand for themselves by their `recipe`; the rest must be hashable."""
    parts = (getattr(argument, "recipe", argument) for argument in arguments)
    return (function.__module__, function.__qualname__, *parts)


def peek(key: Key) -> tuple[Any, int] | None:
    with _lock:
        return _entries.get(key)


def cached(function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
    """Share a pure function's results. Callers that arrive together wait for one computation."""

    @functools.wraps(function)
    def wrapper(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Value:
        if keywords:
            raise TypeError("Cached functions take positional arguments only.")
        key = key_for(function, arguments)
        with _lock:
            _forget_departed()
            if entry := _entries.get(key):
                return entry[0]  # type: ignore[no-any-return]
            mine: Future[Value] = Future()
            pending: Future[Value] = _under_way.setdefault(key, mine)
        if pending is not mine:
            return pending.result()
        try:
            value = function(*arguments, **keywords)
            size = size_of(value) + ENTRY_OVERHEAD
            with _lock:
                _entries[key] = value, min(size, CACHE_BYTES)
            mine.set_result(value)
            return value
        except BaseException as error:
            mine.set_exception(error)
            raise
        finally:
            with _lock:
                del _under_way[key]

    return wrapper


def private_recipe(owner: object) -> str:
    """An unguessable recipe for a user's own data. Results built on it go when `owner` does."""
    token = f"private:{uuid.uuid4().hex}"
    # A finalizer can fire while the lock is held, so it only leaves a note.
    weakref.finalize(owner, _departed.append, token)
    return token


def _forget_departed() -> None:
    while _departed:
        token = _departed.pop()
        for key in [key for key in _entries if token in repr(key)]:
            del _entries[key]
