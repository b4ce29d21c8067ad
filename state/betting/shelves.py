"""Each bookmaker's latest prices, as linked lists in one array: a match costs only what it holds."""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ...models.betting.strategies import PRICE, Prices
from ...models.system import Floats, Ints

#: A listing's shelves. The early prices are kept beside the late ones, to learn who saw the line coming.
EARLY, LATE, CLOSING = range(3)
EARLY_SECONDS = 3600.0
#: A quote dated further ahead of the clock than this is dated at its arrival.
CLOCK_TOLERANCE = 10.0
MAX_PRICES_A_LISTING = 750
NONE = -1

LISTING = np.dtype(
    [
        ("kickoff", "f8"),
        ("quotes", "i8"),
        ("first", "i4", 3),  # on each shelf
        ("size", "i4"),
        ("match", "i4"),
        ("next", "i4"),  # of the same match
        ("flipped", "?"),  # the other way round from its match, at a neutral venue
    ],
    align=True,
)
#: One beside each price, apart from it so that a walk stays in the cache. Shelves are in order of `rank`.
LINK = np.dtype([("book", "i4"), ("next", "i4")])
Listings = Links = NDArray[Any]


@njit(cache=True)
def store(
    rows: NDArray[np.void],
    chances: Floats,
    listing_of: Ints,
    book_of: Ints,
    now: float,
    wins_ties: bool,
    listings: Listings,
    prices: Prices,
    links: Links,
    rank: Ints,
    free: int,
    wake: Floats,
) -> tuple[int, int, int, float]:
    """Keeps each bookmaker's latest price, and wakes the matches that changed. Returns the first free
    place, the number of places taken, the number of quotes past a limit, and the latest time."""
    taken, refused, latest = 0, 0, -np.inf
    for i in range(len(rows)):
        row, number, book = rows[i], listing_of[rows[i]["listing"]], book_of[rows[i]["book"]]
        at = now if row["at"] > now + CLOCK_TOLERANCE else row["at"]
        latest = max(latest, at)
        if number == NONE or book == NONE:
            refused += 1
            continue
        listing = listings[number]
        if row["at"] >= listing["kickoff"] and not row["closing"]:
            continue
        shelf = CLOSING if row["closing"] else EARLY if at <= listing["kickoff"] - EARLY_SECONDS else LATE
        before, place = NONE, listing["first"][shelf]
        while place != NONE and rank[links[place]["book"]] < rank[book]:
            before, place = place, links[place]["next"]
        if place == NONE or links[place]["book"] != book:
            if free == NONE or listing["size"] >= MAX_PRICES_A_LISTING:
                refused += 1
                continue
            following, place, free, taken = place, free, links[free]["next"], taken + 1
            links[place]["book"], links[place]["next"] = book, following
            if before == NONE:
                listing["first"][shelf] = place
            else:
                links[before]["next"] = place
            listing["size"] += 1
        elif at < prices[place]["at"] or (at == prices[place]["at"] and not wins_ties):
            continue
        price = prices[place]
        price["at"], price["commission"], price["book"] = at, row["commission"], book
        for outcome in range(3):
            price["odds"][outcome], price["chances"][outcome] = row["odds"][outcome], chances[i, outcome]
        listing["quotes"] += 1
        wake[listing["match"]] = -np.inf
    return free, taken, refused, latest


@njit(cache=True)
def release(numbers: Ints, listings: Listings, links: Links, free: int) -> tuple[int, int]:
    """Empties these listings. Returns the first free place and the number of places freed."""
    freed = 0
    for number in numbers:
        for shelf in range(3):
            place = int(listings[number]["first"][shelf])
            while place != NONE:
                following = int(links[place]["next"])
                links[place]["next"], free, place, freed = free, place, following, freed + 1
    return free, freed


@njit(cache=True)
def gather(
    firsts: Ints, low: int, high: int, listings: Listings, prices: Prices, links: Links, rank: Ints
) -> tuple[Prices, Ints, Floats]:
    """For matches given by their first listings: each bookmaker's latest price on shelves `low` to `high`,
    the way round that the match is and in order of `rank`; where each match's prices start; and its
    kick-off, the earliest that those prices give. Prices from that time on are in play, and left out."""
    size = 0
    for number in firsts:
        while number != NONE:
            size, number = size + listings[number]["size"], listings[number]["next"]
    out, starts, kickoffs = np.empty(size, PRICE), np.zeros(len(firsts) + 1, np.int64), np.empty(len(firsts))
    places, sources = np.empty(size, np.int64), np.empty(size, np.int64)
    for match in range(len(firsts)):
        count, number, listed = 0, firsts[match], np.inf
        while number != NONE:
            listed = min(listed, listings[number]["kickoff"])
            for shelf in range(low, high + 1):
                place = listings[number]["first"][shelf]
                while place != NONE:
                    i = count
                    while i and rank[links[places[i - 1]]["book"]] >= rank[links[place]["book"]]:
                        i -= 1
                    if i == count or links[places[i]]["book"] != links[place]["book"]:
                        for j in range(count, i, -1):
                            places[j], sources[j] = places[j - 1], sources[j - 1]
                        places[i], sources[i], count = place, number, count + 1
                    elif prices[place]["at"] > prices[places[i]]["at"]:
                        places[i], sources[i] = place, number
                    place = links[place]["next"]
            number = listings[number]["next"]
        kickoff, end = np.inf if count else listed, starts[match]
        for i in range(count):
            kickoff = min(kickoff, listings[sources[i]]["kickoff"])
        for i in range(count):
            if low == CLOSING or prices[places[i]]["at"] < kickoff:
                out[end] = prices[places[i]]
                if listings[sources[i]]["flipped"]:
                    odds, chances = out[end]["odds"], out[end]["chances"]
                    odds[0], odds[2], chances[0], chances[2] = odds[2], odds[0], chances[2], chances[0]
                end += 1
        starts[match + 1], kickoffs[match] = end, kickoff
    return out[: starts[-1]], starts, kickoffs


@njit(cache=True)
def contents(numbers: Ints, listings: Listings, links: Links) -> Ints:
    """For every price of these listings: its listing's index in `numbers`, its shelf and its place."""
    size = end = 0
    for number in numbers:
        size += listings[number]["size"]
    out = np.empty((size, 3), np.int64)
    for i in range(len(numbers)):
        for shelf in range(3):
            place = listings[numbers[i]]["first"][shelf]
            while place != NONE:
                out[end, 0], out[end, 1], out[end, 2] = i, shelf, place
                end, place = end + 1, links[place]["next"]
    return out
