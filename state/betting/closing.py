"""Turning the prices of matches that have kicked off into the ledger's markets, and then forgetting them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...models.betting import pooling
from ...models.betting.settings import BettingSettings
from ...models.betting.strategies import consensus
from ...models.events import Quote
from ...models.ledger import Market
from ...models.names import name_key
from ...models.system import Ints
from ..history import History, moment
from ..teams import Teams
from .board import Board, Quoted
from .shelves import CLOSING, EARLY, LATE, NONE

#: Seconds without a new price before an old match is closed, since its quotes may span batches.
QUIET = 1.5
#: Seconds between looks for a closed match's market in the ledger.
RECHECK = 1.0
#: Seconds for which its prices are then kept, in case stragglers add to them, and for how many matches.
KEEP, MAX_KEPT = 600.0, 10_000
#: The most closed matches that wait for the ledger. Only a follower whose leader is gone comes near it.
MAX_UNRECORDED = 150_000
#: A line judges the opinions only if it is at least this much later.
LATER = 1800.0
_FLAGGED = 10_000.0
_CHUNK = 20_000


class _View(NamedTuple):
    """Some of each match's prices, summed up. Match i's opinions are `ends[i]:ends[i + 1]`."""

    kickoffs: list[float]
    counts: list[int]
    lines: list[list[float]]
    times: list[float]
    ends: list[int]
    books: list[str]
    opinions: bytes

    def has_line(self, i: int) -> bool:
        return self.ends[i] < self.ends[i + 1]


def _view(board: Board, numbers: Ints, low: int, high: int, settings: BettingSettings) -> _View:
    prices, starts, kickoffs = board.gather(numbers, low, high)
    benchmark = board.books.numbers.get(name_key(settings.benchmark), NONE)
    lines, times, opinions, ends = consensus(prices, starts, benchmark, float(settings.max_quote_age))
    return _View(
        kickoffs.tolist(),
        (starts[1:] - starts[:-1]).tolist(),
        lines.round(6).tolist(),
        times.tolist(),
        ends.tolist(),
        [board.books.names[book] for book in prices["book"][opinions].tolist()],
        pooling.stored(prices["chances"][opinions]),
    )


def markets_of(board: Board, numbers: Ints, settings: BettingSettings) -> list[Market | None]:
    """Each match's market, or None without an opinion. It depends on that match's quotes alone.

    The line comes from the quotes flagged as closing, or else the last prices, or else (when those were
    suspended) the early ones. The opinions to learn from are the early prices, or else the last.
    """
    flagged, last, early = (
        _view(board, numbers, *shelves, settings)
        for shelves in ((CLOSING, CLOSING), (EARLY, LATE), (EARLY, EARLY))
    )
    markets: list[Market | None] = []
    for i, number in enumerate(numbers.tolist()):
        final = flagged if flagged.has_line(i) else last if last.has_line(i) else early
        if not final.has_line(i):
            markets.append(None)
            continue
        match, kickoff, first = board.matches[number], last.kickoffs[i], early if early.has_line(i) else last
        priced_at = max(kickoff, final.times[i]) if final is flagged else final.times[i]
        # Any further quote adds to this, so a market from part of a match's quotes gives way to the whole.
        evidence = _FLAGGED * flagged.counts[i] * (final is flagged) + last.counts[i] + early.counts[i]
        evidence += round(1 / (2 + (kickoff - last.times[i]) / 3600), 6)
        start, end = first.ends[i], first.ends[i + 1]
        markets.append(
            Market(
                match.listing.home,
                match.listing.away,
                moment(kickoff),
                (final.lines[i][0], final.lines[i][1], final.lines[i][2]),
                evidence,
                match.neutral,
                match.listing.pool,
                priced_at,
                tuple(first.books[start:end]),
                first.opinions[start * pooling.OPINION_BYTES : end * pooling.OPINION_BYTES],
                priced_at - first.times[i] >= LATER,
            )
        )
    return markets


def close_all(quotes: Sequence[Quote], teams: Teams, settings: BettingSettings) -> list[Market]:
    """The markets that a desk would write, once every one of these matches had kicked off."""
    board = Board.of(quotes, teams)
    numbers = np.arange(len(board.matches))
    parts = (markets_of(board, numbers[start : start + _CHUNK], settings) for start in numbers[::_CHUNK])
    return [market for part in parts for market in part if market]


class Closer:
    """A passed match waits until it is quiet, is offered to the ledger, and is kept a while once recorded."""

    def __init__(self, board: Board, history: History, settings: BettingSettings) -> None:
        self._board, self._history, self._teams, self._settings = board, history, history.teams, settings
        #: Match numbers, oldest first. An offered match has its market's kick-off and evidence.
        self._offered: dict[int, tuple[float, float]] = {}
        self.recorded: dict[int, None] = {}

    def reopen(self) -> None:
        """Makes every match that the ledger may lack due to be offered again."""
        self._board.rouse(np.array(list(self._offered), np.intp))
        self._offered.clear()

    def forget(self, numbers: list[int]) -> None:
        for number in numbers:
            self._offered.pop(number, None)
            self.recorded.pop(number, None)

    def attend(
        self, numbers: Ints, is_touched: np.ndarray, now: float, quiet: float
    ) -> tuple[list[Market], list[int]]:
        """Moves these passed matches on. Returns the markets to append, and the matches to drop."""
        wake, touched = self._board.wake, numbers[is_touched].tolist()
        self.forget(touched)
        if quiet:
            wake[touched], numbers = now + quiet, numbers[~is_touched]
        to_close, to_drop = [], []
        for number in numbers.tolist():
            if number in self.recorded:
                to_drop.append(number)
            elif number in self._offered:
                self._check(self._board.matches[number], now)
            else:
                to_close.append(number)
        markets = self._close(to_close, now) if to_close else []
        self.forget(to_drop)
        for held, limit in ((self.recorded, MAX_KEPT), (self._offered, MAX_UNRECORDED)):
            if len(held) > limit:
                oldest = list(held)[: len(held) - limit * 9 // 10]
                self.forget(oldest)
                to_drop += oldest
        return markets, to_drop

    def _close(self, numbers: list[int], now: float) -> list[Market]:
        markets = []
        for number, market in zip(
            numbers, markets_of(self._board, np.array(numbers), self._settings), strict=True
        ):
            self._offered[number] = (market.kickoff.timestamp(), market.evidence) if market else (0.0, 0.0)
            if not self._check(self._board.matches[number], now) and market:
                markets.append(market)
        return markets

    def _check(self, match: Quoted, now: float) -> bool:
        """Whether the ledger has all that the match has to offer."""
        (kickoff, evidence), listing = self._offered[match.number], match.listing
        home, away = (
            self._teams.find(listing.pool, listing.home),
            self._teams.find(listing.pool, listing.away),
        )
        known = (
            None
            if home is None or away is None
            else self._history.filed_market(home, away, kickoff, match.neutral)
        )
        if is_recorded := evidence <= (known.evidence if known else 0):
            del self._offered[match.number]
            self.recorded[match.number] = None
        self._board.wake[match.number] = now + (KEEP if is_recorded else RECHECK)
        return is_recorded
