"""The pi-ratings paper's forecast (§4): how matches with a like rating difference have ended."""

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple
from numpy.typing import NDArray

from .system import Binned, Floats, Ints, Matches

#: A bin with fewer matches than this borrows from its neighbours.
MIN_MATCHES = 30


def outcomes(matches: Matches) -> Ints:
    """The index of each match's outcome in (home, draw, away)."""
    return 1 - np.sign(matches["home_goals"] - matches["away_goals"])


class Chances(Struct, frozen=True, gc=False):
    """A bin's outcome frequencies; NaN while the whole pool has too few matches."""

    home: float
    draw: float
    away: float


def chances(counts: list[list[int]], index: int) -> Chances:
    """The paper chose its bins so that each was well filled. While one is thin, or lacks an outcome, it
    is widened on both sides until it is not: a certainty drawn from three matches is no forecast.
    """
    low = high = index
    home, draw, away = counts[index]
    while (total := home + draw + away) < MIN_MATCHES or not (home and draw and away):
        low, high = low - 1, high + 1
        if low < 0 and high >= len(counts):
            return Chances(np.nan, np.nan, np.nan)
        wins, draws, defeats = counts[low] if low >= 0 else (0, 0, 0)
        home, draw, away = home + wins, draw + draws, away + defeats
        wins, draws, defeats = counts[high] if high < len(counts) else (0, 0, 0)
        home, draw, away = home + wins, draw + draws, away + defeats
    return Chances(home / total, draw / total, away / total)


def frequencies(counts: Ints) -> Floats:
    """Every bin's H/D/A, from its counts."""
    rows = counts.tolist()
    return np.array([astuple(chances(rows, index)) for index in range(len(rows))])


class Bins:
    """Outcome counts for each pool and bin. Neutral matches are not counted: a bin holds home advantage."""

    def __init__(self, rule: Binned) -> None:
        self._rule = rule
        self._counts = np.zeros((0, len(rule.edges) + 1, 3), np.int64)
        self._frequencies: Floats | None = None

    def _bin(self, hosts: Floats, guests: Floats, neutral: NDArray[np.bool_]) -> Ints:
        return self._rule.edges.searchsorted(self._rule.difference(hosts, guests, neutral))

    def cells(self, matches: Matches, before: Floats) -> Ints:
        """Where these matches count, given both teams' rows before each."""
        neutral = matches["neutral"]
        bins = matches["pool"] * self._counts.shape[1] + self._bin(before[:, 0], before[:, 1], neutral)
        return (bins * 3 + outcomes(matches))[~neutral]

    def make_room(self, pools: int) -> None:
        if pools > len(self._counts):
            self._counts = np.pad(self._counts, ((0, pools - len(self._counts)), (0, 0), (0, 0)))
            self._frequencies = None

    def recount(self, forgotten: Ints, learnt: Ints) -> None:
        cells = self._counts.reshape(-1)
        np.subtract.at(cells, forgotten, 1)
        np.add.at(cells, learnt, 1)
        self._frequencies = None

    def forecast(self, hosts: Floats, guests: Floats, matches: Matches) -> Floats:
        """H/D/A. At a neutral venue, the mean of the two ways round."""
        if self._frequencies is None:
            self._frequencies = np.array([frequencies(counts) for counts in self._counts])
        pool, neutral = matches["pool"], matches["neutral"]
        forecast = self._frequencies[pool, self._bin(hosts, guests, neutral)]
        if neutral.any():
            mirrored = self._frequencies[pool, self._bin(guests, hosts, neutral)][:, ::-1]
            forecast[neutral] = (forecast + mirrored)[neutral] / 2
        return forecast
