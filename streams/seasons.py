"""The season worker. It follows the ledger, and brings Redis and `seasons.analysed` into line with it.

It keeps no queue of jobs: what is due follows from the ledger, Redis and the topic, so a crash loses nothing.
"""

import asyncio
import logging
from contextlib import AsyncExitStack

import msgspec
from aiokafka import AIOKafkaConsumer, TopicPartition
from redis import RedisError

from ..models.season.analysis import digest
from ..settings import Settings
from ..state.endings import Endings
from ..state.history import Season
from ..state.store import SeasonStore, StoreFormatError
from . import ledger
from .computing import Computer
from .kafka import Fault, Sender, new_consumer, opened
from .outlet import Outlet
from .reading import Reader, everything, spans
from .redis_store import connected_store, unreachable
from .topics import Groups, Topics, ensure

log = logging.getLogger(__name__)

REDIS_RETRY = 2.0


class SeasonWorker:
    def __init__(self, settings: Settings, store: SeasonStore, outlet: Outlet) -> None:
        self._settings, self._store, self._outlet = settings, store, outlet
        self._endings = Endings()
        self._announced: dict[Season, str] = {}
        self._computer = Computer(settings.season_memory_mb)

    async def follow(self, reader: Reader, until: dict[TopicPartition, int] | None = None) -> None:
        async for batch in reader.batches(until):
            self._endings.apply(map(ledger.read, batch))

    async def work(self, seat: AIOKafkaConsumer) -> None:
        """Of several season workers, the one that the group gives the ledger to does the work."""
        seated = False
        while True:
            if seat.assignment() and not seated:
                self._announced = await announced(self._settings)
                self._endings.changed.update(range(len(self._endings.history.competition_of)))
                log.info("ready to analyse seasons")
            seated = bool(seat.assignment())
            if not (seated and self._endings.changed):
                await asyncio.sleep(0.1)
                continue
            season = self._endings.most_urgent()
            self._endings.changed.remove(season)
            try:
                await self._update(season)
            except RedisError as error:
                log.warning("%s; trying again", unreachable(self._settings, error))
                await asyncio.sleep(REDIS_RETRY)
                seated = False  # it may come back empty, so look at every season again
            except StoreFormatError as error:
                raise Fault(str(error)) from None

    async def _update(self, label: int) -> None:
        history = self._endings.history
        season, version = history.season_labels.values[label], history.position
        results, is_over = self._endings.results(label), self._endings.is_over(label)
        stored = await asyncio.to_thread(self._store.get, *season)
        if not results:
            if stored:
                await asyncio.to_thread(self._store.drop, *season, version)
            return
        if stored is None or stored.digest != digest(results):
            if not (is_over or stored):
                return
            stored = msgspec.structs.replace(await self._computer.analyse(results), version=version)
            if not await asyncio.to_thread(self._store.put, stored):
                log.warning(
                    "%s %s: Redis holds a later version than %d", season.competition, season.season, version
                )
                return
            self._announced.pop(season, None)
            log.info("analysed %s %s: %d matches", season.competition, season.season, len(results))
        if self._announced.get(season) != stored.digest:
            await self._outlet.publish(self._outlet.topics.analysed, [stored])
            self._announced[season] = stored.digest


class _Announcement(msgspec.Struct):
    pool: str
    competition: str
    season: str
    digest: str


async def announced(settings: Settings) -> dict[Season, str]:
    """The digest of each season's last announcement."""
    seen = [
        msgspec.json.decode(message.value or b"", type=_Announcement)
        async for batch in everything(settings, Topics(settings).analysed)
        for message in batch
    ]
    return {Season(each.pool, each.competition, each.season): each.digest for each in seen}


async def run(settings: Settings) -> None:
    topics = Topics(settings)
    await ensure(settings, topics.specs())
    store = connected_store(settings)
    async with AsyncExitStack() as clients:
        enter = clients.enter_async_context
        worker = SeasonWorker(settings, store, Outlet(await enter(Sender.open(settings)), topics))
        # This consumer only holds a place in the group, so it is never polled.
        choices = {
            "group_id": Groups(settings).seasons,
            "auto_offset_reset": "latest",
            "max_poll_interval_ms": 2**31 - 1,
        }
        seat = await enter(opened(new_consumer(settings, **choices), settings))
        seat.subscribe([topics.ledger])
        ((partition, held),) = (await spans(settings, [topics.ledger])).items()
        reader = await enter(ledger.reader(settings, held))
        await worker.follow(reader, {partition: held.stop})
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(worker.follow(reader))
            tasks.create_task(worker.work(seat))
