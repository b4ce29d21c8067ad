"""Quotes per CPU-second: one quote a message, 500 open matches, 20 bookmakers, moving prices."""

import statistics
import time
from functools import partial

import msgspec

from . import world
from .world import World, caught_up, cpu_seconds, produce, spread, stamp, start_peer

PARTITIONS = 6
PEER = {"peer": "odds.quotes"}


def send(system, quotes, rate=None):
    """As fast as possible, or at `rate` a second in bursts a millisecond apart."""
    began = time.perf_counter()
    for number, (match, message) in enumerate(quotes):
        if rate and number % (rate // 1000) == 0:
            time.sleep(max(0, began + number / rate - time.perf_counter()))
        produce(system, "odds.quotes", message.replace(b"AT", stamp()), match % PARTITIONS)
    system.producer.flush()


def ours(system, results, workers=1):
    crew = [system.worker() for _ in range(workers)]
    for worker in crew:
        worker.ready()
    world.load(system, results)
    return crew, None


def peer(name, *arguments, system, results):
    history = system.folder / "history.jsonl"
    history.write_bytes(msgspec.json.Encoder().encode_lines(results))
    system.create("odds.quotes", PARTITIONS)
    system.create("bets.signals")
    return [start_peer(system, name, *arguments, history=history)], PEER


def open_signals(system):
    newest = {
        s["signal_id"]: s for s in sorted(system.topic("bets.signals").poll(), key=lambda s: s["version"])
    }
    return {(s["signal_id"], s["outcome"]) for s in newest.values() if s["status"] == "open"}


def measure(new_system, start, results, rounds, rate=None):
    """Quotes per CPU-second in each round after the first, and the signals open after each round."""
    with new_system() as system:
        processes, groups = start(system=system, results=results)
        speeds, signals = [], []
        for quotes in rounds:
            before = cpu_seconds(*processes)
            send(system, quotes, rate)
            caught_up(system, groups)
            speeds.append(len(quotes) / (cpu_seconds(*processes) - before))
            signals.append(open_signals(system))
    return speeds[1:], signals


def main():
    size = 10_000 if world.is_quick(__doc__) else 100_000
    football = World(20_000)
    quotes = list(football.quotes(20_000 + 3 * size))
    rounds = [quotes[:20_000], *(quotes[start : start + size] for start in range(20_000, len(quotes), size))]
    contenders = {
        "formline": (ours, None),
        "formline, at a steady 10,000 a second": (ours, 10_000),
        "formline, 2 workers": (partial(ours, workers=2), None),
        "formline, 3 workers": (partial(ours, workers=3), None),
        "Quix Streams": (partial(peer, "quix_quotes"), None),
        "Quix Streams, at a steady 10,000 a second": (partial(peer, "quix_quotes"), 10_000),
        "Quix Streams, decoding only": (partial(peer, "quix_quotes", "decode"), None),
        "plain Faust agent": (partial(peer, "faust_quotes", "-L", "uvloop", "worker"), None),
    }
    with world.servers() as new_system:
        own_speeds, reference = {}, None
        for name, (start, rate) in contenders.items():
            speeds, signals = measure(new_system, start, football.results, rounds, rate)
            reference, speed = reference or signals, statistics.median(speeds)
            if "decoding" not in name:
                assert all(signals), f"{name} has no open signal"
                differing = [len(one ^ other) for one, other in zip(signals, reference, strict=True)]
                assert not any(differing), f"{name} differs in {differing} of {len(signals[-1])} open signals"
            ratio = own_speeds.setdefault(rate, speed) / speed
            print(f"{name:42} {spread(speeds)} quotes per CPU-second; formline is {ratio:.1f}x", flush=True)


if __name__ == "__main__":
    main()
