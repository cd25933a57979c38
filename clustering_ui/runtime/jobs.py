"""The job runner: bounded pools for all work that could hold up a slider.

A tab's fragment reruns queue behind each other, so one slow computation inside a fragment would
freeze every other control. A job runs here instead, and its panel polls for it.
"""

import contextlib
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any

from clustering_ui.runtime import cache
from clustering_ui.runtime.keys import Call

# For each pool: enough for a class that opens the busiest page all at once.
MOST_JOBS = 256
LARGE_CELLS = 3_000_000
HEAVY_CELLS = 150_000


def _yield_to_sliders() -> None:
    # Only Linux gives each thread its own priority.
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), 15)


class Pool:
    """Threads with a bounded queue."""

    def __init__(self, name: str, n_threads: int, setup: Callable[[], None] | None = None) -> None:
        self._threads = ThreadPoolExecutor(n_threads, name, setup)
        self._unfinished: set[Future[Any]] = set()

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any] | None:
        """None if the queue is full."""
        if len(self._unfinished) >= MOST_JOBS:
            return None
        future = self._threads.submit(function, *arguments)
        self._unfinished.add(future)
        future.add_done_callback(self._unfinished.discard)
        return future


_QUICK = Pool("quick", 6)
_SLOW = Pool("slow", 2, _yield_to_sliders)
# One person's heavy data must not fill the threads, or the cores, that a class is using.
_HEAVY = Pool("heavy", 2, _yield_to_sliders)
_HEAVY_EXTRAS = Pool("heavy-extras", 1, _yield_to_sliders)
# A job copies its data several times, so those on large data take turns.
_LARGE = Pool("large", 1, _yield_to_sliders)


def _pool_for(call: Call, slow: bool) -> Pool:
    if call.cost > HEAVY_CELLS:
        return _HEAVY_EXTRAS if slow else _LARGE if call.cost > LARGE_CELLS else _HEAVY
    return _SLOW if slow else _QUICK


@dataclass
class Slot:
    """One place on one tab's page. It runs a job at a time, and remembers its latest result."""

    subject: object = None
    call: Call | None = None
    future: Future[Any] | None = None
    latest: Any = None

    def __del__(self) -> None:
        # Its page was left or its tab closed, so nobody is waiting.
        if self.future:
            self.future.cancel()

    @property
    def turned_away(self) -> bool:
        """Whether the queue was full when it last asked. Asking again tries again."""
        return self.call is not None and self.future is None

    def request(
        self, function: Callable[..., Any], arguments: tuple[Any, ...], patience: float, slow: bool
    ) -> bool:
        """Work towards this call, waiting at most `patience` seconds. True once `latest` is it.

        A superseded job is dropped if it has not started. One that has started is shown when it
        ends, so that pictures follow a drag however slow they are, and no backlog builds.
        """
        call = Call.of(function, arguments)
        if call.subject != self.subject:
            # Results for other data must never appear under the new data's name.
            if self.future:
                self.future.cancel()
            self.subject, self.call, self.future, self.latest = call.subject, None, None, None
        if entry := cache.peek(call):
            self.latest = entry.value
            if not self.future or self.future.done() or self.future.cancel():
                self.call = self.future = None
            return True

        future = self.future
        if future and call != self.call:
            if not (future.cancel() or future.done()):
                return False
            if not future.cancelled() and future.exception() is None:
                self.latest = future.result()
            future = None
        if future is None:
            future = _pool_for(call, slow).submit(function, *arguments)
            self.call, self.future = call, future
            if future is None:
                return False
            wait([future], patience)
        if not future.done() or future.cancelled():
            return False
        self.latest = future.result()
        return True
