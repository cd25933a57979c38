"""What each patch of Streamlit's speed gains: a slider's move with just that one taken out."""

import statistics
import sys
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.stopwatch import cpu_seconds, time_presses
from benchmarks.timing import heading, ms, row
from clustering_ui.compat import command, patches
from tests import socket_client
from tests.browser import Lab, launch, serve

LINK = "/?data=anisotropic&n=1500&k=2"
PRESSES, MOVES = 9, 200
# For each patch: the name in `patches` to replace, and what takes the patch out.
WITHOUT = {
    "Nothing": {},
    "Answers in one piece": {
        "Session": type("Session", (patches.RemembersHistory, patches.RefersSafely), {})
    },
    "Our presenter": {"make_presenter": patches.bidi_component.make_bidi_component_presenter},
    "No Nagle delay": {"send_without_delay": lambda: None},
}


async def moves_on_a_socket(server):
    """The slowest twentieth of waits for a known answer, and the server's CPU seconds for each."""
    async with socket_client.Tab(server.url) as tab:
        await tab.open(LINK)
        await tab.settle()
        waits, before = [], cpu_seconds(server)
        for move in range(MOVES):
            start = time.perf_counter()
            await tab.slide("k", 2 + move % 10)
            waits.append(tab.last_element_at - start)
        return statistics.quantiles(waits, n=20)[-1], (cpu_seconds(server) - before) / MOVES


def main():
    heading("Taken out", "Key to paint", "Socket, 95% within", "Server CPU")
    with sync_playwright() as playwright:
        browser = launch(playwright)
        for name in WITHOUT:
            with serve([sys.executable, "-m", __spec__.name, name]) as server:
                lab, graphs = Lab(browser, server.url), "[class*=st-key-kmeans-] .js-plotly-plot"
                painted = [
                    time_presses(lab.page, server, slider, graphs, PRESSES)[0]
                    for seed in range(2)
                    if (slider := lab.open(f"{LINK}&seed={seed}").slider("k"))
                ]
                lab.close()
                wait, cpu = socket_client.run(moves_on_a_socket(server))
                row(name, ms(statistics.median(painted)), ms(wait), ms(cpu))


def serve_without(name, port):
    vars(patches).update(WITHOUT[name])
    command.serve(Path("app.py"), ["--server.port", port])


if __name__ == "__main__":
    serve_without(*sys.argv[1:]) if sys.argv[1:] else main()
