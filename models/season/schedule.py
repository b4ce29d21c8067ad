"""What a season's fixtures say about its format."""

from collections import Counter
from collections.abc import Sequence
from math import comb

from ..events import Result

#: Two teams that met twice have played a cup tie, or the first matches of a league to arrive.
_SMALLEST_LEAGUE = 3


def teams_of(results: Sequence[Result]) -> list[str]:
    return sorted({team for result in results for team in (result.home, result.away)})


def meetings(results: Sequence[Result]) -> tuple[int, int]:
    """The fewest and the most times that two of the season's teams met."""
    pairs = Counter(frozenset((result.home, result.away)) for result in results)
    if not pairs:
        return 0, 0
    everyone_met = len(pairs) == comb(len(teams_of(results)), 2)
    return min(pairs.values()) if everyone_met else 0, max(pairs.values())


def is_complete(results: Sequence[Result]) -> bool:
    """Whether every team has met every other twice. Play-offs on top of that leave it complete.

    A single round robin does not pass, because it looks just like a league at its half-way point.
    """
    return len(teams_of(results)) >= _SMALLEST_LEAGUE and meetings(results)[0] >= 2


def is_balanced(results: Sequence[Result]) -> bool:
    """Whether the season is the regular double round robin, with no match missing and none extra."""
    return meetings(results) == (2, 2)
