"""Opening Kafka clients, and writing with them. Every client gets its security from `options`."""

import asyncio
import ssl
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from functools import lru_cache
from typing import Any, TypeVar

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.errors import KafkaError
from aiokafka.partitioner import murmur2

from ..settings import SettingError, Settings

#: Under the 1 MiB that a broker takes by default.
MAX_BATCH_BYTES = 900_000
CONNECT_TIMEOUT = 10

Message = tuple[bytes | None, bytes]
C = TypeVar("C", AIOKafkaConsumer, AIOKafkaProducer, AIOKafkaAdminClient)


class Fault(Exception):
    """The worker cannot go on. The message is one line for the operator."""


def tls_context(settings: Settings) -> ssl.SSLContext | None:
    if not (settings.tls or settings.tls_ca or settings.tls_cert):
        return None
    try:
        context = ssl.create_default_context(cafile=settings.tls_ca)
        if settings.tls_cert:
            context.load_cert_chain(settings.tls_cert, settings.tls_key)
    except OSError as error:
        raise SettingError(
            f"cannot load FORMLINE_TLS_CA, FORMLINE_TLS_CERT or FORMLINE_TLS_KEY: {error}"
        ) from None
    return context


def options(settings: Settings) -> dict[str, Any]:
    context = tls_context(settings)
    protocol = "SSL" if context else "PLAINTEXT"
    return {
        "bootstrap_servers": settings.brokers,
        "client_id": "formline",
        "security_protocol": f"SASL_{protocol}" if settings.sasl_mechanism else protocol,
        "ssl_context": context,
        "sasl_mechanism": settings.sasl_mechanism or "PLAIN",
        "sasl_plain_username": settings.sasl_username,
        "sasl_plain_password": settings.sasl_password,
    }


@asynccontextmanager
async def opened(client: C, settings: Settings) -> AsyncIterator[C]:
    try:
        try:
            await asyncio.wait_for(client.start(), CONNECT_TIMEOUT)
        except (KafkaError, OSError) as error:
            security = "FORMLINE_TLS and FORMLINE_SASL_*"
            cause = "no answer" if isinstance(error, TimeoutError) else type(error).__name__
            raise SettingError(
                f"cannot reach Kafka at {settings.broker} ({cause}); check FORMLINE_BROKER, and {security}"
            ) from None
        yield client
    finally:
        await (client.close() if isinstance(client, AIOKafkaAdminClient) else client.stop())


def new_consumer(settings: Settings, **choices: Any) -> AIOKafkaConsumer:
    defaults = {
        "enable_auto_commit": False,
        "auto_offset_reset": "earliest",
        # A result in a transaction that its producer aborts was never sent.
        "isolation_level": "read_committed",
        "session_timeout_ms": int(settings.session_timeout * 1000),
        "heartbeat_interval_ms": int(settings.session_timeout * 1000 / 6),
    }
    return AIOKafkaConsumer(**options(settings), **defaults | choices)


@lru_cache(maxsize=1 << 16)
def _hash(key: bytes) -> int:
    return murmur2(key) & 0x7FFFFFFF


class Sender:
    """Writes whole batches, in order and once each, and returns when the broker has them."""

    def __init__(self, producer: AIOKafkaProducer) -> None:
        self._producer = producer

    @classmethod
    @asynccontextmanager
    async def open(cls, settings: Settings) -> AsyncIterator["Sender"]:
        producer = AIOKafkaProducer(
            **options(settings), enable_idempotence=True, max_batch_size=MAX_BATCH_BYTES
        )
        async with opened(producer, settings):
            yield cls(producer)

    async def send(self, topic: str, messages: Iterable[Message], partition: int = 0) -> list[int]:
        """Keys choose partitions as Java's client does. Messages without one go to `partition`, modulo.

        Returns the offset at which each batch begins.
        """
        try:
            count = len(await self._producer.partitions_for(topic))
            shares: dict[int, list[Message]] = defaultdict(list)
            for message in messages:
                shares[(partition if message[0] is None or count == 1 else _hash(message[0])) % count].append(
                    message
                )
            deliveries = []
            for number, share in shares.items():
                deliveries += await self._enqueue(topic, number, share)
            return [(await delivery).offset for delivery in deliveries]
        except KafkaError as error:
            raise Fault(f"cannot write to topic {topic}: {error}") from None

    async def _enqueue(
        self, topic: str, partition: int, messages: list[Message]
    ) -> list[asyncio.Future[Any]]:
        deliveries = []
        batch = self._producer.create_batch()
        for key, value in messages:
            if batch.append(timestamp=None, key=key, value=value) is None:
                deliveries.append(await self._producer.send_batch(batch, topic, partition=partition))
                batch = self._producer.create_batch()
                batch.append(timestamp=None, key=key, value=value)
        deliveries.append(await self._producer.send_batch(batch, topic, partition=partition))
        return deliveries


class Bookmark:
    """An offset in a one-partition topic, kept under a consumer group that nobody joins."""

    def __init__(self, consumer: AIOKafkaConsumer, topic: str) -> None:
        self._consumer, self._partition = consumer, TopicPartition(topic, 0)

    @classmethod
    @asynccontextmanager
    async def open(cls, settings: Settings, group: str, topic: str) -> AsyncIterator["Bookmark"]:
        async with opened(new_consumer(settings, group_id=group), settings) as consumer:
            bookmark = cls(consumer, topic)
            consumer.assign([bookmark._partition])
            consumer.pause(bookmark._partition)
            yield bookmark

    async def get(self) -> int | None:
        return await self._consumer.committed(self._partition)

    async def set(self, offset: int) -> None:
        await self._consumer.commit({self._partition: offset})

    async def span(self) -> range:
        """The offsets that the topic holds."""
        first = await self._consumer.beginning_offsets([self._partition])
        end = await self._consumer.end_offsets([self._partition])
        return range(first[self._partition], end[self._partition])
