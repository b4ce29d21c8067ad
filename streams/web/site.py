"""What handlers can reach."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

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

    async def read(self, look: Callable[[], T]) -> T:
        """Runs `look` in a thread while the ledger's state stands still, so that quotes are not held up."""
        async with self.processor.rater.lock:
            return await asyncio.to_thread(look)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self.shelf.watch())
            while self.processor.not_ready == "starting":  # the topics may not exist yet
                await asyncio.sleep(0.05)
            tasks.create_task(self.broadcast.run())
            tasks.create_task(self.activity.run())
