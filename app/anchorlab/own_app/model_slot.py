"""One run's turn at the model, among runs that overlap."""

import asyncio
import math
import time
from collections.abc import Callable


class ModelSlot:
    """It is given back by itself, as soon as no reply is under way and none is awaited."""

    def __init__(self, shared: asyncio.Semaphore, is_replying: Callable[[], bool]) -> None:
        self._shared, self._is_replying = shared, is_replying
        self._until_s = 0.0
        self._keeper: asyncio.Task[None] | None = None

    async def take(self) -> None:
        self._until_s = math.inf
        if self._keeper is None or self._keeper.done():
            await self._shared.acquire()
            self._keeper = asyncio.create_task(self._keep())
            self._keeper.add_done_callback(lambda task: self._shared.release())

    def keep_for(self, duration_s: float) -> None:
        """A request may still come within this time."""
        self._until_s = time.monotonic() + duration_s

    def close(self) -> None:
        if self._keeper is not None:
            self._keeper.cancel()

    async def _keep(self) -> None:
        while self._is_replying() or time.monotonic() < self._until_s:
            await asyncio.sleep(0.03)
