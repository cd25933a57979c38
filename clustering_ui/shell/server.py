"""What the server does when it starts, and between reruns."""

import asyncio
import gc
import importlib
import socket
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from streamlit import net_util
from streamlit.components.v2.bidi_component import main as bidi_component
from streamlit.runtime import Runtime, websocket_session_manager
from threadpoolctl import threadpool_limits

from clustering_ui import errors
from clustering_ui.compat import answers
from clustering_ui.compat.presenter import make_presenter
from clustering_ui.runtime import cache, memory
from clustering_ui.shell.warm_up import compile_kernels
from clustering_ui.widgets import assets

TIDY_SECONDS = 5
# A closed tab's download buttons and last jobs keep its state past the first collection.
COLLECTIONS_PER_UPLOAD = 3


def _warm_up() -> None:
    importlib.import_module("clustering_ui.shell.navigation")
    # The libraries' objects never become garbage, so collections need not visit them.
    gc.freeze()
    # Students are the parallelism here; BLAS threads would only spin on the cores they need.
    threadpool_limits(1)
    compile_kernels()


def _send_without_delay() -> None:
    """Streamlit's listening socket leaves Nagle's algorithm on, so the last messages of a rerun
    can wait 40 ms for an acknowledgement. Connections inherit the option from that socket."""
    for found in gc.get_objects():
        if type(found) is socket.socket:
            with suppress(OSError):
                found.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def _stand_in() -> None:
    """Put ours in place of the parts of Streamlit that cost a slider most."""
    websocket_session_manager.AppSession = answers.Session  # type: ignore[attr-defined]
    bidi_component.make_bidi_component_presenter = make_presenter  # type: ignore[attr-defined]


async def _tidy() -> None:
    """Free closed tabs, also on a server that nobody else is using."""
    runtime = Runtime.instance()
    sessions: Any = runtime._session_mgr
    # Streamlit deletes a download that it has just made once any two tabs have rerun, which in a
    # class is before the browser has fetched it. So that is done here, by the clock.
    media = runtime.media_file_mgr
    remove_old_downloads = media.remove_orphaned_files
    media.remove_orphaned_files = lambda: None  # type: ignore[method-assign]
    known: set[str] = set()
    n_due = 0
    while True:
        await asyncio.sleep(TIDY_SECONDS)
        # Streamlit drops an expired session only when another one disconnects.
        sessions._session_storage._cache.expire()
        present = {info.session.id for info in sessions.list_sessions()}
        # A tab with no upload holds too little to be worth a collection of its own.
        if (known - present) & memory.sessions_holding():
            n_due = COLLECTIONS_PER_UPLOAD
        known = present
        remove_old_downloads()
        cache.forget_departed()
        if n_due:
            n_due -= 1
            memory.reclaim()


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    # Before it refuses a websocket from another site, Streamlit would ask an outside service
    # for this server's address.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
    # A rerun gives up the GIL dozens of times, and by default waits 5 ms to get it back from a job.
    sys.setswitchinterval(0.0005)
    # Every collection stalls the whole class, so keep the young ones short and the full ones rare.
    gc.set_threshold(5000, 5, 100)
    _send_without_delay()
    _stand_in()
    errors.keep_data_out_of_logs()
    threading.Thread(target=_warm_up, name="warm-up", daemon=True).start()
    threading.Thread(target=assets.compressed, args=[assets.PLOTLY], daemon=True).start()
    tidying = asyncio.create_task(_tidy())
    yield
    tidying.cancel()
