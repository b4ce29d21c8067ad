"""Ledger records on their Kafka topic."""

from collections.abc import Iterator
from contextlib import AbstractAsyncContextManager

import msgspec
from aiokafka import ConsumerRecord, TopicPartition

from ..models.ledger import Record, decode_record
from ..settings import Settings
from .kafka import MAX_BATCH_BYTES, Fault, Message, Sender
from .reading import Reader
from .topics import Topics


def read(message: ConsumerRecord[bytes, bytes]) -> Record:
    try:
        return decode_record(message.value or b"")
    except ValueError as error:
        raise Fault(f"cannot read {message.topic} at offset {message.offset}: {error}") from None


def reader(settings: Settings, held: range) -> AbstractAsyncContextManager[Reader]:
    """Reads the whole ledger and then follows it. `held` is the offsets that the topic holds."""
    topic = Topics(settings).ledger
    if held.start:
        raise Fault(
            f"topic {topic} has lost its first {held.start} records, so ratings would be wrong; "
            "restore it, or publish the results again under a new FORMLINE_PREFIX"
        )
    return Reader.at(settings, {TopicPartition(topic, 0): 0}, auto_offset_reset="none")


def _messages(record: Record) -> Iterator[Message]:
    if len(data := msgspec.json.encode(record)) <= MAX_BATCH_BYTES:
        yield None, data
        return
    lists = {name: value for name, value in msgspec.structs.asdict(record).items() if type(value) is list}
    longest = max(lists, key=lambda name: len(lists[name]))
    half = len(lists[longest]) // 2
    yield from _messages(msgspec.structs.replace(record, **{longest: lists[longest][:half]}))
    yield from _messages(
        msgspec.structs.replace(Record(format=record.format), **{longest: lists[longest][half:]})
    )


async def append(sender: Sender, topics: Topics, record: Record) -> ConsumerRecord[bytes, bytes]:
    """Returns the first message written, as a reader will get it."""
    messages = list(_messages(record))
    offsets, value = await sender.send(topics.ledger, messages), messages[0][1]
    return ConsumerRecord(topics.ledger, 0, offsets[0], 0, 0, None, value, None, -1, len(value), ())
