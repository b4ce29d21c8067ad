"""Results through the worker, beside a plain Faust agent: years of history, and one result a message."""

import statistics
import time

import msgspec
from confluent_kafka import TopicPartition

from formline.feeds import read
from formline.state.history import History
from support.matches import differing_teams, plain_fold
from support.servers import wait_until

from . import world
from .world import caught_up, produce, spread, start_peer

WARM_UP = {
    "competition": "X",
    "season": "1",
    "kickoff": "1900-01-01T12:00:00Z",
    "home": "P",
    "away": "Q",
    "home_goals": 0,
    "away_goals": 0,
}


def ours(system):
    system.worker().ready()


def plain_faust(system):
    for topic in ("matches.results", "ratings.updated"):
        system.create(topic)
    start_peer(system, "faust_results", "-L", "uvloop", "worker")


def finished(source):
    return [
        result for result in History.of(read(source, odds=False)).results() if result.status == "finished"
    ]


def one_a_message(system, results):
    for result in results:
        produce(system, "matches.results", msgspec.json.encode(result))
    system.producer.flush()


def last_update(system):
    """Once `ratings.updated` falls silent: its last message's time, and each team's last ratings."""
    client, counts = world.consumer(system), [-1]
    wait_until(
        lambda: counts.append(world.written(client, system, "ratings.updated")) or counts[-1] == counts[-2],
        "silence",
        600,
        3,
    )
    client.assign([TopicPartition(system.prefix + "ratings.updated", 0, 0)])
    last, seen = {}, 0
    while seen < counts[-1]:
        for message in client.consume(10_000, 0.2):
            last[message.key()], seen, at = message.value(), seen + 1, message.timestamp()[1] / 1000
    client.close()
    updates = (msgspec.json.decode(value) for value in last.values())
    return at, {update["team"]: update["ratings"] for update in updates if update["team"] not in "PQ"}


def seconds(new_system, start, feed, expected):
    with new_system() as system:
        start(system)
        system.send("matches.results", WARM_UP)
        system.topic("ratings.updated").wait(bool)
        began = time.time()
        feed(system)
        caught_up(system, None if start is ours else {"peer": "matches.results"})
        ended, ratings = last_update(system)
        assert not differing_teams(ratings, expected, 1e-6)
        return ended - began


def compare(new_system, title, results, contenders, runs):
    print(f"{title}: {len(results):,} matches")
    expected, times = plain_fold(results), {name: [] for name in contenders}
    for _ in range(runs):
        for name, (start, feed) in contenders.items():
            times[name].append(seconds(new_system, start, feed, expected))
    for name, own in times.items():
        ratio = statistics.median(times["plain Faust agent"]) / statistics.median(own)
        speed = len(results) / statistics.median(own)
        print(f"  {name:36} {spread(own, '.2f')} s, {speed:,.0f} a second, {ratio:.1f}x", flush=True)


def main():
    quick = world.is_quick(__doc__)
    source, runs = world.football_data() / ("D1" if quick else ""), 1 if quick else 3
    results = finished(source)
    live = results[-20_000:]
    with world.servers() as new_system:
        history = {
            "formline publish --no-odds": (ours, lambda system: system.run("publish", "--no-odds", source)),
            "formline publish, odds as well": (ours, lambda system: system.run("publish", source)),
            # The peer reads the files with our reader, and pays no start-up for it.
            "plain Faust agent": (plain_faust, lambda system: one_a_message(system, finished(source))),
        }
        compare(new_system, "Loading history", results, history, runs)
        starts = {"formline": ours, "plain Faust agent": plain_faust}
        contenders = {
            name: (start, lambda system: one_a_message(system, live)) for name, start in starts.items()
        }
        compare(new_system, "One result a message", live, contenders, runs)


if __name__ == "__main__":
    main()
