"""The ledger's markets: closing lines to grade bets by, and the weights that their opinions teach."""

from array import array
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ...models.betting import pooling
from ...models.betting.messages import OUTCOMES
from ...models.betting.pooling import FIRST_BOOK, MODEL, OPINION
from ...models.bins import outcomes
from ...models.ledger import Market
from ...models.names import name_key
from ...models.system import Floats, Ints, Matches
from ..fixtures import Fixture
from ..history import Changes, FiledMarket, History
from ..ratings import Ratings, Refold
from ..timeline import with_room

#: The forecast that is pooled with the bookmakers.
POOLED_MODEL = "informed"
#: Bookmakers after this many have no weight of their own, only their share of the mean.
MAX_WEIGHTED = 250
_YEAR = 365.25
_YEARS_KEPT = 12
_CHUNK = 20_000
_LINK = np.dtype([("market", "i4"), ("host", "i4"), ("home", "f8"), ("draw", "f8"), ("away", "f8")])
_UNLINKED = (0, 0, 0.0, 0.0, 0.0)


class Markets:
    """`add` beside the history, `unlearn` and `learn` around the ratings' fold, then `commit`."""

    def __init__(self, history: History, ratings: Ratings) -> None:
        self._history, self._ratings = history, ratings
        #: By market number, from 1. Its opinions end at `_ends[number]`.
        self._priced_at = array("d", [0])
        self._is_later, self._ends = array("b", [0]), array("q", [0])
        self._opinions, self._columns = bytearray(), array("h")
        self._column_of: dict[str, int] = {}
        self._line_up = lru_cache(maxsize=1024)(self._number_books)
        #: By report number: its market, or 0.
        self._links = np.zeros(0, _LINK)
        self._sums: dict[int, Ints] = {}
        self._width = FIRST_BOOK
        self._has_learnt = False
        self._weights = np.zeros(FIRST_BOOK)
        #: Changes whenever the weights do.
        self.edition = 0

    def add(self, markets: Sequence[Market]) -> None:
        for market in markets:
            if len(market.opinions) == len(market.books) * pooling.OPINION_BYTES:
                self._opinions += market.opinions
                self._columns += self._line_up(market.books)
            self._ends.append(len(self._columns))
            self._is_later.append(market.is_later)
            self._priced_at.append(market.priced_at)

    def _number_books(self, books: tuple[str, ...]) -> "array[int]":
        for key in map(name_key, books):
            if key not in self._column_of and len(self._column_of) < MAX_WEIGHTED:
                self._column_of[key] = FIRST_BOOK + len(self._column_of)
        return array("h", [self._column_of.get(name_key(book), -1) for book in books])

    def of(self, fixture: Fixture) -> FiledMarket | None:
        return self._history.filed_market(fixture.home, fixture.away, fixture.time, fixture.neutral)

    def closing(self, market: FiledMarket, home: int, outcome: int, priced_at: float) -> float | None:
        """The line's chance of an outcome, if it is later than the prices from which the bet was chosen."""
        if self._priced_at[market.number] <= priced_at:
            return None
        return market.chances[outcome if market.home == home else 2 - outcome]

    def unlearn(self, refold: Refold) -> None:
        self._tally(refold, self._ratings.parameters, -1)

    def learn(self, refold: Refold, changes: Changes) -> None:
        if (reports := len(self._history.reports)) > (known := len(self._links)):
            self._links = with_room(self._links, known, reports)
            self._links[known:] = _UNLINKED
        if len(self._ends) > 1 and changes.risen:
            found = map(self.of, changes.risen)
            links = ((one.number, one.home, *one.chances) if one else _UNLINKED for one in found)
            self._links[[report.number for report in changes.risen]] = np.fromiter(links, _LINK)
        self._tally(refold, refold.parameters or self._ratings.parameters, 1)

    def _tally(self, refold: Refold, parameters: list[tuple[float, ...]], sign: int) -> None:
        if not (self._columns and (len(refold.added) or refold.removed or refold.parameters)):
            return
        if (extra := FIRST_BOOK + len(self._column_of) - self._width) > 0:
            self._sums = {year: np.pad(sums, (0, extra)) for year, sums in self._sums.items()}
            self._width += extra
        timeline = self._ratings.timeline
        for start in range(refold.start, len(timeline), _CHUNK):
            matches = timeline.matches[start : start + _CHUNK]
            if len(quoted := np.flatnonzero(self._links["market"][matches["report"]])):
                forecasts = self._ratings.past_forecast(POOLED_MODEL, start + quoted, parameters)
                self._count(matches.take(quoted), forecasts, sign)

    def _count(self, matches: Matches, forecasts: Floats, sign: int) -> None:
        links = self._links.take(matches["report"])
        numbers, targets = links["market"], np.eye(3)[outcomes(matches)]
        if (flipped := links["host"] != matches["home"]).any():
            forecasts[flipped], targets[flipped] = forecasts[flipped, ::-1], targets[flipped, ::-1]
        is_later = np.frombuffer(self._is_later, np.bool_)[numbers]
        for outcome, name in enumerate(OUTCOMES):
            np.copyto(targets[:, outcome], links[name], where=is_later)
        worth = np.where(is_later, pooling.LINE_WORTH, 1.0)
        spans = np.frombuffer(self._ends, np.int64)[np.column_stack((numbers - 1, numbers))]
        columns, opinions = np.frombuffer(self._columns, np.int16), np.frombuffer(self._opinions, OPINION)
        years = (matches["day"] // _YEAR).astype(int)
        for year in sorted(set(years.tolist())):
            if year not in self._sums:
                self._sums[year] = np.zeros((self._width, self._width), np.int64)
            own = (years == year) & (spans[:, 0] < spans[:, 1])
            pooling.tally(
                self._sums[year],
                sign,
                spans[own],
                columns,
                opinions.reshape(-1, 2),
                forecasts[own],
                targets[own],
                worth[own],
            )
        self._has_learnt = True

    def commit(self) -> None:
        if self._has_learnt:
            self._has_learnt = False
            years = sorted(year for year, sums in self._sums.items() if sums[0, 0])[-_YEARS_KEPT:]
            aged = np.zeros((self._width, self._width))
            for year in years:
                aged += self._sums[year] * pooling.YEARLY_DECAY ** (years[-1] - year)
            self._weights, self.edition = pooling.solve(aged), self.edition + 1

    @property
    def model_weight(self) -> float:
        return float(self._weights[MODEL])

    def weights(self) -> dict[str, float]:
        """Each bookmaker's β, by its name key, once something is learnt of it."""
        weights = self._weights.tolist()[FIRST_BOOK:]
        return {key: weight for key, weight in zip(self._column_of, weights, strict=False) if weight}
