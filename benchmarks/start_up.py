"""From starting the server until the first picture, and the cost of `import clustering`."""

import os
import subprocess
import sys
import tempfile
import time

from playwright.sync_api import sync_playwright

from benchmarks.stopwatch import serve_plain
from benchmarks.timing import heading, ms, row, timed
from tests.browser import PATIENCE_MS, Lab, launch, serve

PICTURE = ".js-plotly-plot .main-svg"
# The mixture is the last method to be compiled.
LAST_SCATTER = ".st-key-mixture-scatter .main-svg, .stPlotlyChart .main-svg"
PROGRESS = "[data-waiting=true] span"


def time_start(browser, server, *selectors):
    """The seconds until each selector shows something, in a browser with nothing cached."""
    start, seconds = time.perf_counter(), []
    with server as running:
        lab = Lab(browser, running.url)
        lab.page.goto(running.url)
        for selector in selectors:
            lab.page.locator(selector).locator("visible=true").first.wait_for(timeout=PATIENCE_MS)
            seconds.append(time.perf_counter() - start)
        lab.close()
    return seconds


def main():
    # Without bytecode files, as some installers leave it, compiling imports would swamp the rest.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    heading("Start", "First picture or progress message", "Last scatter")
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as empty:
        browser, either = launch(playwright), f"{PICTURE}, {PROGRESS}"
        starts = {
            "Plain page": serve_plain,
            "Ours, compiled": serve,
            "Ours, nothing compiled": lambda: serve(env=os.environ | {"NUMBA_CACHE_DIR": empty}),
        }
        for name, server in starts.items():
            repeats = 1 if "nothing" in name else 5
            runs = [time_start(browser, server(), either, LAST_SCATTER) for _ in range(repeats)]
            row(name, *map(ms, sorted(runs)[repeats // 2]))

    heading("Import", "Time, with Python's own start")
    for code in ("import clustering", "from clustering import kmeans", "import sklearn.cluster"):
        command = [sys.executable, "-c", code]
        row(f"`{code}`", ms(timed(lambda c=command: subprocess.run(c, check=True))[0]))


if __name__ == "__main__":
    main()
