"""The ratings table of a pool or a competition, now or at an earlier time. It reads the timeline."""

from datetime import datetime
from typing import Literal, NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import asdict

from ..models.events import Result
from ..models.names import name_key
from ..models.system import Ints, Matches
from ..models.updates import TeamRatings
from .fixtures import DAY
from .history import moment
from .ratings import NAMES, Ratings, published
from .timeline import sides

SORTS = (*NAMES, "matches", "team")
FORM_MATCHES = 5

Outcome = Literal["W", "D", "L"]


class Placing(TeamRatings, kw_only=True):
    """A row of the ratings table."""

    #: By the rating that the table is sorted on, or else by pi. The highest is 1.
    rank: int
    #: The one that most of its last five matches were in.
    competition: str
    last_played: datetime
    #: Its last five results, oldest first, and how the last one changed its ratings.
    form: list[Outcome]
    change: dict[str, float]


class Competition(Struct):
    """A competition with a rated match, and the season of its latest."""

    pool: str
    competition: str
    season: str
    matches: int
    last_played: datetime


class Scope(NamedTuple):
    """The labels of a pool and perhaps a competition in it, and a time in seconds to stop before."""

    pool: int
    competition: int | None = None
    before: float | None = None


def _matches(ratings: Ratings, scope: Scope) -> Matches:
    timeline = ratings.timeline
    return timeline.matches[
        : None if scope.before is None else timeline.first_on_or_after(scope.before / DAY)
    ]


def _within(matches: Matches, scope: Scope) -> Ints:
    if scope.competition is None:
        return np.flatnonzero(matches["pool"] == scope.pool)
    return np.flatnonzero(matches["competition"] == scope.competition)


def competitions(ratings: Ratings) -> list[Competition]:
    history, matches = ratings.history, ratings.timeline.matches
    labels, last = matches["competition"].astype(np.intp), np.zeros(len(history.competitions.values), np.intp)
    np.maximum.at(last, labels, np.arange(len(labels)))
    counts = np.bincount(labels)
    reports = [history.reports[number] for number in matches["report"][last[np.flatnonzero(counts)]].tolist()]
    found = []
    for report, count in zip(reports, counts[counts > 0].tolist(), strict=True):
        pool, competition, season = history.season_labels.values[report.season]
        found.append(Competition(pool, competition, season, count, moment(report.time)))
    return sorted(found, key=lambda each: (each.pool, name_key(each.competition)))


def latest_results(ratings: Ratings, scope: Scope, part: slice) -> tuple[int, list[Result]]:
    """The number of rated matches, and a slice of them from the newest."""
    history, matches = ratings.history, _matches(ratings, scope)
    places = _within(matches, scope)
    numbers = matches["report"][places[::-1][part]].tolist()
    return len(places), [history.result(history.reports[number]) for number in numbers]


class Leaderboard:
    """A competition's teams are those that have played in the season of its latest match."""

    def __init__(self, ratings: Ratings, scope: Scope) -> None:
        self._ratings, self._matches = ratings, _matches(ratings, scope)
        self._goals = self._matches["home_goals"], self._matches["away_goals"]
        self._table, self._played = ratings.table.copy(), ratings.played.copy()
        ratings.timeline.rewind(len(self._matches), self._table, self._played)
        if scope.competition is None:
            teams = ratings.rated()
            pools = np.array(ratings.history.teams.pool)[teams]
            self._teams = teams[(pools == scope.pool) & (self._played[teams] > 0)]
        else:
            places = _within(self._matches, scope)
            seasons = self._matches["season"][places]
            self._teams = np.unique(sides(self._matches[places[seasons == seasons[-1:]]]))

    def page(self, sort: str, descending: bool, search: str, part: slice) -> tuple[int, list[Placing]]:
        """How many teams have `search` in their names, and a slice of them in the order of one of SORTS."""
        teams, names = self._teams, self._ratings.history.teams.names
        keys = [name_key(names[team]) for team in teams.tolist()]
        by_name = np.array(sorted(range(len(keys)), key=keys.__getitem__), np.intp)
        rating = published(self._table[teams])[:, NAMES.index(sort if sort in NAMES else "pi")]
        ranks = np.empty(len(teams), np.intp)
        ranks[by_name[np.argsort(-rating[by_name], kind="stable")]] = np.arange(1, len(teams) + 1)
        if sort == "team":
            order = by_name
        else:
            order = np.lexsort((-ranks, self._played[teams] if sort == "matches" else -ranks))
        if search:
            wanted = name_key(search)
            order = order[[wanted in keys[index] for index in order.tolist()]]
        shown = order[:: -1 if descending else 1][part]
        return len(order), self._placings(teams[shown], ranks[shown].tolist())

    def _placings(self, teams: Ints, ranks: list[int]) -> list[Placing]:
        history, rows, recent = self._ratings.history, self._table[teams], self._recent(teams)
        last = np.array([own[0] for own in recent], np.intp)
        changes = published(rows) - published(self._ratings.timeline.before[last // 2, last % 2])
        numbers = self._matches["report"]
        described, placings = self._ratings.describe(teams, rows, self._played[teams]), []
        for row, rank, own, change in zip(described, ranks, recent, changes.tolist(), strict=True):
            reports = [history.reports[numbers.item(side // 2)] for side in own]
            labels = [history.competition_of[report.season] for report in reports]
            placings.append(
                Placing(
                    **asdict(row),
                    rank=rank,
                    competition=history.competitions.values[max(labels, key=labels.count)][1],
                    last_played=moment(reports[0].time),
                    form=[self._outcome(side) for side in reversed(own)],
                    change=dict(zip(NAMES, change, strict=False)),
                )
            )
        return placings

    def _outcome(self, side: int) -> Outcome:
        scored, conceded = (self._goals[own % 2].item(side // 2) for own in (side, side + 1))
        return "W" if scored > conceded else "L" if scored < conceded else "D"

    def _recent(self, teams: Ints) -> list[list[int]]:
        """Where each team's last few matches are in `sides(matches)`, newest first."""
        found: dict[int, list[int]] = {team: [] for team in teams.tolist()}
        lacking = np.zeros(len(self._played), np.intp)
        lacking[teams] = np.minimum(self._played[teams], FORM_MATCHES)
        # Most teams have played lately, so look back a stretch at a time.
        end = len(self._matches)
        while lacking.any():
            start = max(end - 4096, 0)
            playing = sides(self._matches[start:end])
            places = np.flatnonzero(lacking[playing])[::-1]
            for team, place in zip(playing[places].tolist(), places.tolist(), strict=True):
                if len(found[team]) < FORM_MATCHES:
                    found[team].append(2 * start + place)
                    lacking[team] -= 1
            end = start
        return list(found.values())
