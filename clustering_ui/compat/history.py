"""Never missing a press of Back or Forward.

Streamlit marks only the one rerun that the press asks for. A panel's poll can replace that rerun
before it has read the address, and the page would then keep the settings that the user left.
"""

from urllib.parse import parse_qsl

from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import get_script_run_ctx

_unread: dict[str, dict[str, str]] = {}


class RemembersHistory(AppSession):
    def request_rerun(self, client_state: ClientState | None) -> None:
        if client_state and client_state.is_history_navigation:
            _unread[self.id] = dict(parse_qsl(client_state.query_string, keep_blank_values=True))
        super().request_rerun(client_state)

    def shutdown(self) -> None:
        _unread.pop(self.id, None)
        super().shutdown()


def take_history_move() -> dict[str, str] | None:
    """The query that Back or Forward led to, once. None if neither was pressed."""
    context = get_script_run_ctx()
    return _unread.pop(context.session_id, None) if context else None
