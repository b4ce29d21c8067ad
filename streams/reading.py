"""Reading topics in batches. A batch counts as done only when the next one is asked for."""

import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from itertools import chain
from typing import Any

from aiokafka import AIOKafkaConsumer, ConsumerRebalanceListener, ConsumerRecord, TopicPartition
from aiokafka.errors import IllegalStateError, KafkaError

from ..settings import Settings
from .kafka import new_consumer, opened

log = logging.getLogger(__name__)

Batch = list[ConsumerRecord[bytes, bytes]]


class Reader(ConsumerRebalanceListener):
    def __init__(self, consumer: AIOKafkaConsumer, max_records: int) -> None:
        self._consumer, self._max_records = consumer, max_records
        #: For each partition, the offset after the last record that is done.
        self.done: dict[TopicPartition, int] = {}
        self._committed: dict[TopicPartition, int] = {}
        self._moved_at = time.monotonic()
        #: Makes safe whatever the handler of the records that are done still holds back.
        self.before_commit: Callable[[], Awaitable[None]] | None = None

    @classmethod
    @asynccontextmanager
    async def in_group(
        cls, settings: Settings, group: str, topics: Sequence[str], max_records: int
    ) -> AsyncIterator["Reader"]:
        """Reads this member's share of the topics, from the group's committed offsets."""
        async with opened(new_consumer(settings, group_id=group), settings) as consumer:
            reader = cls(consumer, max_records)
            consumer.subscribe(topics, listener=reader)
            try:
                yield reader
            finally:
                await reader.commit()

    @classmethod
    @asynccontextmanager
    async def at(
        cls, settings: Settings, offsets: dict[TopicPartition, int], max_records: int = 10_000, **choices: Any
    ) -> AsyncIterator["Reader"]:
        """Reads these partitions from these offsets, in no group."""
        async with opened(new_consumer(settings, **choices), settings) as consumer:
            consumer.assign(list(offsets))
            for partition, offset in offsets.items():
                consumer.seek(partition, offset)
            reader = cls(consumer, max_records)
            reader.done.update(offsets)
            yield reader

    async def batches(self, until: dict[TopicPartition, int] | None = None) -> AsyncIterator[Batch]:
        """Yields for ever, or until everything before the offsets `until` is done."""
        while until is None or any(self.done[partition] < end for partition, end in until.items()):
            fetched = await self._consumer.getmany(timeout_ms=1000, max_records=self._max_records)
            # The position, not the last offset: it is also past transaction markers and aborted records.
            positions = {}
            for partition in fetched or self._consumer.assignment():
                with suppress(IllegalStateError):  # revoked meanwhile
                    if fetched or self._consumer.highwater(partition) is not None:
                        positions[partition] = await self._consumer.position(partition)
            if fetched:
                yield list(chain.from_iterable(fetched.values()))
                self._moved_at = time.monotonic()
            self.done.update(positions)

    async def ends(self) -> dict[TopicPartition, int]:
        return await self._consumer.end_offsets(list(self._consumer.assignment()))

    async def commit(self) -> None:
        """Best effort: what is not committed is read again, and that changes nothing."""
        assigned = self._consumer.assignment()
        offsets = {
            p: offset for p, offset in self.done.items() if p in assigned and self._committed.get(p) != offset
        }
        if self.before_commit:
            await self.before_commit()
        if offsets:
            try:
                await self._consumer.commit(offsets)
                self._committed.update(offsets)
            except KafkaError as error:
                log.info("offsets not committed: %s", type(error).__name__)

    def lag(self) -> dict[str, int]:
        """Records that can be read and are not done, by topic."""
        lag: dict[str, int] = {}
        for partition in self._consumer.assignment():
            end = self._consumer.last_stable_offset(partition) or 0
            lag[partition.topic] = lag.get(partition.topic, 0) + max(0, end - self.done.get(partition, end))
        return lag

    def stalled_for(self) -> float:
        """For how many seconds records have waited with none done."""
        if not any(self.lag().values()):
            self._moved_at = time.monotonic()
        return time.monotonic() - self._moved_at

    # aiokafka awaits these, though it declares them as plain methods.
    async def on_partitions_revoked(self, revoked: Any) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        await self.commit()

    async def on_partitions_assigned(self, assigned: Any) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        self._committed = {p: await self._consumer.committed(p) or 0 for p in assigned}
        self.done = dict(self._committed)


async def spans(settings: Settings, topics: Sequence[str]) -> dict[TopicPartition, range]:
    """The offsets that each partition holds now. Topics that do not exist are left out."""
    async with opened(new_consumer(settings), settings) as consumer:
        cluster = await consumer._client.fetch_all_metadata()
        partitions = [
            TopicPartition(t, number)
            for t in topics
            for number in sorted(cluster.partitions_for_topic(t) or ())
        ]
        first, end = await consumer.beginning_offsets(partitions), await consumer.end_offsets(partitions)
        return {partition: range(first[partition], end[partition]) for partition in partitions}


async def everything(settings: Settings, topic: str) -> AsyncIterator[Batch]:
    """What the topic holds now."""
    if held := await spans(settings, [topic]):
        async with Reader.at(settings, {partition: span.start for partition, span in held.items()}) as reader:
            async for batch in reader.batches({partition: span.stop for partition, span in held.items()}):
                yield batch
