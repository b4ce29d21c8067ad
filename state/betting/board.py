"""The quoted matches and their prices. Taking a batch again changes nothing."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from ...models.betting.margins import fair_chances
from ...models.betting.prices import ROW, Batch, Listing, columns, read_listing, split
from ...models.betting.strategies import PRICE, Prices
from ...models.events import AVERAGE_PRICE, BEST_PRICE, Quote
from ...models.names import name_key, tidy
from ...models.system import Floats, Ints
from ..fixtures import same_day
from ..teams import Teams
from ..timeline import with_room
from . import shelves
from .shelves import CLOSING, EARLY, LATE, LINK, LISTING, NONE

#: Quotes past these limits are counted in `Board.refused` and ignored.
MAX_LISTINGS, MAX_PRICES, MAX_BOOKS, MAX_LISTINGS_A_MATCH = 250_000, 3_000_000, 5_000, 200


class Quoted(Struct, gc=False, eq=False):
    """A match, the way round and as spelt in its first listing. `sides` are its teams' name keys."""

    number: int
    listing: Listing
    sides: tuple[str, str]
    kickoff: float
    neutral: bool
    competition: str | None
    listings: tuple[int, ...] = ()

    @property
    def pair(self) -> tuple[str, ...]:
        return self.listing.pool, *sorted(self.sides)


class Gathered(NamedTuple):
    prices: Prices
    starts: Ints
    kickoffs: Floats


class Books:
    """The bookmakers, numbered. `rank` orders them by name, so that no tie depends on who was seen first."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.keys: list[str] = []
        self.numbers: dict[str, int] = {}
        self.rank = np.empty(0, np.intp)
        self.number_all((BEST_PRICE, AVERAGE_PRICE))

    def number_all(self, names: Iterable[str]) -> Ints:
        numbers = np.array([self._number(name) for name in names], np.int64)
        if len(self.rank) < len(self.keys):
            # The best price comes last: it is one of the bookmakers' prices, and a name is of more use.
            self.rank = np.argsort(np.argsort(self.keys))
            self.rank[0] = len(self.keys)
        return numbers

    def _number(self, name: str) -> int:
        key = name_key(name)
        if key not in self.numbers and len(self.keys) < MAX_BOOKS:
            self.numbers[key] = len(self.keys)
            self.names.append(tidy(name))
            self.keys.append(key)
        return self.numbers.get(key, NONE)


class Board:
    def __init__(self, teams: Teams, limited: bool = True) -> None:
        self._teams, self._limited = teams, limited
        self.books = Books()
        self.matches: dict[int, Quoted] = {}
        #: By match number: when it next needs a look; -inf once its prices have changed.
        self.wake = np.empty(0)
        #: The matches listed or relisted since the desk last emptied this.
        self.fresh: list[Quoted] = []
        self.latest = -np.inf
        self.refused = 0
        self._pairs: dict[tuple[str, ...], tuple[Quoted, ...]] = {}
        self._firsts = np.empty(0, np.int64)
        self._listings = np.empty(0, LISTING)
        self._numbers: dict[bytes, int] = {}
        self._keys: dict[int, bytes] = {}
        self._spare_listings: list[int] = []
        self._spare_matches: list[int] = []
        self._prices, self._links = np.empty(0, PRICE), np.empty(0, LINK)
        self._free, self._used = NONE, 0

    @classmethod
    def of(cls, quotes: Sequence[Quote], teams: Teams) -> "Board":
        """A board of all these quotes, whose matches are numbered from 0."""
        board = cls(teams, limited=False)
        for start in range(0, len(quotes), 20_000):
            board.take(columns(quotes[start : start + 20_000], np.inf), np.inf)
        return board

    def take(self, batch: Batch, now: float) -> None:
        rows, known = batch.rows, self._numbers.get
        numbers = [self._list(key) if (number := known(key)) is None else number for key in batch.listings]
        books = self.books.number_all(batch.books)
        self._make_room(self._used + len(rows))
        self._free, taken, refused, latest = shelves.store(
            rows,
            fair_chances(rows["odds"].copy()),
            np.array(numbers, np.int64),
            books,
            float(min(now, batch.received)),
            not batch.is_snapshot,
            self._listings,
            self._prices,
            self._links,
            self.books.rank,
            self._free,
            self.wake,
        )
        self._used, self.refused, self.latest = (
            self._used + taken,
            self.refused + refused,
            max(self.latest, latest),
        )

    def _make_room(self, needed: int) -> None:
        size = len(self._prices)
        if needed > size and not (self._limited and size >= MAX_PRICES):
            self._prices = with_room(self._prices, size, needed)
            self._links = with_room(self._links, size, needed)
            self._links["next"][size:] = np.arange(size + 1, len(self._prices) + 1)
            self._links["next"][-1], self._free = self._free, size

    def key_of(self, pool: str, name: str) -> str:
        """What the name has in common with every other name of its team."""
        team = self._teams.find(pool, name)
        return name_key(name if team is None else self._teams.names[team])

    def between(self, pool: str, sides: tuple[str, str]) -> tuple[Quoted, ...]:
        """The matches of these two teams, either way round."""
        return self._pairs.get((pool, *sorted(sides)), ())

    def _list(self, key: bytes) -> int:
        if self._limited and len(self._keys) >= MAX_LISTINGS:
            return NONE
        listing = read_listing(key)
        kickoff = listing.kickoff.timestamp()
        match, flipped = self._match_for(listing, kickoff)
        if len(match.listings) >= MAX_LISTINGS_A_MATCH:
            return NONE
        number = self._spare_listings.pop() if self._spare_listings else len(self._keys)
        self._listings = with_room(self._listings, number, number + 1)
        self._listings[number] = kickoff, 0, NONE, 0, match.number, self._firsts[match.number], flipped
        self._numbers[key], self._keys[number] = number, key
        self._attach(match, number)
        return number

    def _attach(self, match: Quoted, listing: int) -> None:
        match.listings += (listing,)
        self._firsts[match.number], self.wake[match.number] = listing, -np.inf
        self.fresh.append(match)

    def _match_for(self, listing: Listing, kickoff: float) -> tuple[Quoted, bool]:
        sides = self.key_of(listing.pool, listing.home), self.key_of(listing.pool, listing.away)
        others = self.between(listing.pool, sides)
        for match in others:
            if (match.sides == sides or match.neutral or listing.neutral) and same_day(
                match.kickoff, kickoff
            ):
                match.neutral |= listing.neutral
                match.competition = match.competition or listing.competition
                return match, match.sides != sides
        number = self._spare_matches.pop() if self._spare_matches else len(self.matches)
        if number == len(self.wake):
            self._firsts = with_room(self._firsts, number, number + 8)
            self.wake = with_room(self.wake, number, number + 8)
            self.wake[number:] = np.inf
        match = self.matches[number] = Quoted(
            number, listing, sides, kickoff, listing.neutral, listing.competition
        )
        self._firsts[number], self._pairs[match.pair] = NONE, (*others, match)
        return match, False

    def regroup(self) -> None:
        """Sorts the listings into matches anew, after an alias. The matches get other numbers."""
        self.matches, self._pairs, self._spare_matches, self.fresh = {}, {}, [], []
        self.wake[:] = np.inf
        for number, key in self._keys.items():
            row = self._listings[number]
            match, flipped = self._match_for(read_listing(key), float(row["kickoff"]))
            row["match"], row["next"], row["flipped"] = match.number, self._firsts[match.number], flipped
            self._attach(match, number)

    def drop(self, numbers: list[int]) -> None:
        listings: list[int] = []
        for number in numbers:
            match = self.matches.pop(number)
            listings += match.listings
            pair = match.pair
            if others := tuple(other for other in self._pairs.pop(pair) if other is not match):
                self._pairs[pair] = others
        for listing in listings:
            del self._numbers[self._keys.pop(listing)]
        self._free, freed = shelves.release(
            np.array(listings, np.int64), self._listings, self._links, self._free
        )
        self._used -= freed
        self._spare_listings += listings
        self._spare_matches += numbers
        self.wake[numbers] = np.inf

    def rouse(self, numbers: Ints) -> None:
        """Makes these matches due for a look, without saying that their prices changed."""
        self.wake[numbers] = np.minimum(self.wake[numbers], -1e18)

    def gather(self, numbers: Ints, low: int = EARLY, high: int = LATE) -> Gathered:
        """These matches' prices: by default, the ones on offer."""
        firsts = self._firsts[numbers]
        return Gathered(
            *shelves.gather(firsts, low, high, self._listings, self._prices, self._links, self.books.rank)
        )

    def quotes_for(self, match: Quoted) -> int:
        return sum(int(self._listings[number]["quotes"]) for number in match.listings)

    def snapshot(self, matches: Iterable[Quoted]) -> list[bytes]:
        numbers = [number for match in matches for number in match.listings]
        listing, shelf, place = shelves.contents(np.array(numbers, np.int64), self._listings, self._links).T
        rows = np.empty(len(place), ROW)
        for field in ("at", "odds", "commission", "book"):
            rows[field] = self._prices[field][place]
        rows["listing"], rows["closing"] = listing, shelf == CLOSING
        keys = [self._keys[number] for number in numbers]
        return split(Batch(keys, self.books.names, rows.tobytes(), np.inf, is_snapshot=True))
