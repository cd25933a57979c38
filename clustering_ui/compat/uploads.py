"""Streamlit's store of uploaded files, which is in memory and has no bound of its own."""

from streamlit.runtime import Runtime
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx


def release(file_id: str) -> None:
    """Drop Streamlit's copy of a file that this tab has taken."""
    if context := get_script_run_ctx():
        _store().remove_file(context.session_id, file_id)


def untaken_bytes() -> int:
    """The size of all files that have arrived, but that no page has taken yet."""
    return sum(stat.byte_length for family in _store().get_stats().values() for stat in family)


def _store() -> MemoryUploadedFileManager:
    store = Runtime.instance().uploaded_file_mgr
    assert isinstance(store, MemoryUploadedFileManager)
    return store
