"""A browser tab without the browser: a websocket client that speaks Streamlit's protocol."""

import asyncio
import itertools
import json
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from urllib.parse import urlsplit

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect

# As in status.js.
FIRST_POLL, SLOWEST_POLL = 0.04, 0.6


def run(journey):
    """Run a coroutine in a thread of its own, since Playwright may hold this one's event loop."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, journey).result()


@dataclass
class Element:
    kind: str
    proto: object
    fragment: str

    @property
    def props(self):
        return json.loads(self.proto.json or self.proto.mixed.json)["props"]


class Tab:
    """Use as `async with Tab(url) as tab`. `elements` holds keyed elements by key, and `alerts`
    the messages of the reruns since the last action."""

    def __init__(self, url):
        self.url, self.elements, self.alerts, self.waiting = url, {}, [], set()
        self.query = self.page_hash = self.session_id = ""
        self.ids, self.times_marked_running = itertools.count(), 0

    async def __aenter__(self):
        address = self.url.replace("http", "ws", 1) + "/_stcore/stream"
        options = {"max_size": None, "ping_interval": None, "open_timeout": 120, "proxy": None}
        self.socket = await connect(address, subprotocols=["streamlit"], **options)
        return self

    async def __aexit__(self, *_):
        await self.socket.close()

    async def open(self, link="/"):
        """Arrive at a link. Returns once the page's own rerun is over; jobs may still be due."""
        parts = urlsplit(link)
        self.query, self.page_hash, self.alerts = parts.query, "", []
        await self.rerun(page_name=parts.path.strip("/"), is_history_navigation=True)

    async def _ask_for_rerun(self, *widgets, **fields):
        message = BackMsg()
        state = {"query_string": self.query, "page_script_hash": self.page_hash, **fields}
        message.rerun_script.CopyFrom(type(message.rerun_script)(**state))
        message.rerun_script.widget_states.widgets.extend(widgets)
        if not fields.get("fragment_id"):
            self.elements, self.waiting = {}, set()
        await self.socket.send(message.SerializeToString())

    async def rerun(self, *widgets, **fields):
        await self._ask_for_rerun(*widgets, **fields)
        while True:
            answer = await self._receive("script_finished")
            if answer.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                return

    async def set_widget(self, key, **value):
        """Give a Streamlit widget a value, such as `string_value="Moons"`."""
        element, self.alerts = self.elements[key], []
        await self.rerun(WidgetState(id=element.proto.id, **value), fragment_id=element.fragment)

    async def gesture(self, key, **gesture):
        element = self.elements[key]
        payload = json.dumps([{"event": "gesture", "value": gesture | {"id": next(self.ids)}}])
        trigger = f"$$STREAMLIT_INTERNAL_KEY_{element.proto.id}__events"
        widget = WidgetState(id=trigger, json_trigger_value=payload)
        await self.rerun(widget, fragment_id=element.fragment)

    async def slide(self, slug, value):
        self.alerts = []
        await self.gesture(f"control-{slug}-slider", type="slide", value=value, settled=True)

    async def settle(self, only=""):
        """Poll, as the browser does, until no panel whose name holds `only` is waiting."""
        delay = FIRST_POLL
        while due := [key for key in self.waiting if only in key]:
            await asyncio.sleep(delay)
            delay = min(SLOWEST_POLL, 1.4 * delay)
            for key in due:
                if key in self.waiting:
                    self.waiting.discard(key)
                    await self.gesture(key, type="poll")

    async def upload(self, name, content):
        """Send a file through the page's uploader."""
        message = BackMsg()
        request = message.file_urls_request
        request.request_id, request.session_id = str(next(self.ids)), self.session_id
        request.file_names.append(name)
        await self.socket.send(message.SerializeToString())
        (urls,) = (await self._receive("file_urls_response")).file_urls_response.file_urls
        await asyncio.to_thread(self._put, urls.upload_url, name, content)
        key = next(key for key, element in self.elements.items() if element.kind == "file_uploader")
        file = {"name": name, "size": len(content), "file_id": urls.file_id, "file_urls": urls}
        await self.set_widget(key, file_uploader_state_value={"uploaded_file_info": [file]})

    def _put(self, path, name, content):
        with requests.Session() as http:
            token = http.get(f"{self.url}/_stcore/health").cookies["_streamlit_xsrf"]
            answer = http.put(
                self.url + path, files={name: content}, headers={"X-Xsrftoken": token}
            )
            answer.raise_for_status()

    async def download(self, key, meanwhile=None):
        """Press a download button whose file is made on demand. None if that fails."""
        message = BackMsg()
        request = message.backend_operation_request
        request.request_id, request.session_id = str(next(self.ids)), self.session_id
        request.deferred_file.file_id = self.elements[key].proto.deferred_file_id
        await self.socket.send(message.SerializeToString())
        answer = (await self._receive("backend_operation_response")).backend_operation_response
        if answer.error_msg:
            return None
        if meanwhile:
            await meanwhile()
        return (await asyncio.to_thread(requests.get, self.url + answer.deferred_file.url)).content

    def figure(self, key):
        """A chart's figure, its arrays still packed, or None while it is being computed."""
        encoded = self.elements[key].props["figure"]
        return encoded and json.loads(encoded)["value"]

    async def _receive(self, *wanted):
        while True:
            message = ForwardMsg.FromString(await self.socket.recv())
            kind = message.WhichOneof("type")
            self._note(message)
            self.times_marked_running += message.session_status_changed.script_is_running
            if kind == "new_session":
                self.session_id = message.new_session.initialize.session_id or self.session_id
            elif kind == "navigation":
                self.page_hash = message.navigation.page_script_hash
            elif kind == "page_info_changed":
                self.query = message.page_info_changed.query_string
            elif kind == "delta" and message.delta.HasField("new_element"):
                self._keep(message)
            if kind in wanted:
                return message

    def _note(self, message):
        """For tests of the protocol itself to override."""

    def _keep(self, message):
        self.last_element_at = time.perf_counter()
        kind = message.delta.new_element.WhichOneof("type")
        proto = getattr(message.delta.new_element, kind)
        if kind in ("alert", "exception"):
            self.alerts.append(proto.body if kind == "alert" else "Exception: " + proto.message)
        elif kind == "toast":
            self.alerts.append(proto.body)
        elif getattr(proto, "id", ""):
            key = proto.id.split("-", 2)[2].strip()
            key = getattr(proto, "label", key) if key == "None" else key
            element = self.elements[key] = Element(kind, proto, message.delta.fragment_id)
            if key.startswith("status-"):
                (self.waiting.add if element.props["waiting"] else self.waiting.discard)(key)
