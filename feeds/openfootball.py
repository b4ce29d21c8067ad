"""openfootball's JSON: football.json, worldcup.json and the older layout with rounds."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from ..models.events import Result
from ..models.names import tidy
from . import cells, dates, seasons
from .matches import Match
from .options import Source
from .payloads import payload_results
from .report import Place

#: Times are local and the files name no zone, so it comes from the competition's name.
_ZONES = (
    (r"Engl|Scot|Wales|Welsh|Irish|Ireland|Portug|Primeira|^Premier League|^Championship", "Europe/London"),
    (r"Brasil|Brazil", "America/Sao_Paulo"),
    (r"Greek|Greece", "Europe/Athens"),
    (r"Turk|Süper", "Europe/Istanbul"),
    (r"Japan", "Asia/Tokyo"),
    (
        r"UEFA|Euro\b|Bundesliga|Deutsch|DFB|Österr|Austria|Spain|Spanish|División de España|Ital|Fr[ae]nc"
        r"|Ligue [12]|Eredivisie|Belgi|Swiss",
        "Europe/Berlin",
    ),
)
#: Finals, in which nearly every match is at a neutral venue.
_FINALS = re.compile(r"(FIFA |UEFA )?(Club )?(World Cup|Euro|Copa América)")
#: "W73" is the winner of match 73, "2A" the runner-up of group A.
_UNDECIDED = re.compile(r"[WL]\d+|\d[A-L](/[A-L])*|N\.N\.")
_MATCHDAY = re.compile(r"(?:Matchday|Round|Jornada) (\d\d?)|(\d\d?)\. (?:Round|Runde|Spieltag)")


class _Team(Struct):
    name: str


class _Score(Struct):
    ft: tuple[int, int] | None = None
    et: tuple[int, int] | None = None


class _Match(Struct):
    date: str
    team1: str | _Team
    team2: str | _Team
    time: str | None = None
    round: str | int | None = None
    score: _Score | list[int] | None = None
    score1: int | None = None
    score2: int | None = None
    status: str | None = None


def read(document: dict[str, Any], source: Source) -> Iterator[Result]:
    title = tidy(str(document.get("name") or ""))
    stated = seasons.SEASON.search(title)
    season = seasons.stated(stated[0]) if stated else ""
    competition = tidy(title.replace(stated[0], "") if stated else title)
    zone = source.options.zone(next((zone for words, zone in _ZONES if re.search(words, title)), None))
    items = document["matches"] if "matches" in document else _flatten(document["rounds"])
    order = source.options.date_order
    if not order and isinstance(items, list):
        order, _ = dates.date_order([(str(m.get("date")), "") for m in items if isinstance(m, dict)], None)

    overran = _dated_a_year_early(items)
    if overran:
        source.note("its closing rounds are dated before its opening round, so they were moved on by a year")

    def team(given: str | _Team) -> str:
        name = cells.name(given if isinstance(given, str) else given.name)
        # UEFA files add a country, "Arsenal FC (ENG)", to the name that the league files use.
        return re.sub(r" \([A-Z]{3}\)$", "", name) if competition.startswith("UEFA") else name

    def to_match(place: Place, match: _Match) -> Match | None:
        home, away = team(match.team1), team(match.team2)
        if _UNDECIDED.fullmatch(home) or _UNDECIDED.fullmatch(away):
            return None
        day = overran.get((str(match.round), match.date), match.date)
        kickoff = dates.kickoff(day, match.time or "", zone, order or "dmy")
        neutral = bool(_FINALS.fullmatch(competition))
        return Match(place, competition, season, kickoff, home, away, *_outcome(match), neutral)

    return payload_results(items, _Match, to_match, source)


def _dated_a_year_early(items: Any) -> dict[tuple[str, str], str]:
    """The true date of each (round, date) that has the season's first year in place of its second.

    openfootball takes July and August for the start of a season, and so dates the matches that
    finished 2019-20 in the summer of 2019.
    """
    dated = []
    for item in items if isinstance(items, list) else ():
        name, day = (str(item.get(key)) if isinstance(item, dict) else "" for key in ("round", "date"))
        if (number := _MATCHDAY.fullmatch(name)) and re.fullmatch(r"\d{4}-\d\d-\d\d", day):
            dated.append((int(number[1] or number[2]), name, day))
    if not (opening := min((day for number, _, day in dated if number == 1), default=None)):
        return {}
    halfway = max(number for number, _, _ in dated) / 2
    return {
        (name, day): f"{int(day[:4]) + 1}{day[4:]}"
        for number, name, day in dated
        if number > max(halfway, 10) and f"{opening[:4]}-07" < day < opening
    }


def _flatten(rounds: Any) -> list[Any] | None:
    try:
        return [match for played in rounds for match in played["matches"]]
    except (TypeError, KeyError):
        return None


def _outcome(match: _Match) -> cells.Outcome:
    goals, after = match.score or (match.score1, match.score2), ""
    if isinstance(goals, _Score):
        goals, after = (goals.et, "aet") if goals.et and not goals.ft else (goals.ft or (None, None), "")
    if len(goals) != 2:
        raise ValueError(f"the score has {len(goals)} numbers, not 2")
    home, away = ("" if scored is None else str(scored) for scored in goals)
    return cells.outcome(home, away, "", "", match.status or after, "")
