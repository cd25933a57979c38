"""The process's budget for users' own tables and pictures."""

import contextlib
import ctypes
import gc
import sys
import threading
from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

import pyarrow as pa

from clustering_ui.compat.sessions import current_session
from clustering_ui.errors import BusyError
from clustering_ui.runtime import cache

UPLOAD_BYTES = 500 * 2**20
# Seconds that a file waits for its turn to be read.
LONGEST_WAIT = 60


class Claim(NamedTuple):
    size: int
    session: str | None


_held: WeakKeyDictionary[object, Claim] = WeakKeyDictionary()
_ledger = threading.Lock()
_reader = threading.Lock()


def hold(owner: object, *, replacing: tuple[object, ...] = ()) -> None:
    """Count `owner` against the budget for as long as it lives, or raise `BusyError`.

    What it is `replacing` is about to go, and so does not stand in its way.
    """
    size = cache.size_of(owner)
    with _ledger:
        if not _has_room(size, replacing):
            reclaim()
        if not _has_room(size, replacing):
            raise BusyError
        _held[owner] = Claim(size, current_session())


def sessions_holding() -> set[str | None]:
    with _ledger:
        return {claim.session for claim in _held.values()}


def _has_room(size: int, replacing: tuple[object, ...]) -> bool:
    others = sum(claim.size for owner, claim in _held.items() if owner not in replacing)
    # An idle server is not busy, whatever the size. The readers' own limits bound that.
    return not others or others + size <= UPLOAD_BYTES


@contextlib.contextmanager
def turn_to_read() -> Iterator[None]:
    """Files are read one at a time: a read needs far more than it keeps, and a small file can
    unpack to a large table."""
    if not _reader.acquire(timeout=LONGEST_WAIT):
        raise BusyError
    try:
        yield
    finally:
        _return_free_memory()
        _reader.release()


def reclaim() -> None:
    """Free what closed tabs have left. Sessions hold cycles, so only a collection ends them."""
    gc.collect()
    cache.forget_departed()
    _return_free_memory()


def _return_free_memory() -> None:
    """Allocators keep freed memory for their own thread, and every rerun has a new thread."""
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "malloc_trim"):
        libc.malloc_trim(0)
