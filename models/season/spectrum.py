"""The exact Slater spectrum (Szczecinski, §4): c_t orders of the teams agree with exactly t of the wins.

Only net wins matter; the rest shifts the spectrum. As a polynomial, the spectrum is the sum, over the sets S
of half the teams, of z^(wins of S over the rest) · P(S) · P(rest), so no larger set is ever needed. The P are
built one size of set at a time, each layer from the one before it, and the last is never stored whole.
Every P is a palindrome, so half of it is kept, in 32 bits. Products have 64 bits and their sum has 128.
"""

from math import ceil, comb, factorial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import subsets
from .subsets import LANES

Matrix = NDArray[np.int64]
Layer = tuple[NDArray[np.uint32], NDArray[np.uint32]]

#: Beyond this the counts of the stored sets no longer fit 32 bits.
MAX_EXACT_TEAMS = 26
#: About a minute of multiplying. Only teams that meet dozens of times come near it.
MAX_PRODUCTS = 2e11
#: Room for the look-up tables and the totals.
_SMALL_ARRAYS = 16 << 20
#: The rows of the last layer are made and multiplied in blocks of this many numbers, which stay in the cache.
_BLOCK = 1 << 15


class Spectrum(NamedTuple):
    #: c_t, for t from 0 to the number of wins.
    counts: list[int]
    #: An order of the highest consistency, best team first.
    best_order: list[int]


class _Layout:
    """The sizes of the arrays, from bounds that cost nothing to find. See `subsets` for the terms."""

    def __init__(self, wins: Matrix) -> None:
        # An odd number of teams gains one that plays no match.
        self.net = np.pad(wins - wins.T, (0, len(wins) % 2))
        self.net_wins = int(np.maximum(self.net, 0).sum())
        self.teams = len(self.net)
        self.half = self.teams // 2
        self.overhang = (int(_largest(np.maximum(self.net, 0), self.half - 1).max()) + 1) // 2
        self.max_reach = int(_largest(_largest(np.abs(self.net), self.half - 1), self.half)) // 2
        #: Reading and writing whole vectors runs this far past a row's centre.
        self.overrun = max(self.max_reach // 2, self.overhang) + self.overhang + 1 + LANES

    def mean_reach(self, size: int) -> float:
        """An upper bound: the mean number of net wins within a set of `size` teams."""
        return self.net_wins * comb(size, 2) / comb(self.teams, 2)

    def lengths(self, size: int) -> tuple[int, int]:
        """The lengths of the two arrays of the layer of all sets of `size` teams."""
        sets = comb(self.teams, size)
        return ceil(sets * (self.overhang + 1 + self.mean_reach(size) / 2)) + self.overrun, 2 * sets


def _largest(values: Matrix, count: int) -> Matrix:
    """The sum of the `count` largest values along the last axis."""
    return np.sort(values)[..., ::-1][..., :count].sum(axis=-1)


def memory_needed(wins: Matrix) -> int | None:
    """The most bytes that `slater_spectrum` takes, or None if the season is past its limits."""
    if len(wins) > MAX_EXACT_TEAMS:
        return None
    layout = _Layout(wins)
    numbers = sum(sum(layout.lengths(size)) for size in range(layout.half)[-2:])
    products = comb(layout.teams, layout.half) * layout.mean_reach(layout.half) ** 2 / 4
    return 4 * numbers + _SMALL_ARRAYS if numbers < 2**32 and products <= MAX_PRODUCTS else None


def slater_spectrum(wins: Matrix) -> Spectrum:
    """The spectrum of the matrix W, in which wins[m, n] counts the wins of team m over team n.

    >>> slater_spectrum(np.array([[0, 1, 1], [0, 0, 1], [0, 0, 0]]))
    Spectrum(counts=[1, 2, 2, 1], best_order=[0, 1, 2])
    """
    if memory_needed(wins) is None:
        raise ValueError(f"{len(wins)} teams with {wins.sum()} wins are too many for an exact spectrum")
    layout = _Layout(wins)
    by_margin, top = _join(layout, _last_layer(layout))
    repeats = factorial(layout.teams) // factorial(len(wins))
    padding = [0] * (int(np.minimum(wins, wins.T).sum()) // 2)
    halves = ([team for team in range(len(wins)) if top >> team & 1 == side] for side in (1, 0))
    order = [team for teams in halves for team in _best_order(layout.net, teams)]
    return Spectrum(padding + [count // repeats for count in by_margin] + padding, order)


def _last_layer(layout: _Layout) -> Layer:
    """The rows of the sets of one team fewer than half."""
    # Layers take turns in two pieces of memory, because fresh pages are slow.
    spaces = {size % 2: _empty_layer(*layout.lengths(size)) for size in range(layout.half)[-2:]}
    layer = rows, index = spaces[0]
    rows[: layout.overhang] = 0
    rows[layout.overhang], index[0], index[1] = 1, layout.overhang, 0  # the empty set has one order
    for size in range(1, layout.half):
        rows, index = spaces[size % 2]
        smaller, layer = layer, (rows, index[: 2 * comb(layout.teams, size)])
        subsets.write_rows(layer, smaller, layout.overhang, (1 << size) - 1, 0, *_tables(layout.net, size))
    return layer


def _empty_layer(rows: int, index: int) -> Layer:
    return np.empty(rows, np.uint32), np.empty(index, np.uint32)


def _join(layout: _Layout, smaller: Layer) -> tuple[list[int], int]:
    """The number of orders at each margin, and a mask of the top half of a best order."""
    half, everyone, margins = layout.half, (1 << layout.teams) - 1, layout.net_wins + 1
    tables = _tables(layout.net, half)
    block = 1 + _BLOCK // layout.overrun
    spaces = [_empty_layer((block + 1) * layout.overrun, 2 * block) for _ in range(2)]
    leads = tuple(_members(half) @ part for part in np.split(layout.net.sum(axis=1), 2))
    work = tuple(np.empty(layout.max_reach + 1 + LANES, np.uint64) for _ in range(3))
    totals = tuple(np.zeros(margins + LANES, np.uint64) for _ in range(4))
    orders = factorial(half)
    cap = min(orders, (2**64 - 1) // orders)
    # Each way to halve the teams is met once, as the half that lacks the last team.
    mask, best = (1 << half) - 1, (-1, 0)
    for remaining in range(comb(layout.teams - 1, half), 0, -block):
        tops, bottoms = ((rows, index[: 2 * remaining]) for rows, index in spaces)
        subsets.write_rows(bottoms, smaller, layout.overhang, mask, everyone, *tables)
        following = subsets.write_rows(tops, smaller, layout.overhang, mask, 0, *tables)
        best = max(best, subsets.join(tops, bottoms, mask, orders, cap, leads, work, totals))
        mask = following
    low, high, middle_low, middle_high = (total[:margins].astype(object) for total in totals)
    # A product's middle is in both its upper half and the mirror image of that.
    one_way = low - middle_low + ((high - middle_high) << 64)
    return (one_way + one_way[::-1]).tolist(), best[1]


def _members(teams: int) -> Matrix:
    """A row of zeros and ones for each mask."""
    return np.arange(1 << teams)[:, None] >> np.arange(teams) & 1


def _tables(net: Matrix, size: int) -> tuple[tuple[NDArray[np.integer], ...], ...]:
    """The look-up tables and the working space with which `write_rows` writes sets of `size` teams.

    The low and the high half of a mask each have a share of a smaller set's rank, and of a team's net wins.
    """
    half = len(net) // 2
    members = _members(half)
    binomials = np.array([[comb(n, k) for k in range(half + 1)] for n in range(2 * half)])
    # A set's rank is the sum of C(team, i) over its i-th lowest team.
    counts = members.cumsum(axis=1)
    below = np.maximum(size - 1 - counts[:, -1:], 0)
    low_rank = (members * binomials[np.arange(half), counts]).sum(axis=1)
    high_rank = (members * binomials[np.arange(half, 2 * half), below + counts]).sum(axis=1)
    tables = low_rank, high_rank, members @ net.T[:half], members @ net.T[half:]
    work = np.empty(size, np.int64), np.empty(size, np.int32)
    return tuple(np.ascontiguousarray(table, np.int32) for table in tables), work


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
