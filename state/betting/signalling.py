"""The signals that consumers hold, and the messages that keep them true."""

from hashlib import blake2b
from typing import Any

import numpy as np
from msgspec.structs import asdict, replace

from ...models.betting.messages import OUTCOMES, Match, Signal
from ...models.betting.news import RENEW_AT, review
from ...models.betting.reasons import Why
from ...models.betting.settings import STRATEGIES
from ...models.betting.strategies import PICK, Picks
from ...models.ledger import Bet
from ...models.system import Floats, Ints
from ...models.updates import TeamRatings
from ..fixtures import DAY
from ..history import moment
from ..ratings import Ratings
from .bets import Bets
from .board import Board, Quoted
from .outlooks import Outlooks

VERSIONS_AN_EPOCH = 10**9
_OPEN = Why.OPEN.value


def signal_id(match: Quoted, kickoff: float, strategy: str) -> str:
    sides = sorted(match.sides) if match.neutral else match.sides
    text = "\n".join((match.listing.pool, *sides, str(int(kickoff // DAY))))
    return f"{strategy}-{blake2b(text.encode(), digest_size=10).hexdigest()}"


class Signaller:
    def __init__(
        self, board: Board, outlooks: Outlooks, ratings: Ratings, bets: Bets, max_age: float
    ) -> None:
        self._board, self._outlooks, self._ratings, self._bets = board, outlooks, ratings, bets
        self._notice = max_age * RENEW_AT
        self.version = 0
        #: By match number and strategy: the pick behind the last message, and the signal while it is open.
        self.shown = np.zeros((0, 2), PICK)
        self.open: dict[tuple[int, int], Signal] = {}
        #: Likewise, once its bet is in the ledger or on its way there.
        self._ids: dict[tuple[int, int], str] = {}
        self._headings: dict[int, tuple[float, dict[str, Any]]] = {}
        self._described: dict[int, TeamRatings] = {}

    def make_room(self) -> None:
        if (extra := len(self._board.wake) - len(self.shown)) > 0:
            self.shown = np.concatenate((self.shown, np.zeros((extra, 2), PICK)))

    def start_over(self) -> list[Signal]:
        """Forgets what was said, so that every open signal is said again. Returns the ones that were open."""
        were_open = list(self.open.values())
        self.shown["why"] = Why.NO_QUOTES
        self.open, self._ids, self._headings, self._described = {}, {}, {}, {}
        return were_open

    def forget(self, numbers: list[int]) -> None:
        for number in numbers:
            self._headings.pop(number, None)
            for strategy in range(len(STRATEGIES)):
                self._ids.pop((number, strategy), None)

    def ratings_changed(self, teams: Ints) -> None:
        self._headings.clear()
        for team in teams.tolist():
            self._described.pop(team, None)

    def announce(
        self, numbers: Ints, picks: Picks, ages: Floats, kickoffs: Floats, now: float
    ) -> tuple[list[Signal], list[Bet]]:
        """The messages that these picks call for, and the bets among them that are new."""
        news, changed = review(
            numbers, picks, ages, kickoffs, self.shown, self._board.wake, now, self._notice
        )
        signals: list[Signal] = []
        bets: list[Bet] = []
        if not len(news):
            return signals, bets
        index, strategies = news.T
        self._describe(numbers[index[changed["why"] == _OPEN]])
        at, books, records = moment(now), self._board.books.names, self._bets.records
        for number, strategy, kickoff, pick in zip(
            numbers[index].tolist(),
            strategies.tolist(),
            kickoffs[index].tolist(),
            changed.tolist(),
            strict=True,
        ):
            (
                odds,
                commission,
                chance,
                pooled,
                edge,
                min_odds,
                stake,
                expires,
                priced_at,
                book,
                outcome,
                why,
            ) = pick
            key, name = (number, strategy), STRATEGIES[strategy]
            if why != _OPEN:
                signals.append(self.withdrawal(self.open.pop(key), Why(why), now))
                continue
            is_new = key not in self._ids and self._identify(key, kickoff)
            self.version += 1
            signal = self.open[key] = Signal(
                signal_id=self._ids[key],
                version=self.version,
                status="open",
                strategy=name,
                outcome=OUTCOMES[outcome],
                bookmaker=books[book],
                odds=odds,
                commission=commission,
                probability=chance,
                pooled_probability=pooled if pooled > 0 else None,
                edge=edge,
                min_odds=min_odds,
                stake=stake,
                at=at,
                expires_at=moment(expires),
                record=records[name],
                **self._heading(number, kickoff),
            )
            signals.append(signal)
            if is_new:
                bets.append(_bet(signal, priced_at))
        return signals, bets

    def withdrawal(self, signal: Signal, why: Why, now: float) -> Signal:
        self.version += 1
        at, record = moment(now), self._bets.records[signal.strategy]
        return replace(
            signal,
            version=self.version,
            status="withdrawn",
            reason=why.code,
            stake=0.0,
            at=at,
            expires_at=min(at, signal.expires_at),
            record=record,
        )

    def _identify(self, key: tuple[int, int], kickoff: float) -> bool:
        """Gives a signal its bet's id, which no alias or new kick-off changes. True if it has no bet."""
        match, row = self._board.matches[key[0]], self._outlooks.rows["match"][key[0]]
        bet = self._bets.on(int(row["home"]), int(row["away"]), kickoff, match.neutral, key[1])
        self._ids[key] = self._bets.signal_id(bet) if bet else signal_id(match, kickoff, STRATEGIES[key[1]])
        return bet is None

    def _describe(self, numbers: Ints) -> None:
        matches = self._outlooks.rows["match"]
        teams = {*matches["home"][numbers].tolist(), *matches["away"][numbers].tolist()}
        if wanting := [team for team in teams if team not in self._described]:
            self._described.update(zip(wanting, self._ratings.describe(np.array(wanting)), strict=True))

    def _heading(self, number: int, kickoff: float) -> dict[str, Any]:
        """The fields that all of a match's signals share."""
        if (known := self._headings.get(number)) is None or known[0] != kickoff:
            row, competition = self._outlooks.rows["match"][number], self._board.matches[number].competition
            home, away = self._described[int(row["home"])], self._described[int(row["away"])]
            flat = {"pool": home.pool, "home": home.team, "away": away.team, "kickoff": moment(kickoff)}
            known = self._headings[number] = (
                kickoff,
                flat
                | {
                    "match": Match(**flat, neutral=bool(row["neutral"]), competition=competition),
                    "ratings": {"home": home.ratings, "away": away.ratings},
                    "provisional": home.provisional or away.provisional,
                },
            )
        return known[1]

    def ledgers_signals(self, now: float) -> list[Signal]:
        """Stand-ins for the signals that an earlier leader may have left open, as far as their bets tell."""
        return [
            Signal(
                **{name: value for name, value in asdict(bet).items() if name in _SHARED},
                status="open",
                min_odds=bet.odds,
                pooled_probability=None,
                at=bet.kickoff,
                expires_at=bet.kickoff,
                ratings={},
                provisional=False,
            )
            for bet in self._bets.settlements(self._bets.maybe_live(now))
        ]


_SHARED = frozenset(Signal.__struct_fields__) - {"status"}


def _bet(signal: Signal, priced_at: float) -> Bet:
    return Bet(
        signal_id=signal.signal_id,
        strategy=signal.strategy,
        home=signal.home,
        away=signal.away,
        kickoff=signal.kickoff,
        outcome=signal.outcome,
        bookmaker=signal.bookmaker,
        odds=signal.odds,
        probability=signal.probability,
        stake=signal.stake,
        priced_at=priced_at,
        commission=signal.commission,
        neutral=signal.match.neutral,
        competition=signal.match.competition,
        pool=signal.pool,
    )
