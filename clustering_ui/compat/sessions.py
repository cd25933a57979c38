"""Streamlit's list of sessions, one for each tab, and the downloads that they have made."""

from collections.abc import Callable
from typing import Any

from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx


def current_session() -> str | None:
    context = get_script_run_ctx(suppress_warning=True)
    return context.session_id if context else None


def living_sessions() -> set[str]:
    """Expired ones are dropped first. Streamlit would wait for another tab to disconnect."""
    sessions: Any = Runtime.instance()._session_mgr
    sessions._session_storage._cache.expire()
    return {info.session.id for info in sessions.list_sessions()}


def take_over_removing_downloads() -> Callable[[], None]:
    """The function that removes old downloads, which the caller must now run by the clock.

    Streamlit runs it after every rerun of any tab. In a class, that deletes a download before the
    browser has fetched it.
    """
    media = Runtime.instance().media_file_mgr
    remove_old_downloads = media.remove_orphaned_files
    media.remove_orphaned_files = lambda: None  # type: ignore[method-assign]
    return remove_old_downloads
