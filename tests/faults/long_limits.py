"""Input just under each limit, each on a server of its own."""

import time

import pytest

from clustering.data.tables.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS
from clustering.images.reading import MOST_MEGAPIXELS, MOST_PIXELS
from tests.faults import files, sweeps
from tests.faults.watch import capped_server, run_cleanly
from tests.socket_client import Tab

SIDE = int(MOST_PIXELS**0.5)
MAIN_PAGES = ["/", "/results", "/choose-k", "/heatmap"]
LARGEST = {
    "tall.csv": lambda: files.digits(MAX_ROWS, MAX_CELLS // MAX_ROWS),
    "wide.csv": lambda: files.digits(MAX_CELLS // MAX_COLUMNS, MAX_COLUMNS),
    "heavy.csv": lambda: files.csv(files.normal(264_000, 10)),
    "large.jpg": lambda: files.picture(SIDE),
    "large.webp": lambda: files.picture(
        int(1000 * MOST_MEGAPIXELS["WEBP"][1] ** 0.5), "WEBP", method=0
    ),
}


@pytest.mark.parametrize("name", LARGEST)
def test_the_largest_input_works(name):
    content, is_table = LARGEST[name](), name.endswith(".csv")

    def note(step, start):
        memory = server.memory
        print(f"{name} {step}: {time.monotonic() - start:.0f} s,", end=" ")
        print(
            f"{memory.now / 1e6:,.0f} MB, peak {memory.peak / 1e6:,.0f} MB", tab.alerts, flush=True
        )

    async def journey():
        async with tab:
            start = time.monotonic()
            faults = await sweeps.send(tab, name, content, "/data" if is_table else "/image")
            note("upload", start)
            assert "=upload" in tab.query, tab.alerts
            for path in MAIN_PAGES * is_table:
                start = time.monotonic()
                faults += await sweeps.visit(tab, path, data="upload")
                if path == "/results":
                    assert len(await tab.download("download-csv")) > len(content)
                note(path, start)
            if not is_table:
                key = next(key for key in tab.elements if key.endswith("-png"))
                assert (await tab.download(key)).startswith(b"\x89PNG")
                note("download", start)
        return faults

    with capped_server() as server:
        tab = Tab(server.url)
        run_cleanly(server, journey())


@pytest.mark.parametrize("name", files.PAST_A_LIMIT)
def test_a_file_past_a_limit_is_refused(server, name):
    async def journey():
        async with Tab(server.url) as tab:
            await sweeps.refused(tab, name)

    run_cleanly(server, journey())
