"""Starting the app and driving it in Chromium. The tests and the benchmarks both use this."""

import contextlib
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from clustering_ui.features.pages import MENU

ROOT = Path(__file__).parent.parent
PATIENCE_MS = 120_000

IDLE = """() =>
    document.querySelector('[data-test-script-state=notRunning]') &&
    document.querySelector('.st-key-status-page .lab-status') &&
    !document.documentElement.dataset.gesture &&
    !document.querySelector('[data-waiting=true], [data-drawing=true], [data-loading=true]') &&
    [...document.querySelectorAll('.stBidiComponent')].every(c => c.querySelector('[class^=lab-]'))
"""


@dataclass
class Server:
    url: str
    process: subprocess.Popen
    log: Path


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextlib.contextmanager
def serve(command=None, *, prefix="", cwd=ROOT, env=None, port=None):
    """Run a server on loopback. `command` is completed with the port number."""
    port = port or free_port()
    command = command or [sys.executable, "-m", "streamlit", "run", "app.py", "--server.port"]
    url = f"http://127.0.0.1:{port}{prefix}"
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "server.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                [*command, str(port)], cwd=cwd, env=env, stdout=output, stderr=subprocess.STDOUT
            )
        try:
            _wait_until_healthy(url, process, log)
            yield Server(url, process, log)
        finally:
            process.kill()
            process.wait()


def _wait_until_healthy(url, process, log):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while process.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(OSError):
            urllib.request.urlopen(f"{url}/_stcore/health", timeout=5).close()
            return
        time.sleep(0.05)
    raise RuntimeError(f"The server did not start:\n{log.read_text()}")


def launch(playwright, *, webgl=True):
    """The system's Chromium if there is one, otherwise Playwright's."""
    flags = ["--enable-unsafe-swiftshader"] if webgl else ["--disable-3d-apis"]
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    return playwright.chromium.launch(executable_path=path, args=flags)


class Lab:
    """One browser tab. `problems` collects script errors and requests to other origins."""

    def __init__(self, browser, url, *, size=(1366, 768), **context):
        self.url, self.problems = url, []
        viewport = {"width": size[0], "height": size[1]}
        self.page = browser.new_context(viewport=viewport, **context).new_page()
        self.page.set_default_timeout(30_000)
        self.page.on("pageerror", lambda error: self.problems.append(error.stack or str(error)))
        self.page.on("request", self._check_origin)

    def _check_origin(self, request):
        target = urlsplit(request.url)
        if target.scheme.startswith("http") and target.netloc != urlsplit(self.url).netloc:
            self.problems.append(f"outside request: {request.url}")

    def open(self, path="/"):
        self.page.goto(self.url + path)
        return self.settle()

    def settle(self):
        """Wait until the app has been idle, with everything drawn, for several checks in a row."""
        self.page.evaluate("window.idleChecks = 0")
        self.page.wait_for_function(
            f"() => (window.idleChecks = ({IDLE})() ? (window.idleChecks || 0) + 1 : 0) > 4",
            polling=40,
            timeout=PATIENCE_MS,
        )
        return self

    def wait_until_idle(self):
        self.page.wait_for_function(IDLE, polling=10, timeout=PATIENCE_MS)

    def close(self):
        self.page.context.close()

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.page.url).query))

    def part(self, key):
        return self.page.locator(f".st-key-{key}")

    def caption(self, key):
        return self.part(key).locator(".caption").first.inner_text()

    def alerts(self):
        return self.page.get_by_test_id("stAlert").all_inner_texts()

    def graph(self, key, index=0):
        return self.part(key).locator(".js-plotly-plot").nth(index)

    def traces(self, key, index=0):
        """The plotted traces, with their arrays as lists."""
        return self.graph(key, index).evaluate(
            """graph => JSON.parse(JSON.stringify(graph.data,
                (_, value) => ArrayBuffer.isView(value) ? Array.from(value) : value))"""
        )

    def layout(self, key, index=0):
        return self.graph(key, index).evaluate("graph => JSON.parse(JSON.stringify(graph.layout))")

    def clusters(self, key, index=0):
        """The rows drawn under each cluster's name."""
        rows = {}
        for trace in self.traces(key, index):
            if "customdata" in trace:
                rows.setdefault(trace["name"], set()).update(trace["customdata"])
        return rows

    def slider(self, name):
        return self.page.get_by_role("slider", name=name, exact=True)

    def set(self, name, value):
        self.slider(name).fill(str(value))
        return self.settle()

    def choose(self, slug, label):
        self.part(f"control-{slug}").get_by_role("combobox").fill(label)
        self.page.get_by_role("option", name=label, exact=True).click()
        return self.settle()

    def chosen(self, slug):
        return self.part(f"control-{slug}").get_by_role("combobox").input_value()

    def go_to(self, title):
        """Open a page from the menu."""
        group = next(name for name, pages in MENU.items() if title in [p.title for p in pages])
        if group:
            self.page.get_by_role("button", name=group).click()
        self.page.get_by_role("menuitem" if group else "link", name=title).first.click()
        self.page.get_by_role("heading", name=title, level=1).wait_for()
        return self.settle()

    def download(self, button):
        with self.page.expect_download() as started:
            button.click()
        return started.value.path().read_bytes()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        return self.settle()

    def upload(self, name, content):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        with self.page.expect_response(lambda response: "upload_file" in response.url):
            self.page.locator("input[type=file]").first.set_input_files(file)
        return self.settle()

    def pixel(self, key, x, y, index=0):
        """Where a point of a plot is on the screen."""
        self.graph(key, index).scroll_into_view_if_needed()
        return self.graph(key, index).evaluate(
            """(graph, [x, y]) => {
                const { xaxis, yaxis } = graph._fullLayout, box = graph.getBoundingClientRect();
                const left = box.left + xaxis._offset, top = box.top + yaxis._offset;
                return [left + xaxis.c2p(x), top + yaxis.c2p(y)];
            }""",
            [x, y],
        )

    def click_at(self, key, x, y, index=0):
        self.page.mouse.click(*self.pixel(key, x, y, index))
        return self.settle()

    def drag(self, *pixels, release=True):
        self.page.mouse.move(*pixels[0])
        self.page.mouse.down()
        for pixel in pixels[1:]:
            self.page.mouse.move(*pixel, steps=5)
        if release:
            self.page.mouse.up()
        return self.settle()
