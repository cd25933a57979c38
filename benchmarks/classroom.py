"""A class on one server: websocket students on loopback, each with data and values of their own.

The students run on the same cores as the server, so these figures err on the low side.
"""

import asyncio
import contextlib
import itertools
import random
import sys
import time

import numpy as np

from benchmarks.sliders import SLIDERS
from benchmarks.stopwatch import serve_plain, wait_until_quiet
from benchmarks.timing import heading, ms, row
from tests.browser import serve
from tests.socket_client import Tab

PERIOD, SECONDS, GOOD = 2.0, 14.0, 0.5
LINK = "/?data=anisotropic&n=1500&eps=0.3&min_samples=10&seed={seed}"
PLAIN_LINK = "/?n=1500&eps=0.3&min_samples=10&step=0.01&method={method}&seed={seed}"
HEAVY_PAGES = ("/", "/dbscan", "/mixture", "/choose-k")
COUNTS = [1, 2, 4, 5, 6, 7, 8, 9, 10]
VALUES = {"eps": [v / 100 for v in range(10, 60)], "min_samples": list(range(11, 40))}

# No two students, in any round, share data, so none finds another's results in a cache.
seeds = itertools.count(1000)


async def arrive(tab, slider, plain):
    link = PLAIN_LINK if plain else LINK
    await tab.open(link.format(seed=next(seeds), method=SLIDERS[slider]))
    await tab.settle()


async def study(tab, slider, plain, source):
    """Move one slider every PERIOD seconds. A move is timed from when it was due."""
    values, waits = VALUES.get(slider, COUNTS), []
    due = time.perf_counter() + source.uniform(0, PERIOD)
    for value in source.sample(values, int(SECONDS / PERIOD)):
        await asyncio.sleep(due - time.perf_counter())
        if plain:
            await tab.set_widget(slider, double_array_value={"data": [value]})
        else:
            await tab.slide(slider, value)
            await tab.settle()
        assert not tab.alerts, tab.alerts
        waits.append(tab.last_element_at - due)
        due += PERIOD
    return waits


async def hog(url):
    """One student who keeps asking for the largest data on the costliest pages."""
    async with Tab(url) as tab:
        for page in itertools.cycle(HEAVY_PAGES):
            await tab.open(f"{page}?data=uniform&n=100000&seed={next(seeds)}")
            await tab.settle()


async def lesson(url, n_students, *, plain=False, with_hog=False):
    """The 95th percentile of the wait for a move, in seconds."""
    sliders = list(itertools.islice(itertools.cycle(SLIDERS), n_students))
    async with contextlib.AsyncExitStack() as stack:
        tabs = [await stack.enter_async_context(Tab(url)) for _ in sliders]
        for first in range(0, n_students, 4):
            group = zip(tabs[first : first + 4], sliders[first:], strict=False)
            await asyncio.gather(*(arrive(tab, slider, plain) for tab, slider in group))
        if with_hog:
            stack.callback(asyncio.create_task(hog(url)).cancel)
        students = zip(tabs, sliders, map(random.Random, itertools.count()), strict=False)
        waits = await asyncio.gather(*(study(t, s, plain, source) for t, s, source in students))
    return np.percentile(np.concatenate(waits), 95)


async def rush(url, n_students, link):
    """Everybody opens the same new link at once: the seconds until the last has every figure."""

    async def visit():
        async with Tab(url) as tab:
            await tab.open(link)
            await tab.settle()
            assert not tab.alerts, tab.alerts

    start = time.perf_counter()
    await asyncio.gather(*(visit() for _ in range(n_students)))
    return time.perf_counter() - start


def climb(name, start_server, sizes, **options):
    """Larger and larger classes, until one waits too long. None inherits another's closed tabs."""
    for n_students in sizes:
        with start_server() as server:
            wait = asyncio.run(lesson(server.url, n_students, **options))
        row(name, n_students, ms(wait), "yes" if wait <= GOOD else "no")
        if wait > GOOD:
            return


def warm_rush(start_server, link):
    with start_server() as server:
        asyncio.run(rush(server.url, 1, link.format(seed=next(seeds))))
        wait_until_quiet(server)
        return asyncio.run(rush(server.url, 100, link.format(seed=next(seeds))))


def main(sizes=(30, 100, 150, 200)):
    heading("Server", "Students", "95% answered within", "Under 500 ms")
    climb("Plain page", serve_plain, (4, 8, 10, 14, 20), plain=True)
    climb("Ours", serve, sizes)
    climb("Ours, plus one on 100,000 points", serve, sizes[:2], with_hog=True)
    plain_rush = warm_rush(serve_plain, PLAIN_LINK.replace("{method}", "kmeans"))
    our_rush = warm_rush(serve, LINK)
    heading("100 open one link at once", "Until the last has every figure")
    row("Plain page, one column", ms(plain_rush))
    row("Ours, four columns", ms(our_rush))


if __name__ == "__main__":
    main(*([[int(n) for n in sys.argv[1:]]] if sys.argv[1:] else []))
