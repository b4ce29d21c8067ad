"""Every system's ratings: a fold over the finished matches in kick-off order."""

from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from ..models.bins import Bins
from ..models.ledger import Parameters
from ..models.system import MATCH, UNKNOWN, Binned, Floats, Ints, Matches
from ..models.systems import SYSTEMS
from ..models.updates import TeamRatings
from .fixtures import DAY
from .history import Changes, History
from .reports import Report
from .timeline import Timeline, in_order, sides, with_room

_WIDTHS = [len(system.start(system.defaults)) for system in SYSTEMS]
_COLUMNS = [slice(*ends) for ends in pairwise(accumulate(_WIDTHS, initial=0))]
_PUBLISHED = [name for system in SYSTEMS for name in system.published]
_FORECASTS = {
    name: (index, rule) for index, system in enumerate(SYSTEMS) for name, rule in system.forecasts.items()
}
_NO_MARKET = (np.nan, np.nan, np.nan)

#: The names under `ratings` in an update, and the models that `forecast` knows.
NAMES = tuple(name for name in _PUBLISHED if name != "provisional")
MODELS = tuple(_FORECASTS)


def published(rows: Floats) -> Floats:
    """Rows as users see them: one column for each of NAMES, then whether the team is provisional."""
    parts = [system.publish(rows[:, columns]) for system, columns in zip(SYSTEMS, _COLUMNS, strict=True)]
    return np.concatenate([*parts, np.zeros((len(rows), 1))], axis=1)[:, _SHOWN]


_SHOWN = [[*_PUBLISHED, "provisional"].index(name) for name in (*NAMES, "provisional")]


@dataclass
class Refold:
    """A change to the timeline from match `start` on, between `Ratings.plan` and `Ratings.commit`."""

    start: int
    added: Matches
    #: Report numbers.
    removed: list[int]
    #: New parameters, if they changed.
    parameters: list[Any] | None
    #: The teams that may have changed, and the matches that were taken out. Known after `Ratings.fold`.
    teams: Ints = field(default_factory=lambda: np.empty(0, np.intp))
    taken_out: Matches = field(default_factory=lambda: np.empty(0, MATCH))
    recounts: list[tuple[Ints, Ints]] = field(default_factory=list)


class Ratings:
    """`plan`, `fold`, `commit`. Only `fold` can be long. It may run in a thread, and meanwhile `table`,
    `played` and `forecast` still answer from before the change; the timeline must not be read."""

    def __init__(self, history: History, parameters: Parameters | None = None) -> None:
        self.history = history
        self.parameters = _chosen(parameters or {})
        self.timeline = Timeline(sum(_WIDTHS))
        #: By team: every system's row side by side, and the number of rated matches.
        self.table = np.empty((0, sum(_WIDTHS)))
        self.played = np.empty(0, np.int64)
        #: The same, as the fold leaves them.
        self.next_table, self.next_played = self.table.copy(), self.played.copy()
        self._teams = 0
        self._bins = {name: Bins(rule) for name, (_, rule) in _FORECASTS.items() if isinstance(rule, Binned)}

    def plan(self, changes: Changes, parameters: Parameters | None = None) -> Refold:
        self._make_room()
        fallen = [report for report in changes.fallen if report.status == "finished"]
        risen = [
            report for report in changes.risen if report.status == "finished" and report.home != report.away
        ]
        added = np.fromiter(map(self._row, risen), MATCH, len(risen))
        if parameters is not None and (chosen := _chosen(parameters)) != self.parameters:
            return Refold(0, added, [report.number for report in fallen], chosen)
        earliest = min((report.time for report in fallen + risen), default=np.inf) / DAY
        return Refold(
            self.timeline.first_on_or_after(earliest), added, [report.number for report in fallen], None
        )

    def _make_room(self) -> None:
        known, teams = self._teams, len(self.history.teams)
        if teams > known:
            self.table, self.next_table = (
                with_room(a, known, teams + 1) for a in (self.table, self.next_table)
            )
            self.played, self.next_played = (
                with_room(a, known, teams + 1) for a in (self.played, self.next_played)
            )
            self.table[known:teams] = self.next_table[known:teams] = _start(self.parameters)
            self.played[known:teams] = self.next_played[known:teams] = 0
            self._teams = teams
            for bins in self._bins.values():
                bins.make_room(len(self.history.teams.pools.values))

    def _row(self, report: Report) -> tuple[Any, ...]:
        history, teams = self.history, self.history.teams
        home, away, home_goals, away_goals = report.home, report.away, report.home_goals, report.away_goals
        market = history.market(report) or _NO_MARKET
        if report.neutral and teams.hash[home] > teams.hash[away]:
            # One way round, so that not even rounding depends on which feed reported the match.
            home, away, home_goals, away_goals, market = away, home, away_goals, home_goals, market[::-1]
        return (
            report.time / DAY,
            *market,
            teams.hash[home] << 32 | teams.hash[away],
            home,
            away,
            history.competition_of[report.season],
            report.season,
            teams.pool[home],
            report.number,
            home_goals,
            away_goals,
            report.neutral,
        )

    def fold(self, refold: Refold) -> None:
        timeline, start = self.timeline, refold.start
        if not (len(refold.added) or refold.removed or refold.parameters):
            return
        parameters = refold.parameters or self.parameters
        kept = timeline.matches[start:]
        forgotten = self._cells(start)
        timeline.rewind(start, self.next_table, self.next_played)
        if refold.parameters:
            self.next_table[:] = _start(parameters)
        if refold.removed:
            gone = np.isin(kept["report"], refold.removed)
            refold.taken_out, kept = kept[gone], kept[~gone]
        timeline.replace_from(start, in_order(np.concatenate((kept, refold.added), dtype=MATCH)))
        matches, before = timeline.matches[start:], timeline.before[start:]
        if len(matches):
            for system, columns, values in zip(SYSTEMS, _COLUMNS, parameters, strict=True):
                system.fold(self.next_table[:, columns], matches, before[:, :, columns], tuple(values))
        teams = sides(matches)
        np.add.at(self.next_played, teams, 1)
        refold.teams = (
            np.arange(self._teams) if refold.parameters else np.union1d(teams, sides(refold.taken_out))
        )
        refold.recounts = list(zip(forgotten, self._cells(start), strict=True))

    def _cells(self, start: int) -> list[Ints]:
        matches, before = self.timeline.matches[start:], self.timeline.before[start:]
        if not len(matches):
            return [np.empty(0, np.intp)] * len(self._bins)
        return [
            bins.cells(matches, before[:, :, _COLUMNS[_FORECASTS[name][0]]])
            for name, bins in self._bins.items()
        ]

    def commit(self, refold: Refold) -> None:
        self.parameters = refold.parameters or self.parameters
        self.table[refold.teams] = self.next_table[refold.teams]
        self.played[refold.teams] = self.next_played[refold.teams]
        for bins, recount in zip(self._bins.values(), refold.recounts, strict=False):
            bins.recount(*recount)

    def find(self, pool: str, name: str) -> int | None:
        """The team that goes by this name, if it has a rated match."""
        team = self.history.teams.find(pool, name)
        return team if team is not None and self.played[team] else None

    def rated(self) -> Ints:
        """The teams that have a rated match."""
        return np.flatnonzero(self.played[: self._teams])

    def coming(self, home: int, away: int, time: float, neutral: bool, competition: int = UNKNOWN) -> Matches:
        """A match to forecast, as an array of one."""
        pool = self.history.teams.pool[home]
        return np.array(
            [(time / DAY, *_NO_MARKET, 0, home, away, competition, UNKNOWN, pool, -1, 0, 0, neutral)], MATCH
        )

    def rows(self, system: str, teams: Ints) -> tuple[Floats, tuple[float, ...]]:
        """One system's rows for these teams, and its parameters."""
        index = [each.name for each in SYSTEMS].index(system)
        return self.table[teams, _COLUMNS[index]], tuple(self.parameters[index])

    def forecast(self, model: str, matches: Matches) -> Floats:
        """H/D/A for coming matches, from everything rated so far. NaN where the model cannot say yet."""
        index, rule = _FORECASTS[model]
        hosts, guests = (self.table[matches[side], _COLUMNS[index]] for side in ("home", "away"))
        if isinstance(rule, Binned):
            return self._bins[model].forecast(hosts, guests, matches)
        return rule(hosts, guests, matches, tuple(self.parameters[index]))

    def past_forecast(self, model: str, places: Ints, parameters: list[Any]) -> Floats:
        """H/D/A for the timeline's matches at `places`, as each began, by a model that needs no bins."""
        index, rule = _FORECASTS[model]
        assert callable(rule)
        rows = self.timeline.before[places, :, _COLUMNS[index]]
        return rule(rows[:, 0], rows[:, 1], self.timeline.matches.take(places), tuple(parameters[index]))

    def describe(
        self, teams: Ints, rows: Floats | None = None, played: Ints | None = None
    ) -> list[TeamRatings]:
        """These teams' ratings: the present ones, unless their rows and match counts are given."""
        names = self.history.teams
        values = published(self.table[teams] if rows is None else rows).tolist()
        counts = (self.played[teams] if played is None else played).tolist()
        return [
            TeamRatings(
                pool=names.pool_of(team),
                team=names.names[team],
                matches=count,
                ratings=dict(zip(NAMES, row, strict=False)),
                provisional=bool(row[-1]),
            )
            for team, count, row in zip(teams.tolist(), counts, values, strict=True)
        ]

    def standings(self, before: float | None = None) -> list[TeamRatings]:
        """Every rated team, best pi-rating first in each pool: now, or from the matches before a time."""
        table, played = self.table[: self._teams].copy(), self.played[: self._teams].copy()
        if before is not None:
            self.timeline.rewind(self.timeline.first_on_or_after(before / DAY), table, played)
        teams = np.flatnonzero(played)
        rows = self.describe(teams, table[teams], played[teams])
        return sorted(rows, key=lambda row: (row.pool, -row.ratings["pi"], row.team))


def _chosen(parameters: Parameters) -> list[Any]:
    """Each system's parameters. A ledger may name ones that this release lacks, and lack newer ones."""
    given = [system.defaults._asdict() | parameters.get(system.name, {}) for system in SYSTEMS]
    return [
        system.defaults._make(float(values[name]) for name in system.defaults._fields)
        for system, values in zip(SYSTEMS, given, strict=True)
    ]


def _start(parameters: list[Any]) -> list[float]:
    return [
        value for system, values in zip(SYSTEMS, parameters, strict=True) for value in system.start(values)
    ]
