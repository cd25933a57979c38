"""Timing a control in the browser: from key press until the redrawn charts are on the screen."""

import math
import statistics
import sys
import time

import psutil

from tests.browser import ROOT, serve

# A chart counts as redrawn when Plotly holds new figure data for it; then one more frame is
# awaited so that painting is included. Polling would add frames of its own, or miss one.
WATCH = """([selector, every]) => {
    const graphs = () => [...document.querySelectorAll(selector)];
    const stamp = graph => graph._fullLayout?.meta ?? graph._fullData;
    const before = graphs().map(stamp);
    const changed = (graph, i) => stamp(graph) && stamp(graph) !== before[i];
    window.redrawn = new Promise(resolve => addEventListener("keydown", ({ timeStamp }) => {
        const watcher = new MutationObserver(() => {
            const now = graphs(), all = now.length === before.length && now.every(changed);
            if (!(every ? all : now.some(changed))) return;
            watcher.disconnect();
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
        });
        watcher.observe(document.body, { childList: true, subtree: true });
        if (!every) setTimeout(resolve, 4000, Infinity);
    }, { once: true, capture: true }));
}"""


def serve_plain():
    """The baseline page, with Streamlit's default settings but for staying on this computer."""
    local = ["--server.address", "127.0.0.1", "--browser.gatherUsageStats", "false"]
    command = [sys.executable, "-m", "streamlit", "run", "plain_page.py", *local, "--server.port"]
    return serve(command, cwd=ROOT / "benchmarks" / "plain")


def cpu_seconds(server):
    times = psutil.Process(server.process.pid).cpu_times()
    return times.user + times.system


def wait_until_quiet(server):
    while True:
        before = cpu_seconds(server)
        time.sleep(0.2)
        if cpu_seconds(server) - before < 0.015:
            return


def time_presses(page, server, control, graphs, presses, key="ArrowRight", *, every=True):
    """The median seconds from key press to redraw, and the server's CPU seconds per press.

    It waits for `every` one of the `graphs`, or else for the first frame in which any has changed.
    Presses that change no figure, as when a cut moves between two merges, are left out.
    """
    control.focus()
    wait_until_quiet(server)
    seconds, cpu_before = [], cpu_seconds(server)
    for _ in range(presses):
        page.evaluate(WATCH, [graphs, every])
        page.keyboard.press(key)
        seconds.append(page.evaluate("window.redrawn") / 1000)
        wait_until_quiet(server)
        page.wait_for_function("!document.querySelector('[data-loading=true]')")
    seconds = [wait for wait in seconds if math.isfinite(wait)] or [math.nan]
    return statistics.median(seconds), (cpu_seconds(server) - cpu_before) / presses
