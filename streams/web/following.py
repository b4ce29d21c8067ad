"""Following Kafka on behalf of HTTP clients, so that any worker can tell what the leader publishes."""

import asyncio
import logging
import time
from collections import Counter, deque
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

import msgspec
from aiokafka.errors import KafkaError

from ...models.updates import Rejection
from ...settings import SettingError, Settings
from ..kafka import new_consumer, opened
from ..reading import Reader, spans
from ..topics import Topics

log = logging.getLogger(__name__)

#: A listener that falls this far behind loses what waits for it.
MAX_WAITING_BYTES = 2_000_000
GAP = b"event: gap\ndata: {}\n\n"
RECENT_REJECTIONS = 200
SAMPLE_EVERY, SAMPLES = 2.0, 151


async def _persist(follow: Callable[[], Awaitable[None]]) -> None:
    """The processor decides when Kafka's absence is fatal. Followers only try again."""
    while True:
        try:
            await follow()
        except (KafkaError, OSError, SettingError) as error:
            log.debug("following a topic: %s", error)
            await asyncio.sleep(1)


class Listener:
    """The server-sent events that wait for one client."""

    def __init__(self, topics: Sequence[str]) -> None:
        self.topics = topics
        self._waiting, self._woken = bytearray(), asyncio.Event()

    def put(self, frames: bytes) -> None:
        if len(self._waiting) + len(frames) > MAX_WAITING_BYTES:
            self._waiting = bytearray(GAP)
        else:
            self._waiting += frames
        self._woken.set()

    async def take(self, timeout: float) -> bytes:
        """What has come, or nothing after `timeout` seconds."""
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout):
                await self._woken.wait()
        self._woken.clear()
        frames, self._waiting = bytes(self._waiting), bytearray()
        return frames


class Broadcast:
    """Reads the output topics only while somebody listens, and then once for all listeners."""

    def __init__(self, settings: Settings, topics: Sequence[str]) -> None:
        self._settings, self._topics = settings, topics
        self.listeners: set[Listener] = set()
        self._wanted = asyncio.Event()
        #: While it is set, a new listener misses nothing that is published from then on.
        self.following = asyncio.Event()

    @contextmanager
    def listen(self, topics: Sequence[str]) -> Iterator[Listener]:
        """`topics` are named without the prefix."""
        self.listeners.add(listener := Listener(topics))
        self._wanted.set()
        try:
            yield listener
        finally:
            self.listeners.remove(listener)

    async def run(self) -> None:
        while True:
            await self._wanted.wait()
            async with asyncio.TaskGroup() as tasks:
                following = tasks.create_task(_persist(self._follow))
                while self.listeners:
                    await asyncio.sleep(1)
                self._wanted.clear()
                self.following.clear()
                following.cancel()

    async def _follow(self) -> None:
        ends = {
            partition: span.stop for partition, span in (await spans(self._settings, self._topics)).items()
        }
        async with Reader.at(self._settings, ends, max_records=500) as reader:
            if self.following.is_set():  # started again after an error
                for listener in self.listeners:
                    listener.put(GAP)
            self.following.set()
            async for batch in reader.batches():
                frames: dict[str, bytearray] = {}
                for message in batch:
                    topic = message.topic.removeprefix(self._settings.prefix)
                    data = b" ".join((message.value or b"null").splitlines())
                    frames.setdefault(topic, bytearray()).extend(
                        b"event: %b\ndata: %b\n\n" % (topic.encode(), data)
                    )
                for listener in self.listeners:
                    if own := b"".join(frames[topic] for topic in frames if topic in listener.topics):
                        listener.put(own)
                await asyncio.sleep(0)


class Activity:
    """The latest rejections, and how the public topics have grown. It reads no busy topic's messages."""

    def __init__(self, settings: Settings, topics: Topics) -> None:
        self._settings, self._rejected = settings, topics.rejected
        self.topics = [*topics.of_event.values(), *topics.outputs]
        #: Oldest first: the time, and the number of messages ever written to each topic.
        self.samples: deque[tuple[float, Counter[str]]] = deque(maxlen=SAMPLES)
        self._rejections: deque[bytes] = deque(maxlen=RECENT_REJECTIONS)

    def rejections(self) -> list[Rejection]:
        """Newest first."""
        found = []
        for message in reversed(self._rejections):
            with suppress(ValueError):  # not ours
                found.append(msgspec.json.decode(message, type=Rejection))
        return found

    async def run(self) -> None:
        await asyncio.gather(_persist(self._keep_rejections), _persist(self._sample))

    async def _keep_rejections(self) -> None:
        held = await spans(self._settings, [self._rejected])
        starts = {partition: max(s.start, s.stop - RECENT_REJECTIONS) for partition, s in held.items()}
        async with Reader.at(self._settings, starts, fetch_max_wait_ms=5000) as reader:
            self._rejections.clear()
            async for batch in reader.batches():
                self._rejections.extend(message.value or b"" for message in batch[-RECENT_REJECTIONS:])

    async def _sample(self) -> None:
        partitions = list(await spans(self._settings, self.topics))
        async with opened(new_consumer(self._settings), self._settings) as consumer:
            consumer.assign(partitions)  # so that it keeps these topics' metadata
            consumer.pause(*partitions)
            while True:
                counts = Counter[str]()
                for partition, end in (await consumer.end_offsets(partitions)).items():
                    counts[partition.topic] += end
                self.samples.append((time.time(), counts))
                await asyncio.sleep(SAMPLE_EVERY)
