"""The worker with 250,000 matches and ten times that, and over ten million quotes. All simulated."""

import json
import threading
import time
from datetime import UTC, datetime, timedelta
from itertools import product

import msgspec
from msgspec.structs import replace

from formline.models.betting.settings import BettingSettings
from formline.models.events import Odds, Quote
from formline.models.ledger import Record
from formline.state.betting.closing import close_all
from formline.state.teams import Teams
from formline.streams.topics import FOR_EVER
from support.matches import as_json, quote

from . import world
from .latency import Probe
from .quotes import send
from .world import World, caught_up, megabytes, produce, spread

BOOKMAKERS = 8


def write_ledger(system, results, priced):
    """As live running leaves it: ten results to a record. `priced` adds eight bookmakers' views of each."""
    first = results[0]
    at, odds = first.kickoff - timedelta(hours=1), Odds(2.2, 3.3, 3.4)
    quotes = [Quote(first.home, first.away, first.kickoff, f"book{n}", at, odds) for n in range(BOOKMAKERS)]
    (market,) = close_all(quotes, Teams(), BettingSettings())
    system.create("formline.ledger", **FOR_EVER)
    for start in range(0, len(results), 10):
        own = results[start : start + 10]
        markets = [replace(market, home=one.home, away=one.away, kickoff=one.kickoff) for one in own * priced]
        produce(system, "formline.ledger", msgspec.json.encode(replace(Record.of(own), markets=markets)))
    system.producer.flush()


def start_up(system, runs):
    times, peaks = [], []
    for _ in range(runs + 1):  # the first also publishes every team
        if system.processes:
            system.processes[0].popen.terminate()
            system.processes.pop().popen.wait()
        began, worker = time.monotonic(), system.worker()
        worker.wait_for(
            lambda worker=worker: worker.get("/readyz")[0] == 200 and worker.leads(), "the lead", 600
        )
        times.append(time.monotonic() - began)
        caught_up(system)
        peaks.append(world.peak_megabytes(worker))
    print(
        f"  ready and leading in {spread(times[1:], '.1f')} s; peak memory {spread(peaks[1:])} MB", flush=True
    )
    return worker


def late_results(system, football):
    now, names = datetime.now(UTC), football.names
    last_hour = [
        replace(
            football.results[0], home=names[n], away=names[n + 100], kickoff=now - timedelta(seconds=30 * n)
        )
        for n in range(100)
    ]
    world.load(system, last_hour)
    probe = Probe(system, "matches.results", "ratings.updated")
    for n in range(50):
        late = replace(last_hour[n], away=names[n + 200], kickoff=now - timedelta(hours=1))
        probe.time(msgspec.json.encode(late), f'"away":"{late.away}"'.encode())
        time.sleep(0.05)
    print(f"  a result an hour late: {spread(probe.times, '.1f')} ms to its update", flush=True)


def old_correction(system, worker, football):
    target = datetime.now(UTC) - timedelta(days=3650)
    old = next(result for result in football.results if result.kickoff >= target)
    rating, signal = (
        Probe(system, "matches.results", "ratings.updated"),
        Probe(system, "odds.quotes", "bets.signals"),
    )
    correction = json.dumps(as_json(replace(old, home_goals=9))), b'"home_goals":9'
    correcting, health = threading.Thread(target=rating.time, args=correction), []
    # Evenly matched teams, so that the probe's long price is a signal and not a mistake.
    even = [football.names[team] for team in abs(football.strength).argsort()[:2]]
    correcting.start()
    while correcting.is_alive():
        began, price = time.perf_counter(), 9.0 + len(health) % 2
        assert worker.get("/healthz")[0] == 200
        health.append(1000 * (time.perf_counter() - began))
        prices = quote(*even, (1.6, 3.3, price), "probe")
        signal.time(json.dumps(prices), f'"probe","odds":{price}'.encode())
    later = sum(result.kickoff >= old.kickoff for result in football.results)
    print(
        f"  a correction {later:,} matches back: {rating.times[0]:.0f} ms; meanwhile the slowest of "
        f"{len(health)} health checks took {max(health):.0f} ms, "
        f"and of as many quotes {max(signal.times):.0f} ms",
        flush=True,
    )


def many_quotes(system, count):
    football, worker = World(20_000), system.worker().ready()
    world.load(system, football.results)
    quotes, sizes = football.quotes(count), []
    for _ in range(10):
        send(system, (next(quotes) for _ in range(count // 10)))
        caught_up(system)
        sizes.append(megabytes(worker))
    print(f"MB after each tenth of {count:,} quotes: {', '.join(f'{size:.0f}' for size in sizes)}")


def main():
    quick = world.is_quick(__doc__)
    with world.servers() as new_system:
        for matches, priced in product((25_000,) if quick else (250_000, 2_500_000), (False, True)):
            print(f"{matches:,} matches" + ", each with its market" * priced)
            # Thirty years of weekly rounds, so a larger ledger has more teams.
            football = World(matches, teams=320 * max(matches // 250_000, 1))
            with new_system() as system:
                write_ledger(system, football.results, priced)
                worker = start_up(system, 3 if matches == 250_000 else 1)
                late_results(system, football)
                old_correction(system, worker, football)
        with new_system() as system:
            many_quotes(system, 200_000 if quick else 10_000_000)


if __name__ == "__main__":
    main()
