"""The Odds API's v4 /odds and /scores responses."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import msgspec
from msgspec import Struct

from ..models.events import Event, Quote
from . import cells, dates
from .bookmakers import COMMISSION, bookmaker
from .matches import Match
from .options import Source
from .payloads import parsed, payload_results
from .prices import odds
from .report import Place, quoted


class _Outcome(Struct):
    name: str
    price: Any = None


class _Market(Struct):
    key: str
    outcomes: list[_Outcome]
    last_update: str | int | None = None


class _Bookmaker(Struct):
    key: str
    markets: list[_Market]
    last_update: str | int | None = None


class _Score(Struct):
    name: str
    score: int


class _Match(Struct):
    id: str
    commence_time: str | int
    home_team: str | None
    away_team: str | None
    sport_key: str = "soccer"
    sport_title: str | None = None
    bookmakers: list[Any] = []
    completed: bool = False
    scores: list[_Score] | None = None


def read(matches: list[Any], source: Source) -> Iterator[Event]:
    if any(isinstance(match, dict) and "completed" in match for match in matches):
        yield from payload_results(matches, _Match, _to_match, source)
        return
    for place, item in parsed(matches, _Match, source):
        try:
            match = _to_match(place, item)
        except ValueError as error:
            source.refuse(place, error)
            continue
        if match and source.options.odds:
            source.report.read += 1
            yield from _quotes(match, item.bookmakers, source)
        else:
            source.report.skipped += 1


def _to_match(place: Place, match: _Match) -> Match | None:
    if not match.sport_key.lower().startswith("soccer"):
        raise ValueError(f"sport {quoted(match.sport_key)} is not football")
    if match.home_team is None or match.away_team is None:
        return None
    home, away = cells.name(match.home_team), cells.name(match.away_team)
    goals = {cells.name(side.name): side.score for side in match.scores or () if match.completed}
    status = "finished" if match.completed else "live" if match.scores else "scheduled"
    return Match(
        place,
        cells.name(match.sport_title or match.sport_key),
        "",
        _moment(match.commence_time),
        home,
        away,
        goals.get(home),
        goals.get(away),
        status,
        match_id=f"the-odds-api:{match.id}",
    )


def _moment(given: str | int | None) -> datetime:
    return dates.kickoff(str(given or ""), "", UTC)


def _quotes(match: Match, bookmakers: list[Any], source: Source) -> Iterator[Quote]:
    for item in bookmakers:
        name = "a bookmaker"
        try:
            book = msgspec.convert(item, _Bookmaker)
            name = bookmaker(book.key)
            # h2h_lay holds an exchange's prices for betting against an outcome.
            if not (market := next((m for m in book.markets if m.key in ("h2h", "h2h_3_way")), None)):
                continue
            prices = {cells.name(outcome.name).casefold(): outcome.price for outcome in market.outcomes}
            sides = match.home, "Draw", match.away
            if absent := [side for side in sides if side.casefold() not in prices]:
                raise ValueError(f"no outcome is named {quoted(absent[0])}")
            yield Quote(
                match.home,
                match.away,
                match.kickoff,
                name,
                _moment(market.last_update or book.last_update),
                odds(*(prices[side.casefold()] for side in sides)),
                commission=COMMISSION.get(name, 0.0),
                competition=source.options.competition or match.competition,
                match_id=match.match_id,
                pool=source.options.pool,
            )
        except (ValueError, msgspec.ValidationError) as error:
            source.drop_price(match.place, f"{name}: {error}")
