"""The names of topics and consumer groups, and the settings that topics must have."""

import asyncio
from collections.abc import Iterable
from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import Any

from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from aiokafka.errors import NoError, TopicAlreadyExistsError, for_code

from ..models.events import Alias, Event, Quote, Result, SeasonEnded
from ..settings import SettingError, Settings
from .kafka import opened, options
from .logs import silenced

FOR_EVER = {"cleanup.policy": "delete", "retention.ms": "-1", "retention.bytes": "-1"}
#: Small segments, so that the broker can compact them and a takeover has little to read.
COMPACTED = {"cleanup.policy": "compact", "segment.bytes": str(4 << 20)}
PRICES_RETENTION = 24 * 3600


@dataclass(frozen=True)
class Spec:
    name: str
    config: dict[str, str]
    partitions: int = 1
    #: The worker relies on the topic's order, so it must have one partition.
    ordered: bool = False


class Topics:
    def __init__(self, settings: Settings) -> None:
        self._settings, prefix = settings, settings.prefix
        self.results = prefix + "matches.results"
        self.quotes = prefix + "odds.quotes"
        self.ended = prefix + "seasons.ended"
        self.aliases = prefix + "teams.aliases"
        self.ratings = prefix + "ratings.updated"
        self.signals = prefix + "bets.signals"
        self.settled = prefix + "bets.settled"
        self.analysed = prefix + "seasons.analysed"
        self.rejected = prefix + "events.rejected"
        self.ledger = prefix + "formline.ledger"
        self.prices = prefix + "formline.prices"
        self.of_event: dict[type[Event], str] = {
            Alias: self.aliases,
            Result: self.results,
            SeasonEnded: self.ended,
            Quote: self.quotes,
        }
        self.outputs = [self.ratings, self.signals, self.settled, self.analysed, self.rejected]

    def changelog(self, table: str) -> str:
        return f"{Groups(self._settings).workers}-{table}-changelog"

    def specs(self, tables: Iterable[str] = ()) -> list[Spec]:
        return [
            Spec(self.quotes, {}, self._settings.odds_partitions),
            *(
                Spec(name, {})
                for name in (self.results, self.ended, self.aliases, self.signals, self.rejected)
            ),
            # Not compacted: the last message for a key need not be the one with the highest version.
            *(Spec(name, FOR_EVER) for name in (self.ratings, self.settled, self.analysed)),
            Spec(self.ledger, FOR_EVER, ordered=True),
            Spec(self.prices, {"retention.ms": str(PRICES_RETENTION * 1000)}, ordered=True),
            *(Spec(self.changelog(table), COMPACTED, ordered=True) for table in tables),
        ]


class Groups:
    def __init__(self, settings: Settings) -> None:
        #: Faust's own group. The member that holds the tables is the leader.
        self.workers = settings.prefix + "formline"
        self.results = self.workers + ".results"
        self.quotes = self.workers + ".quotes"
        self.seasons = self.workers + ".seasons"
        #: Bookmarks: the ledger as far as published; prices as far as priced, and from their last snapshot.
        self.published = self.workers + ".published"
        self.priced = self.workers + ".priced"
        self.snapshot = self.workers + ".snapshot"

    def reading(self, topics: Topics) -> dict[str, list[str]]:
        """The topics in which each group's committed offsets show how far the processor has come."""
        return {
            self.results: [topics.aliases, topics.results, topics.ended],
            self.quotes: [topics.quotes],
            self.priced: [topics.prices],
            self.published: [topics.ledger],
        }


async def ensure(settings: Settings, specs: list[Spec]) -> None:
    """Creates the topics that are missing, and refuses ones that could give wrong ratings."""
    ledger = Topics(settings).ledger
    async with AsyncExitStack() as clients:
        # This is a worker's first contact with Kafka. If it fails, our one line says all there is to say.
        with silenced("aiokafka"):
            admin = await clients.enter_async_context(
                opened(AIOKafkaAdminClient(**options(settings)), settings)
            )
        existing = set(await admin.list_topics())
        if missing := [spec for spec in specs if spec.name not in existing]:
            await _create(admin, missing, settings.replication)
        partitions = await _partition_counts(admin, [spec.name for spec in specs])
        for spec in specs:
            if spec.ordered and partitions[spec.name] != 1:
                raise SettingError(
                    f"topic {spec.name} has {partitions[spec.name]} partitions and must have 1; stop the "
                    "workers and delete it, and formline will create it"
                    + (" (save its results first with `formline export`)" if spec.name == ledger else "")
                )
        if ledger in partitions and ledger in existing:
            await _verify_retention(admin, ledger)


async def _create(admin: AIOKafkaAdminClient, specs: list[Spec], replication: int) -> None:
    topics = [NewTopic(spec.name, spec.partitions, 1, topic_configs=spec.config) for spec in specs]
    for topic in topics:
        topic.replication_factor = replication  # the constructor refuses -1, the cluster's default
    response: Any = await admin.create_topics(topics)
    for name, code, *reason in response.topic_errors:
        if (error := for_code(code)) not in (NoError, TopicAlreadyExistsError):
            cause = reason[0] if reason and reason[0] else error.__name__
            raise SettingError(f"cannot create topic {name}: {cause} (see FORMLINE_REPLICATION)")


async def _partition_counts(admin: AIOKafkaAdminClient, names: list[str]) -> dict[str, int]:
    unseen = names
    for _ in range(100):  # a new topic takes a moment to reach every broker
        counts = {topic["topic"]: len(topic["partitions"]) for topic in await admin.describe_topics()}
        if not (unseen := [name for name in names if not counts.get(name)]):
            return {name: counts[name] for name in names}
        await asyncio.sleep(0.1)
    raise SettingError(f"topic {unseen[0]} was created but cannot be seen; check this user's permissions")


async def _verify_retention(admin: AIOKafkaAdminClient, ledger: str) -> None:
    responses: Any = await admin.describe_configs([ConfigResource(ConfigResourceType.TOPIC, ledger)])
    code, _, _, _, entries = responses[0].resources[0]
    if code:
        raise SettingError(f"cannot read the settings of topic {ledger}: {for_code(code).__name__}")
    actual = {entry[0]: entry[1] for entry in entries}
    if wrong := [name for name, value in FOR_EVER.items() if actual.get(name) != value]:
        found = ", ".join(f"{name}={actual.get(name)}" for name in wrong)
        raise SettingError(
            f"topic {ledger} could lose results ({found}); "
            f"mend it with: kafka-configs.sh --bootstrap-server HOST:PORT --alter --topic {ledger} "
            f"--add-config {','.join(f'{name}={FOR_EVER[name]}' for name in wrong)}"
        )
