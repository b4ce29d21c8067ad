"""The last step of every reader of results: give each match its competition and season, and check it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

from msgspec import Struct

from ..models.events import FUTURE_TOLERANCE, Result
from ..models.names import tidy
from . import seasons
from .options import Source
from .report import Place


class Match(Struct, gc=False):
    """A match as its source gives it. An empty competition or season is still to be worked out."""

    place: Place
    competition: str
    season: str
    kickoff: datetime
    home: str
    away: str
    home_goals: Any
    away_goals: Any
    status: Any
    neutral: bool = False
    match_id: str | None = None
    pool: str = ""
    #: The table row that it came from, which may hold prices.
    row: Sequence[str] = ()


def results(
    matches: Sequence[Match], source: Source, calendar: bool | None = None
) -> Iterator[tuple[Match, Result]]:
    """`calendar` says whether seasons are calendar years, where the format settles that."""
    options = source.options
    if not options.season:
        _fill_seasons(matches, source, calendar)
    unnamed = options.competition or _name_league([m for m in matches if not m.competition], source)
    now = options.now or datetime.now(UTC)
    latest = now + FUTURE_TOLERANCE
    for m in matches:
        try:
            result = Result(
                options.competition or m.competition or unnamed,
                options.season or m.season,
                m.kickoff,
                m.home,
                m.away,
                m.home_goals,
                m.away_goals,
                m.status,
                m.neutral,
                m.match_id,
                0,
                m.pool or options.pool,
            )
            if m.kickoff > latest:
                result.check_played_by(now)
        except ValueError as error:
            source.refuse(m.place, error)
        else:
            source.report.read += 1
            yield m, result


def _fill_seasons(matches: Sequence[Match], source: Source, calendar: bool | None) -> None:
    competitions = defaultdict(list)
    for match in matches:
        if not match.season:
            competitions[match.competition].append(match)
    assumed = set()
    for group in competitions.values():
        days = [match.kickoff.date() for match in group]
        by_year = calendar
        if by_year is None:
            by_year = seasons.by_calendar_year((d, m.home, m.away) for d, m in zip(days, group, strict=True))
        season_on = {day: str(day.year) for day in days} if by_year else seasons.autumn_to_spring(days)
        for match, day in zip(group, days, strict=True):
            match.season = season_on[day]
        if by_year is None:
            assumed.update(season_on.values())
    if assumed:
        source.note(
            f"too few months to tell the season; took {', '.join(sorted(assumed))} (--season sets it)"
        )


def _name_league(matches: Sequence[Match], source: Source) -> str:
    teams: dict[int, set[str]] = defaultdict(set)
    for match in matches:
        year = match.season[:4]
        teams[int(year) if year.isdecimal() else match.kickoff.year].update((match.home, match.away))
    folded = {year: {tidy(team).casefold() for team in names} for year, names in teams.items()}
    return source.leagues.name(source.path, folded) if matches else ""
