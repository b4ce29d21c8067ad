"""The desk: batches of prices and the time in, signals and ledger facts out."""

import math
from collections.abc import Container
from datetime import date
from typing import NamedTuple

import numpy as np

from ...models.betting.messages import Explanation, Signal, UnmatchedName
from ...models.betting.prices import unpack
from ...models.betting.reasons import Why
from ...models.betting.settings import BettingSettings
from ...models.events import kickoff_on
from ...models.ledger import FORMAT, Record
from ...models.system import Ints
from ..fixtures import DAY
from ..history import Changes
from ..ratings import Ratings
from .bets import Bets
from .board import Board
from .closing import QUIET, Closer
from .explaining import Explainer
from .markets import Markets
from .outlooks import Outlooks
from .signalling import VERSIONS_AN_EPOCH, Signaller
from .unmatched import Unmatched

#: A coming match that nobody has quoted for this long is forgotten.
ABANDONED_AFTER = 30 * DAY


class Priced(NamedTuple):
    signals: list[Signal]
    #: Bets placed and markets closed, for the ledger.
    record: Record | None


class Desk:
    def __init__(self, ratings: Ratings, markets: Markets, bets: Bets, settings: BettingSettings) -> None:
        self._board = Board(ratings.history.teams)
        self._outlooks = Outlooks(self._board, ratings, markets, settings)
        self._signaller = Signaller(self._board, self._outlooks, ratings, bets, settings.max_quote_age)
        self._closer = Closer(self._board, ratings.history, settings)
        self._explainer = Explainer(self._board, self._outlooks, self._signaller, ratings)
        self._unmatched = Unmatched(self._board, ratings)
        #: The number of takeovers in the ledger.
        self.epoch = 0
        #: The matches that had not kicked off when last priced, and when their prices last changed.
        self._coming: dict[int, float] = {}
        #: Signals to withdraw, unless the next pricing opens them.
        self._owed: dict[str, Signal] = {}
        self._wake, self._quiet = math.inf, QUIET
        #: Any result moves the paper's bins a little, and so every forecast. Matches of other teams are
        #: priced again for that at most once in this many seconds.
        self.sweep_every = 0.0
        self._swept_at, self._needs_sweep = -math.inf, False

    @property
    def latest(self) -> float:
        """The latest time on any quote so far; -inf before the first."""
        return self._board.latest

    @property
    def refused(self) -> int:
        """The number of quotes ignored because the board was at one of its limits."""
        return self._board.refused

    def take(self, batch: bytes, now: float) -> None:
        """Takes in a message from `pack` or `snapshot`. Raises ValueError if it is neither."""
        self._board.take(unpack(batch), now)
        # The event clock stands still between events, so there is no waiting for quiet.
        self._wake, self._quiet = -math.inf, 0.0 if now == math.inf else QUIET

    def price(self, now: float) -> Priced:
        """What has changed for consumers and for the ledger since the last call."""
        if now < self._wake or now == -math.inf:
            return Priced([], None)
        now, board = float(now), self._board
        self._refresh(now)
        if self._needs_sweep and abs(now - self._swept_at) >= self.sweep_every:
            self._swept_at, self._needs_sweep = now, False
            self._outlooks.forecast_again(self._coming_numbers())
        signals, bets, markets = [], [], []
        if len(due := np.flatnonzero(board.wake <= now)):
            is_touched, gathered = board.wake[due] == -np.inf, board.gather(due)
            has_passed = gathered.kickoffs <= now
            live = self._still_coming(due, is_touched, has_passed, now)
            if len(live):
                gathered = gathered if len(live) == len(due) else board.gather(live)
                picks, ages = self._outlooks.picks(live, gathered, self._signaller.shown.take(live, 0), now)
                self._outlooks.rows["has_prices"][live] = ages < np.inf
                signals, bets = self._signaller.announce(live, picks, ages, gathered.kickoffs, now)
                self._drop(self._abandoned(live[ages == np.inf], now))
            if has_passed.any():
                markets, done = self._closer.attend(due[has_passed], is_touched[has_passed], now, self._quiet)
                self._drop(done)
        if self._owed:
            signals += self._settle_debts(now)
        sweep_at = self._swept_at + self.sweep_every if self._needs_sweep else np.inf
        self._wake = float(board.wake.min(initial=sweep_at))
        return Priced(signals, Record(format=FORMAT, markets=markets, bets=bets) if markets or bets else None)

    def _refresh(self, now: float) -> None:
        self._outlooks.refresh(now)
        self._signaller.make_room()

    def _still_coming(self, due: Ints, is_touched: np.ndarray, has_passed: np.ndarray, now: float) -> Ints:
        """Updates `_coming`. Returns the due matches that are in it or have just left it."""
        quoted = due[is_touched & ~has_passed].tolist()
        self._coming.update(dict.fromkeys(quoted, now))
        self._closer.forget(quoted)
        if not has_passed.any():
            return due
        started = [
            number for number in due[has_passed].tolist() if self._coming.pop(number, None) is not None
        ]
        return np.sort(np.append(due[~has_passed], started)) if started else due[~has_passed]

    def _abandoned(self, unpriced: Ints, now: float) -> list[int]:
        gone = []
        for number in unpriced.tolist():
            if (end := self._coming.get(number, math.inf) + ABANDONED_AFTER) <= now:
                gone.append(number)
                del self._coming[number]
            self._board.wake[number] = min(self._board.wake[number], end)
        return gone

    def _drop(self, numbers: list[int]) -> None:
        if numbers:
            self._unmatched.remember(numbers)
            self._signaller.forget(numbers)
            self._board.drop(numbers)

    def _settle_debts(self, now: float) -> list[Signal]:
        for signal in self._signaller.open.values():
            self._owed.pop(signal.signal_id, None)
        owed, self._owed, withdrawals = self._owed, {}, []
        for signal in owed.values():
            about = self._explainer.explain(
                signal.pool, signal.home, signal.away, now, signal.kickoff.timestamp()
            )
            why = Why[about.strategies[signal.strategy].code.upper()]
            withdrawals.append(
                self._signaller.withdrawal(signal, Why.MERGED if why == Why.OPEN else why, now)
            )
        return withdrawals

    def lead(self, now: float) -> None:
        """Makes the next `price` say again all that an earlier leader may have left unsaid."""
        self._signaller.version = max(self._signaller.version, self.epoch * VERSIONS_AN_EPOCH)
        known = {signal.signal_id: signal for signal in (*self._owed.values(), *self._signaller.start_over())}
        # A signal with no bet in the ledger was never published.
        self._owed = {
            one.signal_id: known.get(one.signal_id, one) for one in self._signaller.ledgers_signals(now)
        }
        self._board.rouse(self._coming_numbers())
        self._closer.reopen()
        self._wake = -math.inf

    def snapshot(self) -> list[bytes]:
        """Every price that is not yet summed up in the ledger, for `take`."""
        matches, recorded, wake = self._board.matches, self._closer.recorded, self._board.wake
        return self._board.snapshot(
            match for number, match in matches.items() if number not in recorded or wake[number] == -np.inf
        )

    def _coming_numbers(self) -> Ints:
        return np.fromiter(self._coming, np.intp, len(self._coming))

    def history_changed(self, changes: Changes) -> None:
        if changes.moved and self._board.matches:
            self._owed |= {signal.signal_id: signal for signal in self._signaller.start_over()}
            self._closer.forget(list(self._board.matches))
            self._coming.clear()
            self._board.regroup()
            self._wake = -math.inf
        elif self._coming:
            self._outlooks.ledger_changed(coming := self._coming_numbers(), changes)
            self._wake = min(self._wake, self._board.wake[coming].min())

    def ratings_changed(self, changes: Changes, teams: Ints) -> None:
        self._signaller.ratings_changed(teams)
        if self._coming:
            # Again, since a match priced during the fold was looked up against the ratings before it.
            self._outlooks.ledger_changed(coming := self._coming_numbers(), changes)
            self._outlooks.ratings_changed(coming, teams, everything=bool(changes.moved))
            self._wake, self._needs_sweep = -math.inf, True

    def open_signals(self) -> list[Signal]:
        """As last published, by kick-off."""
        return sorted(self._signaller.open.values(), key=lambda signal: (signal.kickoff, signal.signal_id))

    def why(self, pool: str, home: str, away: str, now: float, day: date | None = None) -> Explanation:
        """Why each strategy has no signal on these teams' match: that day's, or else their next."""
        self._refresh(now)
        time = None if day is None else kickoff_on(day).timestamp()
        return self._explainer.explain(pool, home, away, float(now), time)

    def unmatched(
        self, limit: int = 20, skip: Container[tuple[str, str]] = (), least: int = 1
    ) -> list[UnmatchedName]:
        """The names that quotes use most, at `least` so often, and that no rated team goes by."""
        return self._unmatched.commonest(limit, skip, least)
