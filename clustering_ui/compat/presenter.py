"""How a component's gestures appear in `st.session_state`.

Streamlit's own presenter defines a class at every lookup, and a rerun looks up every component on
the page. That took a fifth of the server's time, and made most of its cyclic garbage.
"""

from collections.abc import Callable
from typing import Any


def make_presenter(aggregator_id: str, *_: Any, **__: Any) -> Callable[[Any, Any], Any]:
    """Our components keep no state in Streamlit, so their value is just this rerun's events."""

    def present(value: Any, session_state: Any) -> Any:
        sent = session_state._new_widget_state.get(aggregator_id) or ()
        return value | {item["event"]: item["value"] for item in sent}

    return present
