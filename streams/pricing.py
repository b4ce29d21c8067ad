"""Writing and following the prices topic. Every worker keeps the books; the leader publishes signals."""

import asyncio
import math
import time
from collections.abc import Sequence

from ..models.betting.prices import pack
from ..models.events import Quote
from ..state.engine import Engine
from . import ledger
from .kafka import MAX_BATCH_BYTES, Bookmark, Fault, Message
from .outlet import Outlet
from .rating import Rater
from .reading import Batch
from .topics import PRICES_RETENTION

#: Seconds between snapshots while quotes arrive, which bounds what a restart reads again.
SNAPSHOT_EVERY = 60
FOLLOWER_PRICES_EVERY = 1.0
SWEEP_EVERY = 0.25


class Pricer:
    def __init__(self, engine: Engine, outlet: Outlet, rater: Rater, event_clock: bool) -> None:
        self._engine, self._outlet, self._rater, self._event_clock = engine, outlet, rater, event_clock
        engine.desk.sweep_every = 0.0 if event_clock else SWEEP_EVERY
        self._lock = asyncio.Lock()
        self._led_epoch = 0
        #: Packed quotes on their way to the topic. This worker's name is the key of those that it has taken.
        self._unsent: list[Message] = []
        self._name, self._sending = rater.name.encode(), asyncio.Lock()
        self._priced_at = self._snapshot_at = time.monotonic()
        #: The offsets after the last batch taken, the last one priced, and the last snapshot's own.
        self.taken = self.priced = self._snapshot_end = 0

    def now(self) -> float:
        """The time by which quotes age and matches start."""
        return self._engine.event_time if self._event_clock else time.time()

    def horizon(self) -> float:
        """The time past which a quote cannot be dated."""
        return math.inf if self._event_clock else time.time()

    async def gather(self, quotes: Sequence[Quote]) -> None:
        """The leader prices its own share of the quotes at once, and passes them on later and together."""
        parts, leads = pack(quotes, self.horizon()), self._rater.leads
        self._unsent += [(self._name if leads else None, part) for part in parts]
        if leads:
            for part in parts:
                self._engine.desk.take(part, self.horizon())
            await self.price()
        if not leads or sum(len(part) for _, part in self._unsent) > MAX_BATCH_BYTES:
            await self.pass_on()

    async def pass_on(self) -> None:
        """Returns once the topic has every quote gathered so far, whose offsets may then be committed."""
        async with self._sending:
            if count := len(self._unsent):
                await self._outlet.sender.send(self._outlet.topics.prices, self._unsent[:count])
                del self._unsent[:count]

    def take(self, batch: Batch) -> None:
        for message in batch:
            try:
                if message.key != self._name:
                    self._engine.desk.take(message.value or b"", self.horizon())
            except ValueError as error:
                raise Fault(f"cannot read {message.topic} at offset {message.offset}: {error}") from None
            self.taken = message.offset + 1

    async def price(self) -> None:
        async with self._lock:
            if not self._rater.leads:
                if time.monotonic() - self._priced_at > FOLLOWER_PRICES_EVERY:
                    self._priced_at = time.monotonic()
                    self._engine.desk.price(self.now())
                return
            if self._led_epoch != self._engine.epoch:
                self._led_epoch = self._engine.epoch
                self._engine.desk.lead(self.now())
            taken, priced = self.taken, self._engine.desk.price(self.now())
            # Bets first: a successor can only withdraw the signals that the ledger knows of.
            if priced.record:
                await ledger.append(self._outlet.sender, self._outlet.topics, priced.record)
            await self._outlet.publish(self._outlet.topics.signals, priced.signals)
            self.priced = taken

    async def snapshot(self, bookmark: Bookmark) -> None:
        """Writes the books to the end of the topic now and then, so that a restart can begin there."""
        age = time.monotonic() - self._snapshot_at
        if age < (SNAPSHOT_EVERY if self.taken > self._snapshot_end else PRICES_RETENTION / 4):
            return
        self._snapshot_at = time.monotonic()
        async with self._lock:
            start, parts = self.taken, self._engine.desk.snapshot()
        await self._outlet.sender.send(self._outlet.topics.prices, [(None, part) for part in parts])
        await bookmark.set(start)
        self._snapshot_end = start + len(parts)
