"""Referring only to messages that the browser is sure to have.

A request lists the large messages in the browser's cache, and the server then sends references
to them. The browser may drop one before the answer comes, and the tab then freezes with "Cached
ForwardMsg MISS". It never drops one that is on the page, so only those are referred to.
"""

from typing import Any

from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime.app_session import AppSession


class RefersSafely(AppSession):
    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        # Both give the fragment of each message, by the message's hash.
        self._on_page: dict[str, str] = {}
        self._being_replaced: dict[str, str] = {}
        super().__init__(*arguments, **keywords)

    def request_rerun(self, client_state: ClientState | None) -> None:
        if client_state:
            cached, fragment = client_state.cached_message_hashes, client_state.fragment_id
            self._being_replaced = {
                name: owner
                for name, owner in (self._being_replaced | self._on_page).items()
                if name in cached
            }
            cached[:] = [name for name in cached if name in self._on_page]
            self._on_page = {
                name: owner
                for name, owner in self._on_page.items()
                if fragment and owner != fragment
            }
        super().request_rerun(client_state)

    def _enqueue_forward_msg(self, msg: ForwardMsg) -> None:
        if msg.metadata.cacheable:
            self._on_page[msg.hash] = msg.delta.fragment_id
        elif msg.ref_hash in self._being_replaced:
            self._on_page[msg.ref_hash] = self._being_replaced[msg.ref_hash]
        super()._enqueue_forward_msg(msg)
