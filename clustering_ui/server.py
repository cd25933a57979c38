"""What the server does once, when it starts."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from threadpoolctl import threadpool_limits

from clustering_ui import assets
from clustering_ui.warm_up import compile_kernels


def _warm_up() -> None:
    assets.compressed(assets.PLOTLY)
    compile_kernels()


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    # Students are the parallelism here; BLAS threads would only spin on the cores they need.
    threadpool_limits(1)
    threading.Thread(target=_warm_up, name="warm-up", daemon=True).start()
    yield
