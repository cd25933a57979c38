"""The real server, with a small upload budget and, at /?planted, a page that fails on purpose."""

import gc
import socket
import sys
from contextlib import suppress

import streamlit as st
from streamlit.web.cli import main

from clustering_ui.runtime import cache, jobs, memory
from clustering_ui.shell import navigation, server
from clustering_ui.widgets.mount import mount
from clustering_ui.widgets.panel import job, panel, scope

SECRET = "salary of 81234"
UPLOAD_BYTES = 6 * 2**20
COMMAND = [sys.executable, "-m", __name__, "run", "app.py"]
COMMAND += ["--server.disconnectedSessionTTL", "1", "--server.port"]


def fail(*_):
    try:
        float(SECRET)
    except ValueError as error:
        raise KeyError(SECRET) from error


@panel
def failing_panel():
    st.button("Press", key="panel-callback", on_click=fail)
    mount("slider", "listener", {}, fail)
    st.download_button("Download", fail, key="download")
    if st.button("Work", key="job"):
        job(fail, "data")


def nagle_is_off():
    """For each TCP socket of this process, whether it sends without delay."""
    for found in gc.get_objects():
        if type(found) is socket.socket:
            with suppress(OSError):
                yield bool(found.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY))


def show(folder, real=navigation.show):
    if "planted" not in st.query_params:
        return real(folder)
    private = [entry for entry in list(cache._entries.values()) if entry.owners]
    unfinished = jobs._QUICK._unfinished | jobs._SLOW._unfinished
    mount("slider", "held", {"counts": [len(memory._held), len(private), len(unfinished)]})
    mount("slider", "sockets", {"no_delay": list(nagle_is_off())})
    with scope("page"):
        st.button("Press", key="callback", on_click=fail)
        failing_panel()
    return None


if __name__ == "__main__":
    navigation.show, memory.UPLOAD_BYTES, server.TIDY_SECONDS = show, UPLOAD_BYTES, 1
    main()
