"""Times every HTTP endpoint of a real worker that holds 250,000 simulated matches.

Run `python -m benchmarks.http [--quick]`. It starts Apache Kafka and Redis. Each match has a settled bet,
and every third has two. A time runs from sending the request until the whole answer has been read.
"""

import argparse
import asyncio
import json
import sys
import time
from datetime import UTC, datetime, timedelta
from http.client import HTTPConnection
from itertools import permutations
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

import msgspec
import numpy as np

from formline.cli.output import print_table
from formline.models.events import Odds, Quote, Result
from formline.models.ledger import FORMAT, Bet, Market, Record
from formline.models.season.analysis import analyse
from formline.settings import Settings
from formline.state.store import SeasonStore
from formline.streams import ledger
from formline.streams.kafka import Sender
from formline.streams.topics import Topics, ensure
from formline.streams.web.routes import ROUTES
from support.servers import Kafka, Redis
from support.system import System

LIMIT_MS = 100
TEAMS, RELEGATED, FIRST_YEAR = 20, 3, 2005
SYLLABLES = [
    "al",
    "bar",
    "cas",
    "dor",
    "el",
    "fen",
    "gra",
    "hol",
    "is",
    "kor",
    "lin",
    "mar",
    "nor",
    "os",
    "ster",
]
ENDINGS = ["", " United", " City", " Town", " Rovers", " FC"]
CHANCES = (0.45, 0.27, 0.28)


def new_names(random):
    seen = set()
    while True:
        name = "".join(random.choice(SYLLABLES, 3)).title() + random.choice(ENDINGS)
        if name not in seen:
            seen.add(name)
            yield name


def simulate(leagues, years):
    """Each league's seasons. Three clubs leave every year for good, as they do from a top division."""
    random = np.random.default_rng(0)
    names, fixtures = new_names(random), np.array(list(permutations(range(TEAMS), 2)))
    for league in range(leagues):
        clubs, strength = [next(names) for _ in range(TEAMS)], random.normal(0, 0.25, TEAMS)
        for year in range(FIRST_YEAR, FIRST_YEAR + years):
            start, pairs = datetime(year, 2, 1, tzinfo=UTC), random.permutation(fixtures)
            gap = strength[pairs[:, 0]] - strength[pairs[:, 1]]
            goals = random.poisson(np.exp([0.4 + gap, 0.1 - gap])).T.tolist()
            yield [
                Result(
                    f"L{league}", str(year), start + timedelta(hours=18 * i), clubs[home], clubs[away], *score
                )
                for i, ((home, away), score) in enumerate(zip(pairs, goals, strict=True))
            ]
            for place in np.argsort(strength)[:RELEGATED]:
                clubs[place], strength[place] = next(names), random.normal(0, 0.25)


def record_of(number, season):
    bets, markets = [], []
    for index, result in enumerate(season):
        fixture, kickoff = (
            {"home": result.home, "away": result.away, "kickoff": result.kickoff},
            result.kickoff,
        )
        terms = {
            "outcome": "home",
            "bookmaker": "simulated",
            "odds": 2.25,
            "probability": 0.46,
            "stake": 0.01,
        }
        for strategy in ("paper", "market")[: 1 + (index % 3 == 0)]:
            name, chosen = f"{strategy}-{number}-{index}", kickoff.timestamp() - 3600
            bets.append(Bet(signal_id=name, strategy=strategy, priced_at=chosen, **fixture, **terms))
        markets.append(Market(**fixture, probabilities=CHANCES, evidence=1.0, priced_at=kickoff.timestamp()))
    return Record(format=FORMAT, results=season, bets=bets, markets=markets)


async def write_ledger(settings, seasons):
    await ensure(settings, Topics(settings).specs())
    async with Sender.open(settings) as sender:
        for number, season in enumerate(seasons):
            await ledger.append(sender, Topics(settings), record_of(number, season))


def send_live_input(system, latest):
    """Prices for 30 coming matches in each league, 20 unknown teams, and 200 messages to reject."""
    now = datetime.now(UTC)
    pairs = [(result.home, result.away) for season in latest for result in season[:30]]
    pairs += [(result.home[:-1] + "x", result.away) for result in {r.home: r for r in latest[0]}.values()]
    books = {"simulated-a": Odds(2.2, 3.5, 3.3), "simulated-b": Odds(2.45, 3.3, 3.0)}
    for home, away in pairs:
        quotes = [Quote(home, away, now + timedelta(days=1), book, now, odds) for book, odds in books.items()]
        system.producer.produce(system.prefix + "odds.quotes", msgspec.json.encode(quotes))
    system.send("matches.results", *[b'{"home": "' + b"x" * 2000] * 200)


def requests(season, years):
    home, away, league = season[0].home, season[0].away, {"competition": "L0"}
    one, early = league | {"season": str(FIRST_YEAR)}, f"{FIRST_YEAR}-06-01"
    return [
        ("/api/competitions", {}),
        ("/api/ratings", {}),
        ("/api/ratings", {"limit": 500, "sort": "team"}),
        ("/api/ratings", league),
        ("/api/ratings", {"as_of": early}),
        ("/api/ratings", {"as_of": f"{FIRST_YEAR + years // 2}-06-01", "limit": 500}),
        ("/api/ratings", {"search": "united"}),
        ("/api/results", {"limit": 500}),
        ("/api/history", {"team": home, "limit": 500}),
        ("/api/history", {"team": "Unknown Athletic"}),
        ("/api/series", {"team": home}),
        ("/api/forecast", {"home": home, "away": away}),
        ("/api/signals", {"limit": 500}),
        ("/api/settled", {"limit": 500}),
        ("/api/settled", {"strategy": "market", "offset": 1000}),
        ("/api/strategies", {}),
        ("/api/why", {"home": home, "away": away}),
        ("/api/unmatched", {}),
        ("/api/seasons", {}),
        ("/api/season", one | {"kappa": 2.5}),
        ("/api/xi", one),
        ("/api/xi", league),
        ("/api/rejections", {"limit": 200}),
        *(
            (path, {})
            for path in ("/api/rates", "/api/health", "/api/events", "/openapi.json", "/asyncapi.json")
        ),
        *((path, {}) for path in ("/schemas/bets.signals.json", "/metrics", "/healthz", "/readyz", "/")),
    ]


def timed(port, path, query):
    """Milliseconds and bytes. The event stream has answered when it says that it is ready."""
    connection = HTTPConnection("127.0.0.1", port)
    start = time.perf_counter()
    connection.request("GET", f"{path}?{urlencode(query)}")
    response = connection.getresponse()
    body = response.readline() if path == "/api/events" else response.read()
    elapsed = time.perf_counter() - start
    connection.close()
    assert response.status == (404 if "Unknown" in query.get("team", "") else 200), (path, body)
    return 1000 * elapsed, len(body)


def measure(system, leagues, years, repeats):
    seasons = list(simulate(leagues, years))
    asyncio.run(write_ledger(Settings(broker=system.broker, prefix=system.prefix), seasons))
    store = SeasonStore(system.redis_url, system.prefix)
    for season in seasons[:years]:
        store.put(analyse(season))
    worker = system.worker().ready()

    def get(path):
        return json.loads(worker.get(path)[1])

    send_live_input(system, seasons[years - 1 :: years])
    worker.wait_for(
        lambda: get("/api/rejections")["total"] == 200 and get("/api/signals")["total"], "signals"
    )
    time.sleep(3)
    asked, rows = requests(seasons[years - 1], years), []
    assert {route.path for route in ROUTES if "{" not in route.path} <= {path for path, _ in asked}
    for path, query in asked:
        (first, size), *later = (timed(int(worker.port), path, query) for _ in range(1 + repeats))
        times = [milliseconds for milliseconds, _ in later]
        rows.append((f"{path} {urlencode(query)}", size / 1000, first, median(times), max(times)))
    held, bets, signals = get("/api/health"), get("/api/settled")["total"], get("/api/signals")["total"]
    print(f"{held['matches']:,} matches of {held['teams']:,} teams; {bets:,} bets settled, {signals:,} open")
    return rows


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="4,560 matches and three repeats")
    size = (4, 3, 3) if parser.parse_args().quick else (33, 20, 20)
    with (
        TemporaryDirectory() as folder,
        Kafka(Path(folder, "kafka")) as kafka,
        Redis(Path(folder, "redis")) as redis,
        System(kafka.address, redis.url, folder) as system,
    ):
        rows = measure(system, *size)
    cells = [(name, *(f"{value:.1f}" for value in values)) for name, *values in rows]
    print_table("HTTP endpoints", ["request", "kB", "first, ms", "then median", "slowest"], cells)
    if slow := [name for name, _, _, usual, _ in rows if usual > LIMIT_MS]:
        sys.exit(f"over {LIMIT_MS} ms: {', '.join(slow)}")


if __name__ == "__main__":
    main()
