"""Tabs that come, upload, look round and go."""

import asyncio
import contextlib
import itertools
import random
import statistics
import time
from collections import Counter

from clustering.data.tables.limits import MAX_CELLS, MAX_ROWS
from tests.faults import files, sweeps
from tests.faults.watch import capped_server, run_cleanly
from tests.socket_client import Tab

MINUTES, N_TABS = 15, 4


def outcome(tab):
    if any("busy" in alert for alert in tab.alerts):
        return "busy"
    assert "=upload" in tab.query, tab.alerts
    return "taken"


def test_many_large_uploads_at_once():
    content, outcomes = files.csv(files.normal(264_000, 10)), Counter()

    async def visitor(everyone):
        async with Tab(server.url) as tab:
            faults = await sweeps.send(tab, "large.csv", content)
            outcomes[outcome(tab)] += 1
            await everyone.wait()
        return faults

    async def crowd():
        everyone = asyncio.Barrier(40)
        return [f for found in await asyncio.gather(*map(visitor, [everyone] * 40)) for f in found]

    with capped_server() as server:
        run_cleanly(server, crowd())
        print(outcomes)
    assert outcomes.keys() == {"taken", "busy"}


def test_the_largest_table_on_a_full_server():
    """The cache is full, and other tabs hold what the table leaves of the upload budget."""
    tall, small = files.digits(MAX_ROWS, MAX_CELLS // MAX_ROWS), files.csv(files.normal(40_000, 8))

    async def journey():
        async with contextlib.AsyncExitStack() as stack:
            owner, faults = await stack.enter_async_context(Tab(server.url)), []
            for seed in range(80):
                faults += await sweeps.visit(owner, "/data", n=100_000, seed=seed)
            faults += await sweeps.send(owner, "tall.csv", tall)
            assert outcome(owner) == "taken"
            for _ in range(100):
                other = await stack.enter_async_context(Tab(server.url))
                faults += await sweeps.send(other, "small.csv", small)
                if outcome(other) == "busy":
                    break
            for path in ("/", "/results", "/choose-k"):
                faults += await sweeps.visit(owner, path, data="upload")
            # Replacing a table holds the old and the new at once.
            faults += await sweeps.send(owner, "tall.csv", tall)
            assert outcome(other) == "busy"
        return faults

    with capped_server() as server:
        run_cleanly(server, journey())


def test_memory_levels_off():
    samples, outcomes, seeds = [], Counter(), itertools.count()

    async def visitors(end):
        faults = []
        while time.monotonic() < end:
            chance = random.Random(seed := next(seeds))
            async with Tab(server.url) as tab:
                if seed % 4:
                    table = files.normal(chance.choice([200, 2000, 20_000]), 6, seed=seed)
                    faults += await sweeps.send(tab, "table.csv", files.csv(table))
                    path = chance.choice(["/", "/results", "/kmeans", "/heatmap"])
                else:
                    photo = files.picture(2000, seed=seed)
                    faults += await sweeps.send(tab, "photo.jpg", photo, "/image")
                    path = "/compare"
                outcomes[outcome(tab)] += 1
                faults += await sweeps.visit(tab, path, data="upload")
                faults += await sweeps.visit(tab, "/", seed=seed)
            await asyncio.sleep(2)
        return faults

    async def soak():
        end = time.monotonic() + 60 * MINUTES
        crowd = asyncio.gather(*(visitors(end) for _ in range(N_TABS)))
        while time.monotonic() < end and not crowd.done():
            await asyncio.sleep(1)
            samples.append(server.memory.now / 1e6)
            if len(samples) % 60 == 0:
                print(f"{statistics.median(samples[-60:]):,.0f} MB", dict(outcomes), flush=True)
        return [fault for found in await crowd for fault in found]

    with capped_server() as server:
        run_cleanly(server, soak())
    third = len(samples) // 3
    middle, last = statistics.median(samples[third:-third]), statistics.median(samples[-third:])
    print(f"Middle third {middle:,.0f} MB, last third {last:,.0f} MB")
    assert last < 1.15 * middle
