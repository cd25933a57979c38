"""A server under the memory cap, and what counts as a fault on one of its pages."""

import asyncio
import contextlib
import threading

import psutil

from clustering_ui.errors import UNEXPECTED
from clustering_ui.text import for_markdown
from tests import socket_client
from tests.browser import serve

CAP = 2 * 10**9
# Seconds after which a page counts as hung.
HANG = 240


class Memory:
    """Samples a process's resident memory, and ends the process above the cap as a cgroup would."""

    def __init__(self, process):
        self.process, self.peak = psutil.Process(process.pid), 0
        threading.Thread(target=self._watch, daemon=True).start()

    @property
    def now(self):
        return self.process.memory_info().rss

    def _watch(self):
        with contextlib.suppress(psutil.NoSuchProcess):
            while self.peak <= CAP:
                self.peak = max(self.peak, self.now)
                threading.Event().wait(0.02)
            self.process.kill()


@contextlib.contextmanager
def capped_server(command=None):
    with serve(command) as server:
        server.memory = Memory(server.process)
        yield server
        print(f"Peak memory: {server.memory.peak / 1e6:,.0f} MB")
        assert server.memory.peak <= CAP
        assert server.process.poll() is None


def crashed(tab):
    return any(
        alert.startswith((for_markdown(UNEXPECTED), UNEXPECTED, "Exception"))
        for alert in tab.alerts
    )


def blank_panels(tab):
    return [
        key
        for key, element in tab.elements.items()
        if element.kind == "bidi_component"
        and any(element.props.get(name, "") is None for name in ("figure", "story"))
    ]


async def faults_after(action, tab, where):
    """Do `action` and let the page finish. It must give its pictures, or a message instead."""
    try:
        async with asyncio.timeout(HANG):
            await action
            await tab.settle()
    except TimeoutError:
        raise AssertionError(f"{where} hangs") from None
    if crashed(tab):
        faults = [f"{where}: unexpected error"]
    else:
        faults = [] if tab.alerts else [f"{where}: {key} is blank" for key in blank_panels(tab)]
    for fault in faults:
        print(fault, flush=True)
    return faults


def run_cleanly(server, journey):
    """Run a journey that returns its faults. There must be none, and none in the log."""
    start = len(server.log.read_text())
    try:
        faults = socket_client.run(journey)
    finally:
        print(log := server.log.read_text()[start:], end="")
    assert not faults
    assert "Unexpected" not in log
    assert "Traceback" not in log
