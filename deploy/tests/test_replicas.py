"""The proxy that compose.yaml runs, in front of two replicas on loopback."""

import contextlib
import os
import secrets
import tempfile

import numpy as np
import psutil
import pytest
from playwright.sync_api import expect

from clustering_ui.sources.drawing import GRID, MOST_POINTS, Drawing
from tests.browser import PATIENCE_MS, free_port, serve
from tests.journeys import upload_and_download

# Not the replicas' browser.serverAddress. Chromium resolves it to loopback by itself.
HOST = "lab.localhost"


class Site:
    def __init__(self, prefix, stack):
        self.prefix, self.stack, self.replicas = prefix.rstrip("/"), stack, {}
        self.environment = os.environ | {
            "STREAMLIT_SERVER_COOKIE_SECRET": secrets.token_hex(),
            "STREAMLIT_SERVER_BASE_URL_PATH": prefix,
        }
        for _ in range(2):
            self.start(free_port())
        settings = {
            "PREFIX": prefix,
            "REPLICAS": " ".join(f"127.0.0.1:{port}" for port in self.replicas),
            "TMPDIR": stack.enter_context(tempfile.TemporaryDirectory()),
        }
        command = ["sh", "-c", "LISTEN=127.0.0.1:$0 exec sh deploy/proxy.sh"]
        proxy = stack.enter_context(serve(command, prefix=self.prefix, env=os.environ | settings))
        # Killed outright, nginx would leave its worker behind.
        stack.callback(stop, proxy.process)
        self.url, self.log = proxy.url.replace("127.0.0.1", HOST), proxy.log

    def start(self, port):
        replica = serve(prefix=self.prefix, env=self.environment, port=port)
        self.replicas[port] = self.stack.enter_context(replica)

    def websockets(self):
        """By port. The proxy keeps no other connection to a replica open."""
        return {
            port: sum(
                connection.status == psutil.CONN_ESTABLISHED
                for connection in psutil.Process(replica.process.pid).net_connections()
            )
            for port, replica in self.replicas.items()
        }


def stop(process):
    process.terminate()
    process.wait(10)


@pytest.fixture(scope="module", params=["", "/clustering/"], ids=["root", "prefix"])
def server(request):
    with contextlib.ExitStack() as stack:
        site = Site(request.param, stack)
        yield site
        for replica in site.replicas.values():
            assert "Traceback" not in replica.log.read_text()


def replica_of(lab):
    (number,) = (c["value"] for c in lab.page.context.cookies() if c["name"] == "lab_replica")
    return int(number)


def test_a_class_at_one_address_spreads_and_each_can_upload_and_download(server, new_lab):
    labs = [new_lab().open("/results") for _ in range(4)]
    assert list(server.websockets().values()) == [2, 2]
    for lab in labs[:2]:
        upload_and_download(lab)
    assert {replica_of(lab) for lab in labs[:2]} == {1, 2}


def test_the_longest_link_opens_and_survives_a_redirect(lab):
    cells = np.random.default_rng(0).integers(GRID, size=(MOST_POINTS, 2))
    query = f"?data=drawing&points={Drawing().with_cells(cells).write()}"
    for path in ("", "/kmeans/"):
        lab.open(path + query)
        assert lab.alerts() == []
        assert len(lab.page.url) > 6000
    assert sum(map(len, lab.open("/" + query).clusters("kmeans-scatter").values())) == MOST_POINTS


def test_a_file_at_the_limit_gets_through(lab, tmp_path):
    # Just under the browser's own limit, which counts 50 MB in powers of ten.
    rows = (b"%02d,%02d,%s\n" % (i % 89, i % 97, b"x" * 9993) for i in range(4999))
    (tmp_path / "large.csv").write_bytes(b"a,b,note\n" + b"".join(rows))
    lab.open("/kmeans")
    with lab.page.expect_response("**/upload_file/**") as sent:
        lab.page.locator("input[type=file]").first.set_input_files(tmp_path / "large.csv")
    assert sent.value.ok
    expect(lab.page.get_by_text("large.csv: 4,999 rows")).to_be_visible(timeout=PATIENCE_MS)


def test_students_of_a_stopped_replica_carry_on_and_stay_moved(server, new_lab):
    def student_of_first_replica(path):
        lab = new_lab()
        lab.page.goto(f"{server.url}/_stcore/health")
        # Spare tries, since the browser's own request for an icon can take a turn.
        for _ in range(5):
            lab.page.context.clear_cookies()
            lab.page.evaluate("fetch(location.href, { cache: 'no-store' })")
            if replica_of(lab) == 1:
                return lab.open(path)
        pytest.fail("New browsers do not take the replicas in turn.")

    student = student_of_first_replica("/?data=faithful&k=5")
    picture, link = student.clusters("kmeans-scatter"), student.page.url
    assert len(picture) == 5
    analyst = student_of_first_replica("/results")
    upload_and_download(analyst)

    first, second = server.replicas
    stop(server.replicas[first].process)
    # Nobody reloads: the tabs reconnect by themselves.
    expect(analyst.page.get_by_text("Upload it again")).to_be_visible(timeout=PATIENCE_MS)
    student.page.locator("[data-test-connection-state=CONNECTED]").wait_for(state="attached")
    assert replica_of(student) == 2
    assert (student.settle().clusters("kmeans-scatter"), student.page.url) == (picture, link)
    assert len(student.set("k", 3).clusters("kmeans-scatter")) == 3
    assert student.set("k", 5).clusters("kmeans-scatter") == picture

    server.start(first)
    upload_and_download(analyst.settle())
    assert server.websockets() == {first: 0, second: 2}
