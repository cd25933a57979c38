"""Panels: parts of a page that rerun alone, wait for their own jobs and show their own errors."""

import functools
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, ParamSpec, TypeVar

import streamlit as st

from clustering import InputError
from clustering_ui.errors import explain
from clustering_ui.session.address import write_address
from clustering_ui.session.tab import current_tab
from clustering_ui.text import for_markdown
from clustering_ui.widgets.actions import LastAction, panel_method
from clustering_ui.widgets.mount import mount

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

# How long one rerun waits for its jobs, in seconds, before it shows what it has and polls.
PATIENCE = 0.3
# A panel's slow jobs share this, however many there are.
SLOW_JOB_PATIENCE = 0.015


@dataclass
class _Scope:
    name: str
    deadline: float
    slow_patience: float = SLOW_JOB_PATIENCE
    waiting: bool = False
    busy: bool = False


_scope: ContextVar[_Scope | None] = ContextVar("scope", default=None)


@contextmanager
def scope(name: str) -> Iterator[None]:
    """One panel, or the whole page. The outermost scope of a rerun also finishes that rerun."""
    outer = _scope.get()
    inner = _Scope(name, outer.deadline if outer else time.monotonic() + PATIENCE)
    token, method_token = _scope.set(inner), panel_method.set(None)
    try:
        with errors_shown():
            yield
    finally:
        _scope.reset(token)
        panel_method.reset(method_token)
    tab = current_tab()
    last = tab.kept(LastAction)
    status = {
        # A new value each time tells the browser that this poll is over and another is due.
        "waiting": time.monotonic() if inner.waiting else None,
        "busy": inner.busy,
        "heard": None if outer else last.gesture_id,
    }
    mount("status", f"status-{name}", status)
    if outer is None:
        if not last.dragging:
            write_address(tab)
        if last.failure:
            st.toast(for_markdown(last.failure), icon=":material/error:")
            last.failure = ""


@contextmanager
def errors_shown() -> Iterator[None]:
    """Show an error in place, so that the rest of the page is still drawn."""
    try:
        yield
    except Exception as error:
        _show(error)


def _show(error: Exception) -> None:
    if isinstance(error, InputError):
        st.warning(for_markdown(error), icon=":material/error:")
    else:
        st.error(explain(error))


def show_uncaught(error: Exception) -> bool:
    """For an error outside every scope, as in a widget's callback. The page has not been drawn."""
    _show(error)
    st.button("Back to the page")
    return True


def panel(function: Callable[Arguments, None]) -> Callable[Arguments, None]:
    """Make `function` a panel. If it is used twice on a page, its first argument names it."""

    @functools.wraps(function)
    def body(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> None:
        names = [function.__name__, *(a for a in arguments[:1] if isinstance(a, str | int))]
        with scope("-".join(map(str, names))):
            function(*arguments, **keywords)

    return st.fragment(body)


def job(
    function: Callable[..., Value], *arguments: Any, slow: bool = False, slot: str = ""
) -> Value | None:
    """The result of a `cached` function, computed off the page's thread.

    Until it is ready this gives the previous result for the same first argument (the data), or
    None, and the panel reruns by itself. `slow` is for extras that must never delay a slider.
    `slot` tells apart several calls of one function in one panel.
    """
    here = _scope.get()
    assert here is not None, "Jobs run inside a page or a panel."
    asked = time.monotonic()
    patience = max(0.0, min(here.deadline - asked, here.slow_patience if slow else PATIENCE))
    place = current_tab().slots[f"{here.name}/{function.__qualname__}/{slot}"]
    here.waiting |= not place.request(function, arguments, patience, slow)
    if slow:
        here.slow_patience -= time.monotonic() - asked
    here.busy |= place.turned_away
    latest: Value | None = place.latest
    return latest
