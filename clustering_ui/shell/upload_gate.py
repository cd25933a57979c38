"""Uploads on their way in. Streamlit keeps each in memory, unbounded, until a page takes it."""

import asyncio
import time

from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from clustering_ui.compat.uploads import untaken_bytes
from clustering_ui.errors import BUSY
from clustering_ui.runtime.memory import LONGEST_WAIT

ARRIVING_BYTES = 120 * 2**20


class UploadGate:
    """Middleware. A body is spooled to disk until it ends, so its end waits until there is room."""

    def __init__(self, app: ASGIApp) -> None:
        self.app, self.passing = app, 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "PUT":
            await self.app(scope, receive, send)
            return
        size = admitted = 0

        async def receive_when_there_is_room() -> Message:
            nonlocal size, admitted
            message = await receive()
            size += len(message.get("body", b""))
            if message["type"] == "http.request" and not message.get("more_body"):
                await self._room_for(size)
                admitted = size
                self.passing += size
            return message

        try:
            await self.app(scope, receive_when_there_is_room, send)
        finally:
            self.passing -= admitted

    async def _room_for(self, size: int) -> None:
        deadline = time.monotonic() + LONGEST_WAIT
        while untaken_bytes() + self.passing + size > ARRIVING_BYTES:
            if time.monotonic() > deadline:
                raise HTTPException(503, BUSY)
            await asyncio.sleep(0.1)
