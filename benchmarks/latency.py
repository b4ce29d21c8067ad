"""Result to `ratings.updated` and quote to signal, beside one bare produce-and-consume hop."""

import itertools
import json
import multiprocessing
import time
from datetime import UTC, datetime

import numpy as np
from confluent_kafka import OFFSET_END, Producer, TopicPartition

from support.matches import quote

from . import world
from .world import World, stamp

PROBE_TEAMS = 100


def producer(broker):
    return Producer(
        {"bootstrap.servers": broker, "linger.ms": 0, "socket.nagle.disable": True, "log_level": 0}
    )


def result(home, away):
    match = {
        "competition": "Cup",
        "season": "1",
        "kickoff": datetime.now(UTC).isoformat(),
        "home": home,
        "away": away,
    }
    return json.dumps(match | {"home_goals": 1, "away_goals": 0})


def background(broker, prefix, names, quotes, seed):
    """10,000 quotes and 100 results a second, from a producer with librdkafka's defaults."""
    client, rng, began = (
        Producer({"bootstrap.servers": broker}),
        np.random.default_rng(seed),
        time.perf_counter(),
    )
    pairs = list(itertools.permutations(names, 2))
    for tick, pair in enumerate(rng.integers(len(pairs), size=len(quotes) // 10).tolist()):
        time.sleep(max(0, began + tick / 1000 - time.perf_counter()))
        at = stamp()
        for match, message in quotes[10 * tick : 10 * tick + 10]:
            client.produce(prefix + "odds.quotes", message.replace(b"AT", at), partition=match % 6)
        if tick % 10 == 0:
            client.produce(prefix + "matches.results", result(*pairs[pair]))
        client.poll(0)


class Probe:
    """Times one message in until the output that mentions `mark`."""

    def __init__(self, system, source, sink):
        self._producer, self._source, self.times = producer(system.broker), system.prefix + source, []
        self._consumer = world.consumer(system, **{"socket.nagle.disable": True})
        self._consumer.assign([TopicPartition(system.prefix + sink, 0, OFFSET_END)])
        self._consumer.poll(1)

    def time(self, message, mark):
        while self._consumer.consume(10_000, 0):
            pass
        began = time.perf_counter()
        self._producer.produce(self._source, message)
        while mark not in self._consumer.poll(30).value():
            pass
        self.times.append(1000 * (time.perf_counter() - began))


def probe(system, names, seconds, turns):
    hop = Probe(system, "hop", "hop")
    rating, signal = (
        Probe(system, "matches.results", "ratings.updated"),
        Probe(system, "odds.quotes", "bets.signals"),
    )
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        (home, away), price = next(turns)
        for each, message, mark in (
            (hop, result(home, away), home),
            (rating, result(home, away), f'"home":"{home}","away":"{away}"'),
            (signal, json.dumps(quote(*names[:2], (1.6, 3.3, price), "probe")), f'"probe","odds":{price}'),
        ):
            each.time(message, mark.encode())
            time.sleep(0.02)
    return {"bare hop": hop.times, "result to update": rating.times, "quote to signal": signal.times}


def report(title, times):
    hop = np.median(times["bare hop"])
    for name, own in times.items():
        low, median, high, worst = np.percentile(own, [25, 50, 75, 99])
        figures = f"median {median:.2f} ms ({median / hop:.1f} hops), quartiles {low:.2f} to {high:.2f}"
        print(f"{title:7} {name:17} {figures}, p99 {worst:.1f}, {len(own)} probes", flush=True)


def main():
    seconds = 5 if world.is_quick(__doc__) else 40
    football = World(20_000, teams=1000 + PROBE_TEAMS)
    names, busy = football.names[-PROBE_TEAMS:], football.names[:-PROBE_TEAMS]
    turns = zip(itertools.permutations(names[2:], 2), itertools.cycle((9.0, 10.0)))
    with world.servers() as new_system, new_system() as system:
        system.create("hop")
        system.worker().ready()
        world.load(system, football.results)
        arguments = system.broker, system.prefix, busy, list(football.quotes(10_000 * (seconds + 30))), 0
        load = multiprocessing.get_context("spawn").Process(target=background, args=arguments, daemon=True)
        load.start()
        time.sleep(20)  # for the broker's just-in-time compiler
        report("loaded", probe(system, names, seconds, turns))
        assert load.is_alive(), "the load ended before the probes did"
        load.kill()
        world.caught_up(system)
        report("idle", probe(system, names, seconds, turns))


if __name__ == "__main__":
    main()
