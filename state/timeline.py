"""The rated matches in kick-off order, each with both teams' rows as they were before it.

Those rows make every match a checkpoint: to refold from any point, put back each team's row from its
first match after that point. They are also the teams' histories.
"""

from bisect import bisect_left
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ..models.system import MATCH, Floats, Ints, Matches

A = TypeVar("A", bound=np.generic)


def with_room(array: NDArray[A], used: int, needed: int) -> NDArray[A]:
    if needed <= len(array):
        return array
    larger = np.empty((needed + needed // 2, *array.shape[1:]), array.dtype)
    larger[:used] = array[:used]
    return larger


def sides(matches: Matches) -> Ints:
    """Home team, away team, home team, …: the order of `before.reshape(-1, width)`."""
    teams = np.empty(2 * len(matches), np.intp)
    teams[0::2], teams[1::2] = matches["home"], matches["away"]
    return teams


def in_order(matches: Matches) -> Matches:
    return matches[np.lexsort((matches["report"], matches["tiebreak"], matches["day"]))]


class Timeline:
    def __init__(self, width: int) -> None:
        self._matches = np.empty(0, MATCH)
        self._before = np.empty((0, 2, width))
        self._size = 0

    def __len__(self) -> int:
        return self._size

    @property
    def matches(self) -> Matches:
        return self._matches[: self._size]

    @property
    def before(self) -> Floats:
        return self._before[: self._size]

    def first_on_or_after(self, day: float) -> int:
        # np.searchsorted would copy the whole strided column first.
        return bisect_left(self.matches["day"], day)

    def rewind(self, start: int, table: Floats, played: Ints) -> None:
        """Takes `table` and `played`, which hold every match, back to just before match `start`."""
        if start < self._size:
            teams, first, counts = np.unique(
                sides(self.matches[start:]), return_index=True, return_counts=True
            )
            table[teams] = self._before[start + first // 2, first % 2]
            played[teams] -= counts

    def replace_from(self, start: int, matches: Matches) -> None:
        """Puts these matches from `start` on. Their rows are then for the fold to fill."""
        self._size = start + len(matches)
        self._matches = with_room(self._matches, start, self._size)
        self._before = with_room(self._before, start, self._size)
        self._matches[start : self._size] = matches

    def after(self, start: int, table: Floats, played: Ints, wanted: Ints) -> tuple[Floats, Ints]:
        """Rows and match counts just after some of `sides(matches[start:])`, given those after them all."""
        teams = sides(self.matches[start:])
        order = np.argsort(teams, kind="stable")
        rank = np.empty_like(order)
        rank[order] = np.arange(len(order))
        team, rank = teams[wanted], rank[wanted]
        matches_since = teams[order].searchsorted(team, side="right") - 1 - rank
        rows, has_next = table[team], matches_since > 0
        following = order[rank[has_next] + 1]
        rows[has_next] = self._before[start + following // 2, following % 2]
        return rows, played[team] - matches_since
