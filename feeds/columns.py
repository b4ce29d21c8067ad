"""Which column of a table holds what."""

import re
from collections.abc import Mapping, Sequence

from .report import FeedError, quoted

#: Each role's usual headers, as `header_key` spells them, best first.
_HEADERS = {
    "date": "date matchdate gamedate datetime kickoff utcdate dateutc commencetime starttime datum fecha "
    "data timestamp day",
    "time": "time kickofftime kickoff ko starttime timeutc uhrzeit hora",
    "weekday": "day weekday",
    "home": "hometeam hometeamname home team1 homename teamhome homeclub homeside host teama heim local ht",
    "away": "awayteam awayteamname away team2 awayname teamaway awayclub awayside visitor visitors guest "
    "teamb gast visitante at",
    "home_goals": "fthg homegoals homescore hg hgoal homegoal goalshome scorehome hometeamscore "
    "hometeamgoals hometeamgoal hometeamgoalcount fulltimehomegoals score1 goals1 team1score",
    "away_goals": "ftag awaygoals awayscore ag vgoal agoal awaygoal goalsaway scoreaway awayteamscore "
    "awayteamgoals awayteamgoal awayteamgoalcount fulltimeawaygoals score2 goals2 team2score",
    "score": "ft score fulltime ftscore finalscore fulltimescore ergebnis resultado",
    "result": "ftr res result fulltimeresult",
    "competition": "div competition league tournament division comp leaguename competitionname",
    "country": "country",
    "season": "season",
    "neutral": "neutral neutralvenue",
    "status": "status",
    "notes": "notes comments",
    "match_id": "",
    "pool": "pool",
    "bookmaker": "bookmaker bookie",
    "quoted_at": "quotedat lastupdate oddstime at",
    "home_odds": "",
    "draw_odds": "",
    "away_odds": "",
    "alias": "alias former formername oldname",
    "team": "team current currentname newname",
    "use": "use",
}
ROLES = tuple(_HEADERS)

#: A role's position in a row.
Columns = dict[str, int]


def header_key(header: str) -> str:
    """The form under which headers that differ in case, spacing or punctuation are equal."""
    # A data frame that was read as Latin-1 has the byte-order mark in its first header.
    return re.sub(r"[\W_]+", "", header.removeprefix("ï»¿").casefold())


def find_columns(header: Sequence[str], named: Mapping[str, str]) -> Columns:
    """The roles that a row's cells name. Each column has one role, and the caller's names come first."""
    positions: dict[str, int] = {}
    for position, cell in enumerate(header):
        positions.setdefault(header_key(cell), position)
    columns = {role: positions.pop(key) for role in named if (key := header_key(named[role])) in positions}
    for role, usual in _HEADERS.items():
        if role not in columns and (key := next((k for k in usual.split() if k in positions), None)):
            columns[role] = positions.pop(key)
    if "score" in named and "score" in columns:
        columns.pop("home_goals", None)
        columns.pop("away_goals", None)
    return columns


def holds_matches(columns: Columns) -> bool:
    return columns.keys() >= {"date", "home", "away"}


def holds_aliases(columns: Columns) -> bool:
    return columns.keys() >= {"alias", "team"}


def missing_columns(header: Sequence[str], roles: Sequence[str]) -> FeedError:
    seen = ", ".join(quoted(cell) for cell in header[:12] if cell.strip())
    return FeedError(
        f"no column for {' or '.join(roles)} among {seen}{', …' if any(header[12:]) else ''}; "
        f"name it with --column {roles[0]}=HEADER"
    )
