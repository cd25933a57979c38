"""The wheel, installed outside the checkout, serves the same app with the same safe settings."""

import os
import subprocess
import sys

import psutil

from tests.browser import ROOT, serve


def test_the_command_serves_the_app_from_a_wheel(new_lab, tmp_path):
    def run(*arguments):
        subprocess.run([sys.executable, "-m", *arguments], cwd=ROOT, check=True)

    site = tmp_path / "site"
    run("hatchling", "build", "-t", "wheel", "-d", tmp_path)
    run(
        "pip", "install", "-q", "--no-deps", "--no-index", "--target", site, *tmp_path.glob("*.whl")
    )
    packages = {path.name for path in site.iterdir() if not path.name.endswith("dist-info")}
    assert packages == {"bin", "clustering", "clustering_ui"}

    command = [site / "bin" / "clustering-lab", "--port"]
    with serve(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)}) as server:
        lab = new_lab(url=server.url).open("/kmeans?data=faithful&step=1")
        assert len(lab.clusters("player")) == 2
        play = lab.page.get_by_role("button", name="Play")
        assert play.evaluate("e => getComputedStyle(e).backgroundColor") == "rgb(20, 103, 163)"
        sockets = psutil.Process(server.process.pid).net_connections()
        assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
