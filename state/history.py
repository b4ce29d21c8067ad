"""The matches that stand, after duplicates, corrections and aliases."""

import struct
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple, cast

from ..models.events import SCORED, Event, Result, Status
from ..models.ledger import Market, Record
from ..models.names import name_key, tidy
from .fixtures import Fixture, FixtureIndex
from .reports import Report, standing
from .teams import Labels, Teams

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_in_ledger_order = attrgetter("number")
_VALUES = struct.Struct("4d")
#: Matches that kick off together share one float.
_seconds = lru_cache(maxsize=256)(datetime.timestamp)


def moment(seconds: float) -> datetime:
    return _EPOCH + timedelta(seconds=seconds)


class Season(NamedTuple):
    pool: str
    competition: str
    season: str


class FiledMarket(Fixture, gc=False, eq=False, kw_only=True):
    number: int
    #: H, D, A and the evidence, packed: as objects they would take three times the memory.
    values: bytes

    @property
    def chances(self) -> tuple[float, float, float]:
        return _VALUES.unpack(self.values)[:3]

    @property
    def evidence(self) -> float:
        return _VALUES.unpack(self.values)[3]


@dataclass
class Changes:
    """How the standing reports changed. One that stands on with other teams or another market is in both."""

    fallen: list[Report] = field(default_factory=list)
    risen: list[Report] = field(default_factory=list)
    #: The names that now mean another team.
    moved: set[int] = field(default_factory=set)


class History:
    """Add ledger records, then `settle`. The outcome does not depend on how often it is settled."""

    def __init__(self) -> None:
        self.teams = Teams()
        self.competitions = Labels[tuple[str, str]]()
        self.season_labels = Labels[Season]()
        #: By season label, its competition's label.
        self.competition_of: list[int] = []
        #: The seasons whose end was announced.
        self.ended: set[int] = set()
        self.reports: list[Report] = []
        self.position = 0
        self._spellings: dict[tuple[str, str], str] = {}
        self._season_as_written: dict[tuple[str, str, str], int] = {}
        self._by_fixture = FixtureIndex[Report](self.teams)
        self._by_id: dict[str, dict[str, Report]] = defaultdict(dict)
        self._markets = FixtureIndex[FiledMarket](self.teams)
        self._market_count = 0
        self._new_markets: list[FiledMarket] = []
        self._settled = 0
        self._has_new_aliases = False

    @classmethod
    def of(cls, events: Iterable[Event]) -> "History":
        history = cls()
        history.add(Record.of(events))
        history.settle()
        return history

    def add(self, record: Record) -> None:
        self.position += record.size
        for alias in record.aliases:
            self.teams.add_alias(alias)
            self._has_new_aliases = True
        for result in record.results:
            home, away = self.teams.add(result.pool, result.home), self.teams.add(result.pool, result.away)
            season = self.season(result.pool, result.competition, result.season)
            self.reports.append(_report(result, home, away, season, len(self.reports)))
        for market in record.markets:
            self._add_market(market)
        self.ended.update(self.season(end.pool, end.competition, end.season) for end in record.ended)

    def season(self, pool: str, competition: str, season: str) -> int:
        """A season's label. Like teams, competitions keep the first of their spellings."""
        if (label := self._season_as_written.get((pool, competition, season))) is None:
            shown = self._spellings.setdefault((pool, name_key(competition)), tidy(competition))
            label = self.season_labels.add(Season(pool, shown, tidy(season)))
            self._season_as_written[pool, competition, season] = label
            if label == len(self.competition_of):
                self.competition_of.append(self.competitions.add((pool, shown)))
        return label

    def competition(self, pool: str, name: str) -> int | None:
        """The label of the competition that goes by this name."""
        return self.competitions.numbers.get((pool, self._spellings.get((pool, name_key(name)), "")))

    def _add_market(self, market: Market) -> None:
        self._market_count += 1
        self._new_markets.append(
            FiledMarket(
                named_home=self.teams.add(market.pool, market.home),
                named_away=self.teams.add(market.pool, market.away),
                time=_seconds(market.kickoff),
                neutral=market.neutral,
                number=self._market_count,
                values=_VALUES.pack(*market.probabilities, market.evidence),
            )
        )

    def settle(self) -> Changes:
        moved = self.teams.resolve() if self._has_new_aliases else set()
        self._has_new_aliases = False
        reports, self._settled = self.reports[self._settled :], len(self.reports)
        markets, self._new_markets = self._new_markets, []
        changes = Changes(moved=moved)
        touched: list[Report] = []
        if moved:
            for market in self._markets.naming(moved):
                touched += self._reports_near(market)
                self._markets.remove(market)
                markets.append(market)
            reports = self._unfile(self._by_fixture.naming(moved), changes) + reports
        for market in markets:
            self._markets.add(market)
            touched += self._reports_near(market)
        for report in touched:
            if report.stands:
                report.stands = False
                changes.fallen.append(report)
        for report in reports:
            self._file(report)
        self._decide(reports + touched, changes)
        return changes

    def _reports_near(self, fixture: Fixture) -> list[Report]:
        return self._by_fixture.near(fixture.home, fixture.away, fixture.time, fixture.neutral)

    def _unfile(self, reports: list[Report], changes: Changes) -> list[Report]:
        """Takes whole matches out of the indexes, since an alias may join or part them."""
        members = {member.number: member for report in reports for member in report.group or (report,)}
        for report in members.values():
            self._by_fixture.remove(report)
            if report.match_id is not None:
                self._by_id[self.teams.pool_of(report.home)].pop(report.match_id, None)
            if report.stands:
                changes.fallen.append(report)
            report.stands, report.group = False, None
        return sorted(members.values(), key=_in_ledger_order)

    def _file(self, report: Report) -> None:
        team = self.teams.team
        same = self._by_fixture.near(
            team[report.named_home], team[report.named_away], report.time, report.neutral
        )
        self._by_fixture.add(report)
        if report.match_id is not None:
            same.append(self._by_id[self.teams.pool_of(report.home)].setdefault(report.match_id, report))
        for other in same:
            if other is not report and (other.group is None or other.group is not report.group):
                _join(other, report)

    def _decide(self, reports: list[Report], changes: Changes) -> None:
        decided: set[int] = set()
        for report in reports:
            if report.group is None:
                if not report.stands:
                    report.stands = True
                    changes.risen.append(report)
            elif id(report.group) not in decided:
                decided.add(id(report.group))
                report.group.sort(key=_in_ledger_order)
                winners = standing(report.group)
                for member in report.group:
                    if member.stands != (member in winners):
                        member.stands = not member.stands
                        (changes.risen if member.stands else changes.fallen).append(member)

    def has_seen(self, result: Result) -> bool:
        """Whether this very event is in the ledger, in which case it can never change anything."""
        home, away = self.teams.number(result.pool, result.home), self.teams.number(result.pool, result.away)
        season = self._season_as_written.get((result.pool, result.competition, result.season))
        if home is None or away is None or season is None:
            return False
        near = self._by_fixture.near(
            self.teams.team[home], self.teams.team[away], result.kickoff.timestamp(), False
        )
        return bool(near) and _as_sent(_report(result, home, away, season, -1)) in map(_as_sent, near)

    def match(self, home: int, away: int, time: float, neutral: bool) -> Report | None:
        """What stands for the match once listed for these teams that day. Its date may since have changed."""
        pair = frozenset((home, away))
        near = self._by_fixture.near(home, away, time, neutral)
        members = [member for report in near for member in report.group or (report,) if member.stands]
        return min(members, key=lambda m: (m.pair() != pair, abs(m.time - time), m.number), default=None)

    def filed_market(self, home: int, away: int, time: float, neutral: bool) -> FiledMarket | None:
        """Of a match's markets, the first with the most evidence."""
        near = self._markets.near(home, away, time, neutral)
        return near[0] if len(near) == 1 else max(near, key=lambda m: (m.evidence, -m.number), default=None)

    def market(self, fixture: Fixture) -> tuple[float, float, float] | None:
        """The market's last H/D/A probabilities, the way round that `fixture` is."""
        if not self._market_count:
            return None
        if not (best := self.filed_market(fixture.home, fixture.away, fixture.time, fixture.neutral)):
            return None
        home, draw, away = best.chances
        return (home, draw, away) if best.home == fixture.home else (away, draw, home)

    def result(self, report: Report) -> Result:
        """The report as an event, under its teams' present names."""
        pool, competition, season = self.season_labels.values[report.season]
        # An alias can make a team meet itself. Such a match counts nowhere, and keeps its names.
        home, away = (
            (report.home, report.away)
            if report.home != report.away
            else (report.named_home, report.named_away)
        )
        return Result(
            competition,
            season,
            moment(report.time),
            self.teams.names[home],
            self.teams.names[away],
            report.home_goals,
            report.away_goals,
            report.status,
            report.neutral,
            report.match_id,
            report.revision,
            pool,
        )

    def standing(self) -> Iterator[Report]:
        return (report for report in self.reports if report.stands)

    def results(self) -> list[Result]:
        """Every match as it stands, whatever its status, in kick-off order."""
        return [self.result(report) for report in sorted(self.standing(), key=attrgetter("time"))]

    def seasons(self) -> dict[Season, list[Result]]:
        """The matches that count in each season's table, in kick-off order."""
        seasons: dict[Season, list[Result]] = defaultdict(list)
        for report in sorted(filter(counts_in_table, self.standing()), key=attrgetter("time")):
            seasons[self.season_labels.values[report.season]].append(self.result(report))
        return dict(seasons)


def counts_in_table(report: Report) -> bool:
    return report.status in SCORED and report.home != report.away


def _report(result: Result, home: int, away: int, season: int, number: int) -> Report:
    return Report(
        named_home=home,
        named_away=away,
        time=_seconds(result.kickoff),
        neutral=result.neutral,
        number=number,
        season=season,
        status=cast(Status, sys.intern(result.status)),
        home_goals=result.home_goals,
        away_goals=result.away_goals,
        match_id=result.match_id,
        revision=result.revision,
    )


_as_sent = attrgetter(
    "named_home",
    "named_away",
    "time",
    "neutral",
    "season",
    "status",
    "home_goals",
    "away_goals",
    "match_id",
    "revision",
)


def _join(one: Report, other: Report) -> None:
    small, large = sorted((one.group or [one], other.group or [other]), key=len)
    large += small
    for member in (*small, large[0]):
        member.group = large
