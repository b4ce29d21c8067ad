"""football-data.org's v4 match lists (docs.football-data.org/general/v4)."""

from collections.abc import Iterator
from datetime import UTC, date
from typing import Any

from msgspec import Struct

from ..models.events import Result
from . import cells, dates, seasons
from .matches import Match
from .options import Source
from .payloads import Goals, payload_results
from .report import Place, quoted

_STATUSES = {
    "SCHEDULED": "scheduled",
    "TIMED": "scheduled",
    "LIVE": "live",
    "IN_PLAY": "live",
    "PAUSED": "live",
    "EXTRA_TIME": "live",
    "PENALTY_SHOOTOUT": "live",
    "FINISHED": "finished",
    "SUSPENDED": "live",
    "POSTPONED": "postponed",
    "CANCELLED": "void",
    "AWARDED": "awarded",
}
#: The World Cup, the Euros and the Copa América, in which nearly every match is at a neutral venue.
_FINALS = ("WC", "EC", "CA")


class _Named(Struct):
    name: str | None = None
    code: str | None = None


class _Season(Struct, rename="camel"):
    start_date: date
    end_date: date


class _Score(Struct, rename="camel"):
    full_time: Goals
    duration: str | None = None
    regular_time: Goals | None = None
    extra_time: Goals | None = None
    penalties: Goals | None = None


class _Match(Struct, rename="camel"):
    id: int
    utc_date: str
    status: str
    home_team: _Named
    away_team: _Named
    score: _Score
    competition: _Named | None = None
    season: _Season | None = None


def read(matches: Any, source: Source) -> Iterator[Result]:
    return payload_results(matches, _Match, _to_match, source)


def _to_match(place: Place, match: _Match) -> Match | None:
    if not (match.home_team.name and match.away_team.name):
        return None
    if not (status := _STATUSES.get(match.status.strip().upper())):
        raise ValueError(f"status {quoted(match.status)} is not one of football-data.org's")
    named, season = match.competition or _Named(), match.season
    goals = _normal_time(match.score) if status in ("finished", "awarded") else Goals()
    return Match(
        place,
        cells.name(named.code or named.name or ""),
        seasons.label(season.start_date.year, season.end_date.year) if season else "",
        dates.kickoff(match.utc_date, "", UTC),
        cells.name(match.home_team.name),
        cells.name(match.away_team.name),
        goals.home,
        goals.away,
        status,
        named.code in _FINALS,
        f"football-data.org:{match.id}",
    )


def _normal_time(score: _Score) -> Goals:
    """`fullTime` counts extra time and the shoot-out, and `regularTime` is sometimes left empty."""
    total, extra, shootout = score.full_time, score.extra_time or Goals(), score.penalties or Goals()
    if score.regular_time and score.regular_time.home is not None:
        return score.regular_time
    if score.duration in (None, "REGULAR") or total.home is None or total.away is None:
        return total
    if (shootout if score.duration == "PENALTY_SHOOTOUT" else extra).home is None:
        raise ValueError("the match went past 90 minutes, and the score at that point is not given")
    return Goals(
        total.home - (extra.home or 0) - (shootout.home or 0),
        total.away - (extra.away or 0) - (shootout.away or 0),
    )
