"""Running the engine once on a toy league, so that no real event waits for the compiler."""

from datetime import UTC, datetime, timedelta
from itertools import permutations

from ..models.betting.prices import pack
from ..models.betting.settings import BettingSettings
from ..models.events import Odds, Quote, Result
from ..models.ledger import Record
from .engine import Engine


def warm_up(betting: BettingSettings) -> None:
    engine, start = Engine(betting=betting), datetime(2000, 1, 1, tzinfo=UTC)
    results = [
        Result("league", "2000", start + timedelta(days=2 * day), home, away, day % 3, 1)
        for day, (home, away) in enumerate(permutations("ABCDEFG", 2))
    ]
    for record in (Record.of(results[1:]), Record.of(results[:1])):
        engine.apply([record])
    now = results[-1].kickoff + timedelta(days=1)
    quotes = [Quote("A", "B", now + timedelta(hours=1), book, now, Odds(2.9, 3.1, 2.7)) for book in "xyz"]
    for part in pack(quotes, now.timestamp()):
        engine.desk.take(part, now.timestamp())
    for hours in (0, 2, 3):
        if record := engine.desk.price((now + timedelta(hours=hours)).timestamp()).record:
            engine.apply([record])
