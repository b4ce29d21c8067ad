"""The exact Slater spectrum (Szczecinski, §4): c_t orders of the teams agree with exactly t of the wins.

Only net wins matter; the rest shifts the spectrum. As a polynomial, the spectrum is the sum, over the sets S
of half the teams, of z^(wins of S over the rest) · P(S) · P(rest), so no larger set is ever needed. The P are
built one size of set at a time, each layer overwriting the one before it, and the last is never stored.
Every P is a palindrome, so half of it is kept, in 32 bits. The sum is taken modulo 2^64 and also in floats,
whose error is far below 2^63, and the two together give the whole integers.
"""

from math import comb, factorial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import subsets
from .subsets import LANES

Matrix = NDArray[np.int64]

#: Beyond this the counts of the stored sets no longer fit 32 bits.
MAX_EXACT_TEAMS = 26
#: About a minute of multiplying. Only teams that meet dozens of times come near it.
MAX_PRODUCTS = 2e11
#: Room for the look-up tables and the totals.
_SMALL_ARRAYS = 16 << 20


class Spectrum(NamedTuple):
    #: c_t, for t from 0 to the number of wins.
    counts: list[int]
    #: An order of the highest consistency, best team first.
    best_order: list[int]


class _Layout:
    """The sizes of the rows, from bounds that cost nothing to find. See `subsets` for the terms."""

    def __init__(self, wins: Matrix) -> None:
        # An odd number of teams gains one that plays no match.
        self.net = np.pad(wins - wins.T, (0, len(wins) % 2))
        self.teams = len(self.net)
        self.half = self.teams // 2
        self.overhang = (int(_largest(np.maximum(self.net, 0), self.half - 1).max()) + 1) // 2
        self.stride = self.row_length(self.half - 1)
        # A layer is written from its highest rank down. It stays clear of the rows it has yet to read if it
        # starts ahead of them by the most that taking a team out of a set can raise the set's rank.
        rises = [max(comb(n, k) - comb(n, k + 1) for n in range(self.teams)) for k in range(1, self.half)]
        self.head_starts = [(sum(rises[:k]) + 1) * self.stride + LANES for k in range(self.half - 1)]
        self.first_layer = sum(self.head_starts) + comb(self.teams, self.half - 1) * self.stride
        self.length = self.first_layer + self.row_length(self.half) + self.overhang + LANES

    def reach(self, size: int) -> int:
        """No set of `size` teams has more net wins among its members than this."""
        return int(_largest(_largest(np.abs(self.net), size - 1), size)) // 2

    def row_length(self, size: int) -> int:
        return 2 + self.overhang + self.reach(size) // 2


def _largest(values: Matrix, count: int) -> Matrix:
    """The sum of the `count` largest values along the last axis."""
    return np.sort(values)[..., ::-1][..., : max(count, 0)].sum(axis=-1)


def memory_needed(wins: Matrix) -> int | None:
    """The bytes that `slater_spectrum` will allocate, or None if the season is past its limits."""
    if len(wins) > MAX_EXACT_TEAMS:
        return None
    layout = _Layout(wins)
    if comb(layout.teams, layout.half) * layout.reach(layout.half) ** 2 / 4 > MAX_PRODUCTS:
        return None
    return 4 * layout.length + _SMALL_ARRAYS


def slater_spectrum(wins: Matrix) -> Spectrum:
    """The spectrum of the matrix W, in which wins[m, n] counts the wins of team m over team n.

    >>> slater_spectrum(np.array([[0, 1, 1], [0, 0, 1], [0, 0, 0]]))
    Spectrum(counts=[1, 2, 2, 1], best_order=[0, 1, 2])
    """
    if memory_needed(wins) is None:
        raise ValueError(f"{len(wins)} teams with {wins.sum()} wins are too many for an exact spectrum")
    layout = _Layout(wins)
    wrapped, rounded, top = _totals(layout)
    total = [
        low + (round((near - low) / 2**64) << 64)
        for low, near in zip(wrapped.tolist(), rounded.tolist(), strict=True)
    ]
    repeats = 2 * factorial(layout.teams) // factorial(len(wins))
    padding = [0] * (int(np.minimum(wins, wins.T).sum()) // 2)
    counts = [(a + b) // repeats for a, b in zip(total, reversed(total), strict=True)]
    halves = ([team for team in range(len(wins)) if top >> team & 1 == side] for side in (1, 0))
    order = [team for teams in halves for team in _best_order(layout.net, teams)]
    return Spectrum(padding + counts + padding, order)


def _totals(layout: _Layout) -> tuple[NDArray[np.uint64], NDArray[np.float64], int]:
    half, stride, overhang = layout.half, layout.stride, layout.overhang
    tables = _tables(layout.net)
    rows = np.empty(layout.length, np.uint32)
    layer = layout.first_layer
    rows[layer : layer + stride] = 0
    rows[layer + 1 + overhang] = 1  # the empty set has one order, of margin 0
    for size, head_start in enumerate(layout.head_starts, 1):
        sets = comb(layout.teams, size)
        subsets.grow(rows, layer, layer - head_start, stride, overhang, size, sets, tables, _work(size))
        layer -= head_start
    row = np.empty(layout.row_length(half) + LANES, np.uint32)
    lengths = [layout.reach(half) + 1 + LANES] * 3 + [int(np.abs(layout.net).sum()) // 2 + 1]
    wrapped = tuple(np.zeros(length, np.uint64) for length in lengths)
    rounded = tuple(np.zeros(length, np.float64) for length in lengths)
    top = subsets.join(
        rows, layer, stride, overhang, factorial(half), tables, _work(half), row, wrapped, rounded
    )
    return wrapped[-1], rounded[-1], top


def _work(size: int) -> tuple[Matrix, NDArray[np.int32]]:
    """Room for where the slice of each of a set's `size` smaller sets starts, and for how long it is."""
    return np.empty(size, np.int64), np.empty(size, np.int32)


def _members(teams: int) -> Matrix:
    """A row of zeros and ones for each mask."""
    return np.arange(1 << teams)[:, None] >> np.arange(teams) & 1


def _tables(net: Matrix) -> tuple[NDArray[np.int32], ...]:
    """By the low and the high half of a mask: its share of the set's rank, and of each team's net wins."""
    half = len(net) // 2
    members = _members(half)
    binomials = np.array([[comb(n, k) for k in range(2 * half + 1)] for n in range(2 * half)])
    # A set's rank is Σ C(team, i) over its i-th lowest team.
    counts = members.cumsum(axis=1)
    low_rank = (members * binomials[np.arange(half), counts]).sum(axis=1)
    high_rank = np.array(
        [
            (
                members * binomials[np.arange(half, 2 * half), np.maximum(size - counts[:, -1:], 0) + counts]
            ).sum(axis=1)
            for size in range(half)
        ]
    )
    tables = low_rank, high_rank, members @ net.T[:half], members @ net.T[half:]
    return tuple(np.ascontiguousarray(table, np.int32) for table in tables)


def _best_order(net: Matrix, teams: list[int]) -> list[int]:
    """A best order of a few teams, from the reach of each of their subsets."""
    members = _members(len(teams))
    lead = members @ net[np.ix_(teams, teams)].T
    bits = 1 << np.arange(len(teams))
    reach, first = np.zeros(len(members), np.int64), np.zeros(len(members), np.int64)
    sizes = members.sum(axis=1)
    for size in range(1, len(teams) + 1):
        masks = np.flatnonzero(sizes == size)
        margins = np.where(members[masks], reach[masks[:, None] ^ bits] + lead[masks], -1)
        reach[masks], first[masks] = margins.max(axis=1), margins.argmax(axis=1)
    order, mask = [], len(members) - 1
    while mask:
        order.append(teams[first[mask]])
        mask ^= bits[first[mask]]
    return order
