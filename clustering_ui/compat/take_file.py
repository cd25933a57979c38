"""Taking a file out of Streamlit's uploader, so that only our own copy stays in memory."""

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from clustering_ui.session.upload import File


def take_file(key: str) -> File | None:
    """The file in an uploader. The caller then gives that uploader a new key, to empty it."""
    file, context = st.session_state.get(key), get_script_run_ctx()
    if file is None:
        return None
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
    return File(file.name, file.getvalue())
