"""Sending events to the input topics: all at once, or step by step in time with the workers."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager

import msgspec
from aiokafka import AIOKafkaConsumer, TopicPartition

from ..models.events import Event, Quote, Result
from ..settings import Settings
from ..state.history import History
from .kafka import MAX_BATCH_BYTES, Fault, Sender, new_consumer, opened
from .reading import spans
from .topics import Groups, Topics, ensure

EVENTS_PER_MESSAGE = 2000


def _messages(events: Sequence[Event]) -> Iterator[tuple[int, bytes]]:
    for start in range(0, len(events), EVENTS_PER_MESSAGE):
        part = events[start : start + EVENTS_PER_MESSAGE]
        if len(data := msgspec.json.encode(part)) <= MAX_BATCH_BYTES:
            yield len(part), data
        else:
            yield from _messages(part[: len(part) // 2])
            yield from _messages(part[len(part) // 2 :])


def in_playing_order(results: list[Result]) -> list[Result]:
    """By kick-off, which spares the worker refolds, but with each match's reports in their own order."""
    times = [(report.group or [report])[0].time for report in History.of(results).reports]
    return [results[index] for index in sorted(range(len(results)), key=times.__getitem__)]


class Publisher:
    def __init__(self, sender: Sender, topics: Topics) -> None:
        self._sender, self._topics = sender, topics

    @classmethod
    @asynccontextmanager
    async def open(cls, settings: Settings) -> AsyncIterator["Publisher"]:
        topics = Topics(settings)
        await ensure(settings, [spec for spec in topics.specs() if spec.name in topics.of_event.values()])
        async with Sender.open(settings) as sender:
            yield cls(sender, topics)

    async def send(self, events: Sequence[Event]) -> AsyncIterator[int]:
        """Sends aliases, results, season ends, then quotes, and yields counts as the broker confirms them."""
        for kind, topic in self._topics.of_event.items():
            chosen: list = [event for event in events if type(event) is kind]
            for index, (count, data) in enumerate(
                _messages(in_playing_order(chosen) if kind is Result else chosen)
            ):
                # Only quotes are spread over partitions. The order of the others can matter.
                await self._sender.send(topic, [(None, data)], index if kind is Quote else 0)
                yield count


class Lockstep:
    """Tells when the workers have dealt with everything sent so far, from their committed offsets."""

    def __init__(self, watchers: list[tuple[AIOKafkaConsumer, list[TopicPartition]]]) -> None:
        self._watchers = watchers

    @classmethod
    @asynccontextmanager
    async def open(cls, settings: Settings) -> AsyncIterator["Lockstep"]:
        async with AsyncExitStack() as clients:
            watchers = []
            for group, topics in Groups(settings).reading(Topics(settings)).items():
                consumer = await clients.enter_async_context(
                    opened(new_consumer(settings, group_id=group), settings)
                )
                partitions = list(await spans(settings, topics))
                consumer.assign(partitions)
                consumer.pause(*partitions)
                watchers.append((consumer, partitions))
            yield cls(watchers)

    async def _ends_if_reached(self) -> list[int] | None:
        reached = []
        for consumer, partitions in self._watchers:
            ends = await consumer.end_offsets(partitions)
            for partition, end in ends.items():
                if end and (await consumer.committed(partition) or 0) < end:
                    return None
            reached += [ends[partition] for partition in partitions]
        return reached

    async def wait(self, timeout: float = 120) -> None:
        # One stage can give another more work, so all must be seen idle twice with nothing added between.
        deadline, last = time.monotonic() + timeout, None
        while (ends := await self._ends_if_reached()) is None or ends != last:
            if time.monotonic() > deadline:
                raise Fault(f"no worker has caught up in {timeout:.0f} s; is one running?")
            last = ends
            if ends is None:
                await asyncio.sleep(0.003)


async def replaying(publisher: Publisher, settings: Settings, events: Sequence[Event]) -> AsyncIterator[int]:
    """Sends events in the backtest's order, each step once the workers are done with the one before."""
    from ..state.betting.replay import replay_steps

    async with Lockstep.open(settings) as workers:
        await workers.wait()
        for step in replay_steps(events):
            async for count in publisher.send(step.events):
                await workers.wait()
                yield count
