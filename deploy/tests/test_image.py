"""The built image, started by its own command on a read-only root. image.sh sets the scene."""

import contextlib
import json
import os
import subprocess
from pathlib import Path

import psutil
import pytest

from clustering_ui.features.pages import PAGES
from tests.browser import ROOT, free_port, serve
from tests.journeys import upload_and_download

IMAGE = os.environ["IMAGE"]


def output_of(*command):
    return subprocess.check_output(command, text=True).strip()


class Docker:
    def __init__(self, stack):
        self.settings = json.loads(output_of("docker", "inspect", IMAGE))[0]["Config"]
        self.port = free_port()
        self.name = f"clustering-lab-test-{self.port}"
        stack.callback(output_of, "docker", "rm", "--force", self.name)

    def command(self, *variables):
        options = ["--name", self.name, "--read-only", "--tmpfs=/tmp", *variables]
        return ["sh", "-c", f"exec docker run -p 127.0.0.1:$0:8501 {' '.join(options)} {IMAGE}"]

    def inside(self):
        return ["docker", "exec", self.name]

    def terminate(self, server):
        output_of("docker", "stop", self.name)


class Buildah:
    """A chroot. It shares the caller's network, and has no read-only switch of its own."""

    def __init__(self, stack):
        self.settings = json.loads(output_of("buildah", "inspect", IMAGE))["Docker"]["config"]
        self.port = free_port()
        self.name = output_of("buildah", "from", "--pull-never", IMAGE)
        stack.callback(output_of, "buildah", "rm", self.name)
        root = Path(output_of("buildah", "mount", self.name))
        self.options = [
            *(f"--volume={root / top}:/{top}:ro" for top in ("app", "opt", "usr", "var")),
            "--env=STREAMLIT_SERVER_ADDRESS=127.0.0.1",
            f"--env=STREAMLIT_SERVER_PORT={self.port}",
        ]

    def command(self, *variables):
        self.options += variables
        # The port is in the environment, so the one that `serve` appends is dropped.
        return ["sh", "-c", "exec " + " ".join([*self.inside(), *self.settings["Cmd"]])]

    def inside(self):
        return ["buildah", "run", *self.options, self.name, "--"]

    def terminate(self, server):
        for process in psutil.Process(server.process.pid).children(recursive=True):
            if process.cmdline()[1:] == self.settings["Cmd"][1:]:
                process.terminate()


class Container:
    def __init__(self, stack, prefix, *variables):
        self.engine = {"docker": Docker, "buildah": Buildah}[os.environ["ENGINE"]](stack)
        variables = (f"STREAMLIT_SERVER_BASE_URL_PATH={prefix}", *variables)
        command = self.engine.command(*(f"--env={variable}" for variable in variables))
        self.server = stack.enter_context(serve(command, prefix=prefix, port=self.engine.port))
        stack.callback(self.stop)

    def run(self, *command):
        return subprocess.run([*self.engine.inside(), *command], capture_output=True, text=True)

    def python(self, code):
        finished = self.run("python", "-c", code)
        assert finished.returncode == 0, finished.stderr
        return finished.stdout.split()

    def health(self, *variables):
        check = self.engine.settings["Healthcheck"]["Test"][1:]
        return self.run("env", *variables, *check).returncode

    def compiled_since_the_build(self):
        built, now = (
            set(self.run("find", folder, "-name", "*.nbc", "-printf", "%f ").stdout.split())
            for folder in ("/app/kernels", "/tmp/kernels")
        )
        assert built
        assert built <= now
        return now - built

    def stop(self):
        if self.server.process.poll() is None:
            self.engine.terminate(self.server)
        # An engine allows ten seconds before it kills.
        return self.server.process.wait(10)


@pytest.fixture(scope="module")
def container():
    with contextlib.ExitStack() as stack:
        yield Container(stack, "")


@pytest.fixture(scope="module")
def server(container):
    return container.server


def test_it_is_not_root_and_writes_only_to_tmp(container):
    assert container.python("import os; print(os.getuid())") != ["0"]
    writable = "/ ( -path /proc -o -path /sys -o -path /dev -o -path /run -o -path /tmp ) -prune -o"
    found = container.run("find", *writable.split(), "!", "-type", "l", "-writable", "-print")
    assert found.stdout == ""
    assert container.run("touch", "/tmp/probe").returncode == 0


def test_it_holds_the_pinned_requirements_and_nothing_else(container):
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    installed = container.python(
        "from importlib.metadata import distributions\n"
        "for d in distributions(): print(f'{d.name}=={d.version}'.lower().replace('_', '-'))"
    )
    assert set(installed) == {line.split()[0] for line in lines}
    assert not {"tests", "benchmarks", ".git", ".venv"} & set(
        container.run("ls", "-A").stdout.split()
    )


def test_it_serves_every_interface_unless_told_otherwise(container):
    assert "STREAMLIT_SERVER_ADDRESS=0.0.0.0" in container.engine.settings["Env"]


def test_the_health_check_can_pass_and_fail(container):
    assert container.health() == 0
    assert container.health(f"STREAMLIT_SERVER_PORT={free_port()}") == 1


def test_every_page_draws_without_compiling(container, lab):
    pages = {page.name: (page.path, page.title) for page in PAGES.values()}
    for script in (ROOT / "pages").glob("[a-z]*.py"):
        path, title = pages[script.stem]
        lab.open(f"/{path}")
        assert lab.page.title() == f"{title} · Clustering Lab"
        assert lab.page.get_by_test_id("stAlertContentError").count() == 0
        assert path == "lessons" or lab.page.locator(".js-plotly-plot").count() > 0
    assert container.compiled_since_the_build() == set()


def test_a_slider_an_upload_and_a_download_work(lab):
    assert len(lab.open("/").set("k", 6).clusters("kmeans-scatter")) == 6
    upload_and_download(lab.open("/results"))


def test_sigterm_stops_it_cleanly_with_a_tab_open(container, lab):
    lab.open("/")
    assert container.stop() == 0


def test_on_another_cpu_it_compiles_before_it_serves_and_under_a_prefix_it_is_healthy():
    with contextlib.ExitStack() as stack:
        container = Container(stack, "/clustering", "NUMBA_CPU_NAME=generic")
        compiled = container.compiled_since_the_build()
        assert compiled
        container.python("from clustering_ui.shell import warm_up; warm_up.compile_kernels()")
        assert container.compiled_since_the_build() == compiled
        assert container.health() == 0
