"""What handlers can reach."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import TypeVar

from ...models.betting.messages import UnmatchedName
from ..processor import Processor
from .following import Activity, Broadcast
from .shelf import Shelf

T = TypeVar("T")


class Site:
    def __init__(self, processor: Processor) -> None:
        self.processor, self.engine = processor, processor.engine
        self.broadcast = Broadcast(processor.settings, processor.topics.outputs)
        self.activity = Activity(processor.settings, processor.topics)
        self.shelf = Shelf(processor.settings)
        #: The last list of unmatched names, and the monotonic time until which it will do.
        self.unmatched: list[UnmatchedName] = []
        self.unmatched_until = 0.0
        self._turn = asyncio.Lock()

    @asynccontextmanager
    async def standstill(self) -> AsyncIterator[None]:
        """Holds the ledger back. Requests queue among themselves, so a result waits for one at most."""
        async with self._turn, self.processor.rater.lock:
            yield

    async def read(self, look: Callable[[], T]) -> T:
        """Runs `look` at a standstill, in a thread so that quotes are not held up."""
        async with self.standstill():
            return await asyncio.to_thread(look)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self.shelf.watch())
            while self.processor.not_ready == "starting":  # the topics may not exist yet
                await asyncio.sleep(0.05)
            tasks.create_task(self.broadcast.run())
            tasks.create_task(self.activity.run())
