"""What the broker benchmarks share: servers, a simulated football world, and ways to measure a process."""

import argparse
import statistics
import sys
import tempfile
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

import msgspec
import numpy as np
import psutil
from confluent_kafka import Consumer, TopicPartition

from formline.models.events import Result
from support.servers import Kafka, Redis, wait_until
from support.system import Process, System

LEAGUE = 20
FOOTBALL_DATA = Path(__file__).resolve().parents[2] / "shared/data/football-data"


def is_quick(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--quick", action="store_true", help="small inputs, to check that it runs")
    return parser.parse_args().quick


def football_data():
    if not FOOTBALL_DATA.is_dir():
        sys.exit("this benchmark needs the football-data.co.uk files in ../shared/data/football-data")
    return FOOTBALL_DATA


@contextmanager
def servers():
    """Gives a function that makes a fresh installation on Apache Kafka."""
    with (
        tempfile.TemporaryDirectory() as folder,
        Kafka(f"{folder}/kafka", quick_start=False) as kafka,
        Redis(f"{folder}/redis") as redis,
    ):
        yield lambda: System(kafka.address, redis.url, tempfile.mkdtemp(dir=folder))


def start_peer(system, name, *arguments, **settings):
    environment = system.environment | {key.upper(): str(value) for key, value in settings.items()}
    command = [sys.executable, Path(__file__).with_name("peers") / f"{name}.py", *arguments]
    system.processes.append(Process(command, environment, system.folder / f"{name}.log"))
    return system.processes[-1]


class World:
    """Simulated leagues of 20 teams that play one round a week, up to last week."""

    def __init__(self, matches, teams=1000, seed=0):
        self.rng = rng = np.random.default_rng(seed)
        self.names = [f"Club {team:05}" for team in range(teams)]
        self.strength = rng.normal(0, 0.2, teams)
        rounds, today = (
            -(-matches // (teams // 2)),
            datetime.now(UTC).replace(hour=15, minute=0, second=0, microsecond=0),
        )
        self.results = []
        for week in range(rounds):
            kickoff, (home, away) = today - timedelta(weeks=rounds - week), self.round()
            gap = self.strength[home] - self.strength[away]
            goals = rng.poisson(1.5 * np.exp(gap)).tolist(), rng.poisson(1.15 * np.exp(-gap)).tolist()
            self.results += [
                Result(f"L{h // LEAGUE}", str(kickoff.year), kickoff, self.names[h], self.names[a], *score)
                for h, a, *score in zip(home.tolist(), away.tolist(), *goals, strict=True)
            ]

    def round(self):
        return self.rng.permuted(np.arange(len(self.names)).reshape(-1, LEAGUE), axis=1).reshape(-1, 2).T

    def quotes(self, count, matches=500, books=20):
        """Yields (match number, message with AT for its time). Each match's price drifts; each book errs."""
        rng, (home, away) = self.rng, self.round()[:, :matches]
        kickoff = (datetime.now(UTC) + timedelta(days=2)).strftime("%Y-%m-%dT15:00:00Z")
        heads = [
            f'{{"home":"{self.names[h]}","away":"{self.names[a]}","kickoff":"{kickoff}"'
            for h, a in zip(home, away, strict=True)
        ]
        supremacy = 0.35 + 3.2 * (self.strength[home] - self.strength[away])
        for start in range(0, count, 10_000):
            size, supremacy = min(10_000, count - start), supremacy + rng.normal(0, 0.01, matches)
            match, book = rng.integers(matches, size=size), rng.integers(books, size=size)
            seen = supremacy[match] + rng.normal(0, 0.05, size)
            win, lose = (1 / (1 + np.exp(0.55 - side * seen)) for side in (1, -1))
            odds = np.maximum(1 / (1.04 * np.column_stack((win, 1 - win - lose, lose))), 1.02).tolist()
            for m, b, (h, d, a) in zip(match.tolist(), book.tolist(), odds, strict=True):
                yield (
                    m,
                    f'{heads[m]},"bookmaker":"book{b}","at":"AT","odds":{{"home":{h:.2f},"draw":{d:.2f},"away":{a:.2f}}}}}'.encode(),
                )


def stamp():
    return datetime.now(UTC).isoformat().encode()


def produce(system, topic, value, partition=-1):
    while True:
        try:
            return system.producer.produce(system.prefix + topic, value, partition=partition)
        except BufferError:
            system.producer.poll(0.01)


def load(system, results):
    """Sends results to a running worker, and waits until it has rated them."""
    for start in range(0, len(results), 2000):
        produce(system, "matches.results", msgspec.json.encode(results[start : start + 2000]))
    system.producer.flush()
    caught_up(system)


def consumer(system, group="unused", **options):
    return Consumer(
        {"bootstrap.servers": system.broker, "group.id": system.prefix + group}
        | {"enable.auto.commit": False, "log_level": 0}
        | options
    )


def partitions(client, system, topic):
    name = system.prefix + topic
    return [TopicPartition(name, number) for number in client.list_topics(name, 10).topics[name].partitions]


def written(client, system, topic):
    return sum(
        client.get_watermark_offsets(partition, 10)[1] for partition in partitions(client, system, topic)
    )


def caught_up(system, groups=None, timeout=1200):
    """Waits until each consumer group has committed the end of its topic."""
    ours = {
        "results": "matches.results",
        "quotes": "odds.quotes",
        "priced": "formline.prices",
        "published": "formline.ledger",
    }
    for group, topic in (groups or {f"formline.{name}": topic for name, topic in ours.items()}).items():
        client = consumer(system, group)

        def is_at_end(client=client, topic=topic):
            assert all(process.popen.poll() is None for process in system.processes), system.processes[-1].log
            done = client.committed(partitions(client, system, topic), 10)
            return sum(max(partition.offset, 0) for partition in done) >= written(client, system, topic)

        wait_until(is_at_end, f"group {group}", timeout, pause=0.1)
        client.close()


def cpu_seconds(*processes):
    return sum(sum(psutil.Process(process.popen.pid).cpu_times()[:2]) for process in processes)


def megabytes(process):
    return psutil.Process(process.popen.pid).memory_info().rss / 1e6


def spread(values, form=",.0f"):
    """The median, and the least and the most."""
    return f"{statistics.median(values):{form}} ({min(values):{form}} to {max(values):{form}})"


def peak_megabytes(process):
    status = Path(f"/proc/{process.popen.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
