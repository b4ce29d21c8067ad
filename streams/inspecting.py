"""Looking at a running system from outside, through Kafka and Redis alone."""

from collections.abc import AsyncIterator

from aiokafka.admin import AIOKafkaAdminClient
from msgspec import Struct
from redis import RedisError

from ..models.events import Result
from ..models.season.analysis import digest
from ..settings import SettingError, Settings
from ..state.endings import Endings
from ..state.history import Season, counts_in_table
from . import ledger
from .kafka import opened, options
from .reading import everything, spans
from .redis_store import new_store, unreachable
from .topics import Groups, Topics


class TopicStatus(Struct):
    topic: str
    partitions: int
    records: int
    #: Records that the processor has yet to deal with; None for its outputs.
    lag: int | None


class Status(Struct):
    topics: list[TopicStatus]
    ledger_records: int
    #: Matches that count, and the latest of them.
    matches: int
    last_result: Result | None
    #: Seasons that are over, and whose present results have no analysis in Redis yet.
    pending_seasons: list[dict[str, str]] | None
    redis_error: str | None


async def read_ledger(settings: Settings) -> Endings:
    endings, topic = Endings(), Topics(settings).ledger
    if not await spans(settings, [topic]):
        raise SettingError(
            f"topic {topic} does not exist at {settings.broker}; has a worker run with this FORMLINE_PREFIX?"
        )
    async for batch in everything(settings, topic):
        endings.apply(map(ledger.read, batch))
    return endings


async def _topics(settings: Settings) -> AsyncIterator[TopicStatus]:
    topics = Topics(settings)
    names = [spec.name for spec in topics.specs()]
    readers = {topic: group for group, read in Groups(settings).reading(topics).items() for topic in read}
    held = await spans(settings, names)
    async with opened(AIOKafkaAdminClient(**options(settings)), settings) as admin:
        for name in names:
            own, lag = {partition: span for partition, span in held.items() if partition.topic == name}, None
            if name in readers and own:
                done = await admin.list_consumer_group_offsets(readers[name], partitions=list(own))
                lag = sum(
                    span.stop - max(span.start, done[p].offset if p in done else 0) for p, span in own.items()
                )
            yield TopicStatus(name, len(own), sum(map(len, own.values())), lag and max(lag, 0))


def _pending(endings: Endings, settings: Settings) -> list[Season]:
    stored = {Season(one.pool, one.competition, one.season): one.digest for one in new_store(settings).all()}
    return [
        season
        for label, season in enumerate(endings.history.season_labels.values)
        if endings.is_over(label) and stored.get(season) != digest(endings.results(label))
    ]


async def status(settings: Settings) -> Status:
    endings = await read_ledger(settings)
    topics = [topic async for topic in _topics(settings)]
    counted = list(filter(counts_in_table, endings.history.standing()))
    last = max(counted, key=lambda report: (report.time, report.number), default=None)
    try:
        pending, redis_error = [season._asdict() for season in _pending(endings, settings)], None
    except RedisError as error:
        pending, redis_error = None, unreachable(settings, error)
    records = next(topic.records for topic in topics if topic.topic == Topics(settings).ledger)
    return Status(topics, records, len(counted), last and endings.history.result(last), pending, redis_error)
