"""One worker's life: connect, catch up, then keep the readers, the lead and the bookmarks going."""

import asyncio
import logging
import os
import secrets
import socket
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AsyncExitStack
from typing import Any

from aiokafka import TopicPartition
from aiokafka.errors import KafkaError

from ..models.betting.settings import BettingSettings
from ..models.ledger import FORMAT, Record, Takeover
from ..settings import Settings, from_environment, rating_parameters
from ..state.engine import Engine
from ..state.warming import warm_up
from . import ledger, metrics
from .advising import Adviser
from .intake import Intake
from .kafka import Bookmark, Fault, Sender
from .outlet import Outlet
from .pricing import Pricer
from .rating import Rater
from .reading import Batch, Reader
from .tables import Tables
from .topics import Groups, Topics

log = logging.getLogger(__name__)

Handler = Callable[[Batch], Awaitable[None]]
TICK = 0.25
#: With no answer from Kafka for this many seconds, the worker is not ready.
CONTACT_WITHIN = 10


class Processor:
    """Holds a worker's parts. They exist from `connect` on."""

    def __init__(self, settings: Settings, holds_tables: Callable[[], bool]) -> None:
        self.settings, self.topics, self._groups = settings, Topics(settings), Groups(settings)
        self.name = f"{socket.gethostname()}:{os.getpid()}:{secrets.token_hex(3)}"
        self._parameters = rating_parameters()
        self._betting = from_environment(BettingSettings)
        self.engine = Engine(betting=self._betting)
        self._holds_tables = holds_tables
        self._readers: list[Reader] = []
        self._running = False
        self._contact_at = self._claim_at = 0.0
        self._marked: dict[Bookmark, tuple[int, float]] = {}

    @property
    def not_ready(self) -> str | None:
        """Why this worker should get no requests, if it should not."""
        if not self._running:
            return "starting"
        return "no contact with Kafka" if time.monotonic() - self._contact_at > CONTACT_WITHIN else None

    def lag(self) -> dict[str, int]:
        return {topic: lag for reader in self._readers for topic, lag in reader.lag().items()}

    async def run(self, tables: Mapping[str, Any], agents: Mapping[str, Handler]) -> None:
        """Runs until cancelled. `agents` take batches of "results", "quotes", "ledger" and "prices"."""
        async with AsyncExitStack() as clients:
            await self._connect(clients, tables)
            try:
                async with asyncio.TaskGroup() as tasks:
                    await self._start(clients, tasks, agents)
            except asyncio.CancelledError:
                if self._running:
                    await self._mark_progress()
                raise

    async def _connect(self, clients: AsyncExitStack, tables: Mapping[str, Any]) -> None:
        settings, topics, groups, enter = (
            self.settings,
            self.topics,
            self._groups,
            clients.enter_async_context,
        )
        self.outlet = Outlet(await enter(Sender.open(settings)), topics)
        self._tables = Tables(tables, self.outlet)
        self.intake = Intake(self.outlet, self.engine.history)
        self.rater = Rater(self.engine, self.outlet, self._tables, self.name)
        # A producer has one request in flight, so with only one a rating would wait for signals.
        second = Outlet(await enter(Sender.open(settings)), topics)
        self.pricer = Pricer(self.engine, second, self.rater, settings.clock == "event")
        self._published = await enter(Bookmark.open(settings, groups.published, topics.ledger))
        self._priced = await enter(Bookmark.open(settings, groups.priced, topics.prices))
        self._snapshot = await enter(Bookmark.open(settings, groups.snapshot, topics.prices))

    async def _start(
        self, clients: AsyncExitStack, tasks: asyncio.TaskGroup, agents: Mapping[str, Handler]
    ) -> None:
        settings, topics, groups, enter = (
            self.settings,
            self.topics,
            self._groups,
            clients.enter_async_context,
        )
        await asyncio.to_thread(warm_up, self._betting)
        readers = {
            "ledger": await self._restore_ratings(clients),
            "prices": await self._restore_books(clients),
        }
        for name, reader in readers.items():
            tasks.create_task(self._feed(reader, agents[name]))
        for duty in (
            self._claim_lead,
            self.pricer.price,
            self._mark_progress,
            self._watch,
            Adviser(self.engine, self.rater, topics.aliases).advise,
        ):
            tasks.create_task(self._keep_doing(duty))
        # Results wait for the first leader, whose parameters they are to be rated with.
        while not self.engine.epoch:
            await asyncio.sleep(0.02)
        for name, group in (("results", groups.results), ("quotes", groups.quotes)):
            reader = await enter(Reader.in_group(settings, group, groups.reading(topics)[group], 20_000))
            reader.before_commit = self.pricer.pass_on if name == "quotes" else None
            tasks.create_task(self._feed(reader, agents[name]))
            tasks.create_task(self._keep_doing(reader.commit))
        self._running, self._contact_at = True, time.monotonic()
        log.info("ready as %s, with %d rated matches", self.name, len(self.engine.ratings.timeline))

    async def _restore_ratings(self, clients: AsyncExitStack) -> Reader:
        published, held = await self._published.get(), await self._published.span()
        reader = await clients.enter_async_context(ledger.reader(self.settings, held))
        # Without a bookmark, the tables say what was published, and a takeover restates the rest.
        published = held.stop if published is None else min(published, held.stop)
        await self.rater.restore(
            reader.batches({TopicPartition(self.topics.ledger, 0): held.stop}), published
        )
        return reader

    async def _restore_books(self, clients: AsyncExitStack) -> Reader:
        start, held = await self._snapshot.get(), await self._snapshot.span()
        partition, start = (
            TopicPartition(self.topics.prices, 0),
            start if start in range(held.start, held.stop + 1) else None,
        )
        reader = await clients.enter_async_context(Reader.at(self.settings, {partition: start or held.start}))
        self.pricer.taken = start or held.start
        async for batch in reader.batches({partition: held.stop}):
            self.pricer.take(batch)
        return reader

    async def _feed(self, reader: Reader, agent: Handler) -> None:
        self._readers.append(reader)
        async for batch in reader.batches():
            await agent(batch)
            metrics.LATENCY.labels(batch[0].topic).observe(max(0.0, time.time() - batch[0].timestamp / 1000))

    async def _keep_doing(self, duty: Callable[[], Awaitable[None]]) -> None:
        # A replay waits for the bookmarks after each step, so under its clock they are kept closely.
        pause = 0.005 if self.settings.clock == "event" and duty != self._watch else TICK
        while True:
            await duty()
            await asyncio.sleep(pause)

    async def _claim_lead(self) -> None:
        """Kafka's group protocol picks the leader, and the ledger tells everyone, the old leader included."""
        if self.rater.leads:
            # If deposed, give a heartbeat time to show whether the tables are still ours.
            self._claim_at = time.monotonic() + self.settings.session_timeout / 2
        elif self._holds_tables() and time.monotonic() > self._claim_at:
            self._claim_at = time.monotonic() + self.settings.session_timeout
            if not self.engine.epoch:
                await self._published.set(0)
            takeover = Takeover(self.name, self._parameters)
            await ledger.append(self.outlet.sender, self.topics, Record(format=FORMAT, takeover=takeover))

    async def _mark_progress(self) -> None:
        """Publish, write the tables, and only then move the bookmark."""
        try:
            if self.rater.leads:
                published = self.rater.published
                await self.pricer.price()
                await self._tables.write()
                await self._mark(self._published, published)
                await self._mark(self._priced, self.pricer.priced)
                await self.pricer.snapshot(self._snapshot)
        except KafkaError as error:
            log.info("bookmark not moved: %s", type(error).__name__)

    async def _mark(self, bookmark: Bookmark, offset: int) -> None:
        last, at = self._marked.get(bookmark, (-1, 0.0))
        if offset != last or time.monotonic() - at > 3600:  # Kafka forgets offsets that are not renewed
            await bookmark.set(offset)
            self._marked[bookmark] = offset, time.monotonic()

    async def _watch(self) -> None:
        metrics.LEADER.set(self.rater.leads)
        for topic, lag in self.lag().items():
            metrics.LAG.labels(topic).set(lag)
        for reader in self._readers:
            if (stalled := reader.stalled_for()) > self.settings.stall_timeout:
                waiting = ", ".join(topic for topic, lag in reader.lag().items() if lag)
                raise Fault(f"no progress on {waiting} for {stalled:.0f} s (FORMLINE_STALL_TIMEOUT)")
        if time.monotonic() - self._contact_at > 1:
            try:
                self.rater.forget(await asyncio.wait_for(self._published.get(), 2) or 0)
                self._contact_at = time.monotonic()
            except (KafkaError, TimeoutError):
                log.debug("no answer from Kafka")
