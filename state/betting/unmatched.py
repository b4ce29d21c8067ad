"""The team names that quotes keep using and that have no ratings."""

from collections import Counter
from collections.abc import Container, Iterable

from ...models.betting.messages import UnmatchedName
from ...models.names import tidy
from ..ratings import Ratings
from .board import Board

MAX_NAMES = 1000

_Counts = Counter[tuple[str, str]]


def suggestions(ratings: Ratings, pool: str, name: str) -> list[str]:
    """The rated teams that a name may be another spelling of."""
    from ...models.similar import close_names

    teams = ratings.history.teams
    return close_names(name, (teams.names[team] for team in ratings.rated() if teams.pool_of(team) == pool))


class Unmatched:
    def __init__(self, board: Board, ratings: Ratings) -> None:
        self._board, self._ratings = board, ratings
        self._past = _Counts()

    def remember(self, numbers: list[int]) -> None:
        """Keeps the counts of matches that are about to leave the board."""
        self._count(numbers, self._past)
        if len(self._past) > 2 * MAX_NAMES:
            self._past = Counter(dict(self._unrated(self._past)[:MAX_NAMES]))

    def commonest(self, limit: int, skip: Container[tuple[str, str]], least: int) -> list[UnmatchedName]:
        counts = self._past.copy()
        self._count(self._board.matches, counts)
        wanted = [
            (name, count) for name, count in self._unrated(counts) if count >= least and name not in skip
        ]
        return [
            UnmatchedName(pool, name, count, suggestions(self._ratings, pool, name))
            for (pool, name), count in wanted[:limit]
        ]

    def _count(self, numbers: Iterable[int], counts: _Counts) -> None:
        for number in numbers:
            match = self._board.matches[number]
            for name in (match.listing.home, match.listing.away):
                if self._ratings.find(match.listing.pool, name) is None:
                    counts[match.listing.pool, tidy(name)] += self._board.quotes_for(match)

    def _unrated(self, counts: _Counts) -> list[tuple[tuple[str, str], int]]:
        return [
            (name, count)
            for name, count in counts.most_common()
            if count and self._ratings.find(*name) is None
        ]
