"""Following the ledger. Every worker folds it and works out the same messages; the leader sends them."""

import asyncio
import gc
import logging
from collections import deque
from collections.abc import AsyncIterator
from typing import Any, NamedTuple

from ..models.ledger import Record
from ..models.updates import RatingUpdate
from ..state.engine import Engine, Step
from . import ledger
from .outlet import Outlet
from .reading import Batch
from .tables import Tables

log = logging.getLogger(__name__)

#: A refold of more matches than this leaves the event loop to heartbeats, probes and quotes.
LONG_REFOLD = 3000
#: The leader sends what it has after this many updates, even in the middle of a batch.
MAX_UNSENT = 5000


class Unsent(NamedTuple):
    offset: int
    updates: list[RatingUpdate]
    settlements: list[Any]


class Rater:
    def __init__(self, engine: Engine, outlet: Outlet, tables: Tables, name: str) -> None:
        self._engine, self._outlet, self._tables, self.name = engine, outlet, tables, name
        #: Held while the timeline is being rewritten. Whoever reads the timeline takes it.
        self.lock = asyncio.Lock()
        #: The offset after the last record applied.
        self.applied = 0
        #: What follows from the records that no leader is known to have published.
        self._outbox: deque[Unsent] = deque()
        #: The pools and names of teams that have just played their first match.
        self.debuts: set[tuple[str, str]] = set()

    @property
    def leads(self) -> bool:
        return self._engine.leader == self.name

    @property
    def published(self) -> int:
        """The offset before which everything has been published."""
        return self._outbox[0].offset if self._outbox else self.applied

    async def restore(self, batches: AsyncIterator[Batch], published: int) -> None:
        """Folds in one pass the records before `published`, whose messages are old, and rates the rest."""
        unpublished: Batch = []
        async with self.lock:
            async for batch in batches:
                self._engine.add(ledger.read(message) for message in batch if message.offset < published)
                unpublished += [message for message in batch if message.offset >= published]
            await asyncio.to_thread(self._engine.apply, [], False)
        self.applied = published
        gc.freeze()
        await self.rate(unpublished)

    async def rate(self, batch: Batch) -> None:
        unsent = 0
        for message in batch:
            if message.offset < self.applied:
                continue
            record = ledger.read(message)
            step = await self._apply(record)
            self.applied = message.offset + 1
            self._outbox.append(Unsent(message.offset, step.updates, step.settlements))
            self.debuts.update(
                (u.pool, u.team) for u in step.updates if u.matches == 1 and u.cause == "result"
            )
            if record.takeover:
                await self._on_takeover()
            if (unsent := unsent + len(step.updates) + 20) > MAX_UNSENT:
                unsent = 0
                await self._publish()
                await asyncio.sleep(0)
        await self._publish()

    async def _apply(self, record: Record) -> Step:
        async with self.lock:
            step = self._engine.begin([record])
            if len(self._engine.ratings.timeline) - step.refold.start > LONG_REFOLD:
                await asyncio.to_thread(self._engine.work, step)
            else:
                self._engine.work(step)
            self._engine.finish(step)
        return step

    async def _on_takeover(self) -> None:
        if self.leads:
            await self._publish()
            # The takeover's position is a version that no other worker can have used for these teams.
            differences = self._tables.differences(self._engine.ratings, self._engine.history.position)
            self._outbox.append(Unsent(self.applied - 1, differences, []))
            log.info("leading from ledger offset %d; %d teams restated", self.applied - 1, len(differences))

    async def _publish(self) -> None:
        if not self.leads:
            return
        unsent, topics = list(self._outbox), self._outlet.topics
        updates = [update for each in unsent for update in each.updates]
        await self._outlet.publish(topics.ratings, updates)
        await self._outlet.publish(topics.settled, [one for each in unsent for one in each.settlements])
        self._tables.note(updates)
        self._outbox.clear()

    def forget(self, published: int) -> None:
        """Drops the messages that the leader has published."""
        while self._outbox and self._outbox[0].offset < published and not self.leads:
            self._outbox.popleft()
