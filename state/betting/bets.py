"""The ledger's bets and how they stand. Like ratings, this depends on the ledger alone."""

from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import Any

import numpy as np

from ...models.betting import returns
from ...models.betting.messages import OUTCOMES, VERDICTS, Match, ProfitPoint, Settlement, StrategyRecord
from ...models.betting.settings import STRATEGIES, Strategy
from ...models.betting.strategies import net_odds
from ...models.ledger import Bet
from ...models.system import Floats, Ints
from ..fixtures import DAY, Fixture, FixtureIndex
from ..history import Changes, History, moment
from ..reports import Report
from ..teams import Labels
from ..timeline import with_room
from .markets import Markets

UNSETTLED, WON, LOST, VOID = range(4)
#: A bet stands if its match is played within this long of the kick-off that was quoted.
PLAYED_WITHIN = 2 * DAY

_GRADE = [("closing", "f8"), ("verdict", "i1"), ("home_goals", "i2"), ("away_goals", "i2")]
_BET = np.dtype(
    [
        ("signal_id", "S32"),
        *((name, "f8") for name in ("kickoff", "odds", "commission", "probability", "stake")),
        *((name, "i4") for name in ("bookmaker", "competition")),
        *((name, "i1") for name in ("strategy", "outcome")),
        # The closing line's chance, and the goals, are -1 while unknown.
        ("grade", _GRADE),
    ]
)
_UNGRADED = (-1.0, UNSETTLED, -1, -1)
_by_number = attrgetter("number")


class FiledBet(Fixture, gc=False, eq=False, kw_only=True):
    number: int
    strategy: int
    outcome: int
    priced_at: float


class Bets:
    """Add each record's bets after the history has its record, and `settle` after the history does."""

    def __init__(self, history: History, markets: Markets) -> None:
        self._history, self._markets = history, markets
        self._index = FixtureIndex[FiledBet](history.teams)
        self._filed: list[FiledBet] = []
        self._rows = np.empty(0, _BET)
        self._labels = Labels[Any]()
        self._settled = self._reports_seen = 0
        self._totals = np.zeros((len(STRATEGIES), returns.TERMS), np.int64)
        self._newest_first: Ints | None = None
        self.records: dict[Strategy, StrategyRecord] = dict.fromkeys(STRATEGIES, StrategyRecord())

    def add(self, bets: Sequence[Bet]) -> None:
        teams, label, size = self._history.teams, self._labels.add, len(self._filed)
        self._rows = with_room(self._rows, size, size + len(bets))
        for bet in bets:
            filed = FiledBet(
                named_home=teams.add(bet.pool, bet.home),
                named_away=teams.add(bet.pool, bet.away),
                time=bet.kickoff.timestamp(),
                neutral=bet.neutral,
                number=len(self._filed),
                strategy=STRATEGIES.index(bet.strategy),
                outcome=OUTCOMES.index(bet.outcome),
                priced_at=bet.priced_at,
            )
            near = self._index.near(
                teams.team[filed.named_home], teams.team[filed.named_away], filed.time, True
            )
            if all(one.strategy != filed.strategy or self.signal_id(one) != bet.signal_id for one in near):
                self._index.add(filed)
                self._filed.append(filed)
                self._rows[filed.number] = (
                    *(bet.signal_id, filed.time, bet.odds, bet.commission, bet.probability, bet.stake),
                    *(label(bet.bookmaker), label(bet.competition), filed.strategy, filed.outcome, _UNGRADED),
                )

    def signal_id(self, bet: FiledBet) -> str:
        return self._rows["signal_id"][bet.number].decode()

    def on(self, home: int, away: int, time: float, neutral: bool, strategy: int) -> FiledBet | None:
        """The first bet of a strategy on a match."""
        near = self._index.near(home, away, time, neutral)
        return min((bet for bet in near if bet.strategy == strategy), key=_by_number, default=None)

    def settle(self, changes: Changes) -> Ints:
        """Grades the bets that the changes can reach, and returns the numbers of those that changed."""
        touched, self._settled = self._filed[self._settled :], len(self._filed)
        reports = self._history.reports
        first_new, self._reports_seen = self._reports_seen, len(reports)
        if len(touched) < len(self._filed):
            if changes.moved:
                for bet in self._index.naming(changes.moved):
                    self._index.remove(bet)
                    self._index.add(bet)
                    touched.append(bet)
            # A report that does not stand can still tie a bet's date to a match played on another.
            touched += self._bets_on(changes.fallen + changes.risen + reports[first_new:])
        elif changes.moved:
            self._index = FixtureIndex[FiledBet](self._history.teams)
            for bet in touched:
                self._index.add(bet)
        if not touched:
            return np.empty(0, np.intp)
        numbers = np.array(sorted(set(map(_by_number, touched))))
        grades = np.fromiter((self._grade(self._filed[number]) for number in numbers), _GRADE, len(numbers))
        differs = grades != self._rows["grade"][numbers]
        if len(numbers := numbers[differs]):
            self._count(numbers, -1)
            self._rows["grade"][numbers] = grades[differs]
            self._count(numbers, 1)
            self.records = dict(zip(STRATEGIES, map(returns.record_of, self._totals), strict=True))
            self._newest_first = None
        return numbers

    def _bets_on(self, reports: list[Report]) -> Iterable[FiledBet]:
        listings = {member.number: member for report in reports for member in report.group or (report,)}
        return (
            bet for one in listings.values() for bet in self._index.near(one.home, one.away, one.time, True)
        )

    def _grade(self, bet: FiledBet) -> tuple[float, int, int, int]:
        report = self._history.match(bet.home, bet.away, bet.time, bet.neutral)
        if report is None:
            # The match was played at the other team's ground, if at all: bookmakers void that.
            other = self._history.match(bet.away, bet.home, bet.time, False)
            return (-1.0, VOID, -1, -1) if other and other.status == "finished" else _UNGRADED
        sides, goals = (report.home, report.away), (report.home_goals or 0, report.away_goals or 0)
        if (report.neutral or bet.neutral) and report.home != bet.home:
            sides, goals = sides[::-1], goals[::-1]
        is_same = sides == (bet.home, bet.away) and bet.home != bet.away
        if not is_same or abs(report.time - bet.time) > PLAYED_WITHIN:
            return -1.0, VOID, -1, -1
        if report.status != "finished":
            return _UNGRADED if report.status in ("scheduled", "live") else (-1.0, VOID, -1, -1)
        market = self._markets.of(report)
        closing = market and self._markets.closing(market, bet.home, bet.outcome, bet.priced_at)
        outcome = 1 - (goals[0] > goals[1]) + (goals[0] < goals[1])
        return closing or -1.0, WON if outcome == bet.outcome else LOST, goals[0], goals[1]

    def _decided(self, numbers: Ints) -> tuple[np.ndarray, Floats, np.ndarray, Floats]:
        """Of these bets, those won or lost: their rows, net odds, whether won, and closing-line values."""
        verdicts = self._rows["grade"]["verdict"][numbers]
        rows = self._rows.take(numbers[(verdicts == WON) | (verdicts == LOST)])
        net, closing = net_odds.py_func(rows["odds"], rows["commission"]), rows["grade"]["closing"]
        return rows, net, rows["grade"]["verdict"] == WON, np.where(closing < 0, np.nan, net * closing - 1)

    def _count(self, numbers: Ints, sign: int) -> None:
        if self._rows["grade"]["verdict"][numbers].any():
            rows, net, won, clv = self._decided(numbers)
            np.add.at(self._totals, rows["strategy"], sign * returns.terms(net, won, clv))

    def settlements(self, numbers: Ints) -> list[Settlement]:
        """These bets as they stand, with the ledger's position as their version."""
        teams, labels, found = self._history.teams, self._labels.values, []
        for number, row in zip(numbers.tolist(), self._rows.take(numbers).tolist(), strict=True):
            (
                name,
                kickoff,
                odds,
                commission,
                probability,
                stake,
                book,
                competition,
                strategy,
                outcome,
                grade,
            ) = row
            closing, verdict, home_goals, away_goals = grade
            bet, net = self._filed[number], net_odds.py_func(odds, commission)
            fixture = teams.pool_of(bet.home), teams.names[bet.home], teams.names[bet.away], moment(kickoff)
            found.append(
                Settlement(
                    signal_id=name.decode(),
                    version=self._history.position,
                    strategy=STRATEGIES[strategy],
                    match=Match(*fixture, bet.neutral, labels[competition]),
                    pool=fixture[0],
                    home=fixture[1],
                    away=fixture[2],
                    kickoff=fixture[3],
                    outcome=OUTCOMES[outcome],
                    bookmaker=labels[book],
                    odds=odds,
                    commission=commission,
                    probability=probability,
                    edge=probability * net - 1,
                    stake=stake,
                    record=self.records[STRATEGIES[strategy]],
                    status=VERDICTS[verdict],
                    profit=(0.0, net - 1, -1.0, 0.0)[verdict],
                    home_goals=None if home_goals < 0 else home_goals,
                    away_goals=None if away_goals < 0 else away_goals,
                    closing_probability=None if closing < 0 else closing,
                    clv=None if closing < 0 else net * closing - 1,
                )
            )
        return found

    def _in_order(self, strategy: Strategy | None) -> Ints:
        if self._newest_first is None:
            numbers = np.flatnonzero(self._rows["grade"]["verdict"][: self._settled])
            self._newest_first = numbers[np.argsort(self._rows["kickoff"][numbers], kind="stable")][::-1]
        if strategy is None:
            return self._newest_first
        return self._newest_first[self._rows["strategy"][self._newest_first] == STRATEGIES.index(strategy)]

    def count(self, strategy: Strategy | None = None) -> int:
        """The number of bets won, lost or void."""
        return len(self._in_order(strategy))

    def settled(
        self, strategy: Strategy | None = None, offset: int = 0, limit: int | None = None
    ) -> list[Settlement]:
        """The bets won, lost or void, latest kick-off first."""
        return self.settlements(self._in_order(strategy)[offset:][:limit])

    def curve(self, strategy: Strategy, points: int = 500) -> list[ProfitPoint]:
        """The running profit in kick-off order, thinned evenly to at most `points`."""
        rows, net, won, clv = self._decided(self._in_order(strategy)[::-1])
        chosen = np.unique(np.linspace(len(rows) - 1, 0, min(points, len(rows))).astype(int))
        columns = (
            rows["kickoff"],
            np.arange(1, len(rows) + 1),
            returns.profits(net, won).cumsum(),
            np.nancumsum(clv),
        )
        return [
            ProfitPoint(moment(kickoff), *values)
            for kickoff, *values in zip(*(column[chosen].tolist() for column in columns), strict=True)
        ]

    def maybe_live(self, now: float) -> Ints:
        """The bets whose signals a consumer may still hold as open: a leader can die before it withdraws."""
        rows = self._rows[: self._settled]
        is_recent = rows["kickoff"] > now - DAY
        numbers = np.flatnonzero(is_recent | (rows["grade"]["verdict"] == UNSETTLED))
        bets = (self._filed[number] for number in numbers.tolist())
        is_unclosed = [not self._markets.of(bet) for bet in bets]
        return numbers[is_recent[numbers] | np.array(is_unclosed, bool)]
