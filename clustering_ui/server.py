"""What the server does when it starts, and between reruns."""

import asyncio
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from streamlit.runtime import Runtime
from threadpoolctl import threadpool_limits

from clustering_ui import assets, cache, errors, memory
from clustering_ui.warm_up import compile_kernels

TIDY_SECONDS = 5


def _warm_up() -> None:
    assets.compressed(assets.PLOTLY)
    compile_kernels()


async def _tidy() -> None:
    """Free closed tabs, also on a server that nobody else is using."""
    known: set[str] = set()
    leaving: set[str] = set()
    while True:
        await asyncio.sleep(TIDY_SECONDS)
        # Streamlit drops a disconnected session only when its store is next looked at.
        present = {info.session.id for info in Runtime.instance()._session_mgr.list_sessions()}
        # Twice for each, since its last rerun or job may still hold it the first time.
        if leaving or known - present:
            memory.reclaim()
        known, leaving = present, known - present
        cache.forget_departed()


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    # Students are the parallelism here; BLAS threads would only spin on the cores they need.
    threadpool_limits(1)
    errors.keep_data_out_of_logs()
    threading.Thread(target=_warm_up, name="warm-up", daemon=True).start()
    tidying = asyncio.create_task(_tidy())
    yield
    tidying.cancel()
