"""Sharing large work between cores. Kernels and Arrow release the GIL, so threads are enough."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Value = TypeVar("Value")

N_THREADS = min(os.cpu_count() or 1, 4)


def in_threads(function: Callable[[Item], Value], items: Iterable[Item]) -> list[Value]:
    with ThreadPoolExecutor(N_THREADS) as pool:
        return list(pool.map(function, items))
