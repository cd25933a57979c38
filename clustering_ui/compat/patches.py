"""Putting our parts in place of Streamlit's. docs/architecture.md gives what each one gains."""

import gc
import socket
from contextlib import suppress

from streamlit import net_util
from streamlit.components.v2.bidi_component import main as bidi_component
from streamlit.runtime import websocket_session_manager

from clustering_ui.compat.answers import AnswersInOnePiece
from clustering_ui.compat.history import RemembersHistory
from clustering_ui.compat.message_cache import RefersSafely
from clustering_ui.compat.presenter import make_presenter


class Session(RemembersHistory, RefersSafely, AnswersInOnePiece):
    """Streamlit's session, with our three changes."""


def install() -> None:
    """Call this once the server is listening, and before the first tab connects."""
    websocket_session_manager.AppSession = Session  # type: ignore[attr-defined]
    bidi_component.make_bidi_component_presenter = make_presenter  # type: ignore[attr-defined]
    # Before it refuses a websocket from another site, Streamlit would ask an outside service
    # for this server's address.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
    send_without_delay()


def send_without_delay() -> None:
    """Turn off Nagle's algorithm, under which a rerun's last messages can wait 40 ms.

    Streamlit keeps no public handle on its listening socket. Connections inherit the option.
    """
    for found in gc.get_objects():
        if type(found) is socket.socket:
            with suppress(OSError):
                found.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
