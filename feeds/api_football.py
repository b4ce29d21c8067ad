"""API-Football's v3 /fixtures responses."""

# ruff: noqa: SIM905 (a long list of words reads best as text)

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from msgspec import Struct

from ..models.events import Result
from . import cells, dates, seasons
from .matches import Match
from .options import Source
from .payloads import Goals, payload_results
from .report import FeedError, Place, quoted

_CODES = {
    "scheduled": "TBD NS",
    "live": "1H HT 2H ET BT P SUSP INT LIVE",
    "finished": "FT AET PEN",
    "postponed": "PST",
    "void": "CANC",
    "abandoned": "ABD",
    "awarded": "AWD WO",
}
_STATUSES = {code: status for status, codes in _CODES.items() for code in codes.split()}
#: Finals, in which nearly every match is at a neutral venue.
_FINALS = ("World Cup", "Euro Championship", "Copa America", "Africa Cup of Nations", "Asian Cup")
#: The provider gives only a season's first year, and one day's fixtures must get the same season as a
#: whole year's. These countries play by the calendar year.
_CALENDAR_COUNTRIES = frozenset(
    """Argentina Belarus Bolivia Brazil Canada Chile China Colombia Ecuador Estonia Faroe-Islands Finland
    Georgia Iceland Ireland Japan Kazakhstan Latvia Lithuania Norway Paraguay Peru South-Korea Sweden
    Uruguay USA Uzbekistan Venezuela""".split()
)


class _Status(Struct):
    short: str


class _Fixture(Struct):
    id: int
    date: str
    status: _Status


class _League(Struct):
    name: str
    season: int
    country: str | None = None


class _Team(Struct):
    name: str | None = None


class _Teams(Struct):
    home: _Team
    away: _Team


class _Score(Struct):
    fulltime: Goals


class _Match(Struct):
    fixture: _Fixture
    league: _League
    teams: _Teams
    goals: Goals
    score: _Score


def read(document: dict[str, Any], source: Source) -> Iterator[Result]:
    if errors := document.get("errors"):
        raise FeedError(f"API-Football answered with an error: {str(errors)[:300]}")
    if (endpoint := document.get("get", "fixtures")) not in ("fixtures", "fixtures/", "fixtures/headtohead"):
        raise FeedError(f"this is API-Football's {quoted(endpoint)}; only its fixtures name teams and scores")
    return payload_results(document["response"], _Match, _to_match, source)


def _to_match(place: Place, match: _Match) -> Match | None:
    home, away, league = match.teams.home.name, match.teams.away.name, match.league
    if not (home and away):
        return None
    code = match.fixture.status.short.strip().upper()
    if not (status := _STATUSES.get(code)):
        raise ValueError(f"status {quoted(code)} is not one of API-Football's")
    # `goals` counts extra time; `score.fulltime` is the score after 90 minutes.
    goals = match.score.fulltime if status == "finished" else Goals()
    if status == "awarded" or (code == "FT" and goals.home is None):
        goals = match.goals
    if status == "awarded" and goals.home is None:
        status = "void"
    kickoff = dates.kickoff(match.fixture.date, "", UTC)
    country = "" if league.country in (None, "World") else league.country
    return Match(
        place,
        cells.name(f"{country} {league.name}"),
        _season(league, kickoff),
        kickoff,
        cells.name(home),
        cells.name(away),
        goals.home,
        goals.away,
        status,
        not country and league.name in _FINALS,
        f"api-football:{match.fixture.id}",
    )


def _season(league: _League, kickoff: datetime) -> str:
    if league.country in (None, "World"):
        by_year = not league.name.startswith(("UEFA", "AFC", "CAF"))
    else:
        by_year = league.country in _CALENDAR_COUNTRIES
    in_spring = kickoff.year == league.season and kickoff.month < 6
    return seasons.label(league.season, league.season + (not by_year and not in_spring))
