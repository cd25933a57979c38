"""Each of these fails if Streamlit changes under one of our patches, or if the patch is taken out.

The patches on uploads, downloads and closed tabs are tested in faults/, and the scripts in e2e/.
"""

import socket

import pytest
import requests
from streamlit import net_util
from streamlit.components.v2.bidi_component import main as bidi_component
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime import websocket_session_manager
from streamlit.testing.v1 import AppTest
from streamlit.web.server.server_util import is_url_from_allowed_origins

from clustering_ui.compat import patches
from clustering_ui.widgets import mount
from tests import socket_client
from tests.browser import serve
from tests.faults import planted


class RecordingTab(socket_client.Tab):
    """Also keeps every message, and can claim to have some in its cache."""

    def __init__(self, url):
        super().__init__(url)
        self.messages, self.cached = [], []

    def _note(self, message):
        self.messages.append(message)

    async def _ask_for_rerun(self, *widgets, **fields):
        await super()._ask_for_rerun(*widgets, cached_message_hashes=self.cached, **fields)


@pytest.fixture(scope="module")
def in_a_tab():
    async def run(journey):
        async with RecordingTab(server.url) as tab:
            await journey(tab)

    with serve(planted.COMMAND) as server:
        yield lambda journey: socket_client.run(run(journey))


@pytest.fixture
def installed(monkeypatch):
    for module, name in (
        (websocket_session_manager, "AppSession"),
        (bidi_component, "make_bidi_component_presenter"),
        (net_util, "get_external_ip"),
        (net_util, "get_internal_ip"),
    ):
        # This fails if the name has gone, and puts Streamlit's own back after the test.
        monkeypatch.setattr(module, name, getattr(module, name))
    return patches.install


def test_back_is_heard_although_another_rerun_replaces_its_own(in_a_tab):
    async def journey(tab):
        await tab.open("/?data=gauss20&k=2")
        for k in (3, 4, 5):
            tab.query = f"data=gauss20&k={k}"
            await tab._ask_for_rerun(is_history_navigation=True)
            await tab.rerun()
            assert tab.elements["control-k-slider"].props["value"] == k

    in_a_tab(journey)


def test_only_figures_still_on_the_page_are_sent_as_references(in_a_tab):
    async def references_after(tab, k):
        tab.cached = [message.hash for message in tab.messages if message.metadata.cacheable]
        start = len(tab.messages)
        await tab.slide("k", k)
        await tab.settle("kmeans")
        return [message.ref_hash for message in tab.messages[start:] if message.ref_hash]

    async def journey(tab):
        await tab.open("/?n=1500&k=4")
        await tab.settle()
        await references_after(tab, 5)
        assert await references_after(tab, 5)
        assert not await references_after(tab, 4)

    in_a_tab(journey)


def test_a_gesture_is_answered_without_marking_the_page_as_running(in_a_tab):
    async def journey(tab):
        await tab.open("/?data=gauss20")
        await tab.settle()
        marked = tab.times_marked_running
        await tab.slide("k", 5)
        await tab.settle()
        assert tab.figure("kmeans-scatter")["caption"].startswith("5 clusters")
        assert ("k=5" in tab.query, tab.times_marked_running) == (True, marked)
        assert tab.messages[-1].script_finished == ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY
        await tab.set_widget("control-linkage", string_value="Single linkage")
        assert tab.times_marked_running == marked + 1

    in_a_tab(journey)


def test_connections_send_without_delay(in_a_tab):
    async def journey(tab):
        await tab.open("/?planted=1")
        assert set(tab.elements["sockets"].props["no_delay"]) == {True}

    in_a_tab(journey)


def test_components_use_our_presenter(installed, monkeypatch):
    def page():
        from clustering_ui.widgets.mount import mount

        mount("slider", "any", {})

    made, make = [], patches.make_presenter
    monkeypatch.setattr(patches, "make_presenter", lambda *a, **k: made.append(1) or make(*a, **k))
    installed()
    mount._component.cache_clear()
    assert not AppTest.from_function(page, default_timeout=60).run().exception
    assert made


def test_refusing_another_site_asks_nobody_for_our_address(installed, monkeypatch):
    asked = []
    installed()
    monkeypatch.setattr(requests, "get", lambda *a, **k: asked.append(a))
    monkeypatch.setattr(socket, "socket", lambda *a, **k: asked.append(a))
    assert not is_url_from_allowed_origins("http://elsewhere.invalid")
    assert asked == []
