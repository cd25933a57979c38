"""Sending the answer to a gesture so that the browser draws it soonest.

Streamlit's browser side renders the whole page again for each handful of a rerun's messages,
which takes longer than the rerun. So a gesture's elements go in one piece, the page is not marked
as running, and the word that the rerun is over follows once the figures have a head start.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import ScriptRunner, ScriptRunnerEvent

HEAD_START_SECONDS = 0.03
# A new URL is never among these: arriving late, it could undo a press of Back.
CLOSING = {"script_finished", "session_status_changed"}


class AnswersInOnePiece(AppSession):
    """Reruns that answer no gesture go as they always do."""

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        # Whether every request since the last run began was a gesture.
        self._only_gestures_asked = True
        # Whether the run under way answers gestures and nothing else.
        self._answers_gesture = False
        self._held: dict[ScriptRunner, list[Callable[[], None]]] = {}
        self._closing: list[ForwardMsg] = []
        super().__init__(*arguments, **keywords)

    def request_rerun(self, client_state: ClientState | None) -> None:
        # Only components send this kind of trigger.
        widgets = client_state.widget_states.widgets if client_state else ()
        self._only_gestures_asked &= any(
            widget.HasField("json_trigger_value") for widget in widgets
        )
        self._close()
        super().request_rerun(client_state)

    def _on_scriptrunner_event(  # type: ignore[override]
        self, sender: ScriptRunner, event: ScriptRunnerEvent, **details: Any
    ) -> None:
        """Runs on the script's thread. A run always ends with an event that is not a message."""
        if event == ScriptRunnerEvent.SCRIPT_STARTED:
            self._answers_gesture, self._only_gestures_asked = self._only_gestures_asked, True
        handle = partial(self._handle_scriptrunner_event_on_event_loop, sender, event, **details)
        self._held.setdefault(sender, []).append(handle)
        message = details.get("forward_msg")
        # A spinner is transient, and says that the rest will be late.
        if not self._answers_gesture or message is None or message.delta.HasField("new_transient"):
            self._call_soon_on_event_loop(partial(_call_each, self._held.pop(sender)))

    def _enqueue_forward_msg(self, msg: ForwardMsg) -> None:
        if not (self._answers_gesture and msg.WhichOneof("type") in CLOSING):
            self._close()
            super()._enqueue_forward_msg(msg)
        elif not msg.session_status_changed.script_is_running:
            if not self._closing:
                self._event_loop.call_later(HEAD_START_SECONDS, self._close)
            self._closing.append(msg)

    def _close(self) -> None:
        while self._closing:
            super()._enqueue_forward_msg(self._closing.pop(0))


def _call_each(functions: list[Callable[[], None]]) -> None:
    for function in functions:
        function()
