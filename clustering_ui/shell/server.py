"""What the server does when it starts, and between reruns."""

import asyncio
import gc
import importlib
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from threadpoolctl import threadpool_limits

from clustering_ui import errors
from clustering_ui.compat import patches, sessions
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


async def _tidy() -> None:
    """Free closed tabs and old downloads, also on a server that nobody else is using."""
    remove_old_downloads = sessions.take_over_removing_downloads()
    known: set[str] = set()
    collections_due = 0
    while True:
        await asyncio.sleep(TIDY_SECONDS)
        living = sessions.living_sessions()
        # A tab with no upload holds too little to be worth a collection of its own.
        if (known - living) & memory.sessions_holding():
            collections_due = COLLECTIONS_PER_UPLOAD
        known = living
        remove_old_downloads()
        cache.forget_departed()
        if collections_due:
            collections_due -= 1
            memory.reclaim()


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    # A rerun gives up the GIL dozens of times, and by default waits 5 ms to get it back from a job.
    sys.setswitchinterval(0.0005)
    # Every collection stalls the whole class, so keep the young ones short and the full ones rare.
    gc.set_threshold(5000, 5, 100)
    patches.install()
    errors.keep_data_out_of_logs()
    threading.Thread(target=_warm_up, name="warm-up", daemon=True).start()
    threading.Thread(target=assets.compressed, args=[assets.PLOTLY], daemon=True).start()
    tidying = asyncio.create_task(_tidy())
    yield
    tidying.cancel()
