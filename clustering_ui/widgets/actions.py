"""What surrounds every user's action, whether it comes from a widget or from a gesture."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import ParamSpec

from clustering_ui.errors import explain
from clustering_ui.session.tab import current_tab

Arguments = ParamSpec("Arguments")

# The method that the controls now being drawn belong to. Each panel starts with none.
panel_method: ContextVar[str | None] = ContextVar("panel_method", default=None)


@dataclass
class LastAction:
    # The browser waits to hear this id back before it sends its next gesture.
    gesture_id: object = None
    dragging: bool = False
    # Why it failed, until that has been shown.
    failure: str = ""


def belongs_to(method: str) -> None:
    """Say whose controls follow in this panel. Profiles opens on the method touched last."""
    panel_method.set(method)


def action(callback: Callable[Arguments, object]) -> Callable[Arguments, None]:
    """`callback`, followed by whatever the page has said should follow a change of settings."""
    method = panel_method.get()

    def act(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> None:
        tab = current_tab()
        before = tab.settings
        try:
            callback(*arguments, **keywords)
            if tab.settings is not before:
                tab.settings = tab.screen.follow_up(before, tab.settings)
                tab.last_method = method or tab.last_method
        except Exception as error:
            # Raised from here, it would end the rerun before the page is drawn.
            tab.kept(LastAction).failure = explain(error)

    return act
