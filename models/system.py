"""What a rating system is, to the engine.

A system keeps one row of numbers for each team, and a match changes the rows of its two teams and
nothing else. That is what lets a correction republish exactly the teams that it reaches.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Matches = NDArray[np.void]

MATCH = np.dtype(
    [
        ("day", "f8"),  # kick-off, in days since 1970
        # The market's last margin-free probabilities; NaN if nobody quoted the match.
        ("market_home", "f8"),
        ("market_draw", "f8"),
        ("market_away", "f8"),
        ("tiebreak", "u8"),  # orders matches that kick off together, whatever order they arrived in
        ("home", "i4"),  # rows of the table
        ("away", "i4"),
        # Labels, good only for equality. A season's label is shared by no other competition.
        ("competition", "i4"),
        ("season", "i4"),
        ("pool", "i4"),
        ("report", "i4"),  # which report of the match stands
        ("home_goals", "i2"),
        ("away_goals", "i2"),
        ("neutral", "?"),
    ],
    align=True,
)
#: The competition or season of a coming match, when the quote or the user does not say.
UNKNOWN = -1
#: The season of a match that is only imagined, and so has nothing at stake.
IMAGINED = -2


@dataclass(frozen=True)
class Binned:
    """A forecast by the paper's rule: outcome frequencies in bins of rating difference (§4)."""

    edges: Floats
    #: (home rows, away rows, neutral) -> rating differences
    difference: Callable[[Floats, Floats, NDArray[np.bool_]], Floats]


@dataclass(frozen=True)
class RatingSystem:
    name: str
    #: A NamedTuple of floats: the defaults. Field `x` is the setting FORMLINE_<NAME>_<X>.
    defaults: Any
    #: parameters -> the row of a team that has not played. No NaN.
    start: Callable[[Any], tuple[float, ...]]
    #: (table, matches, before, tuple(parameters)): plays the matches in order on `table`, first copying
    #: the two teams' rows to `before[i, 0]` and `before[i, 1]` unless `before` is empty. Compiled, and
    #: free of the GIL. Numba's cache watches only the function's own file, so what it calls lives there.
    fold: Callable[[Floats, Matches, Floats, tuple[float, ...]], None]
    #: The names in `ratings.updated`, and rows -> one column for each name.
    published: tuple[str, ...]
    publish: Callable[[Floats], Floats]
    #: Model name -> its bins, or (home rows, away rows, coming matches, tuple(parameters)) -> H/D/A.
    forecasts: dict[str, Binned | Callable[[Floats, Floats, Matches, tuple[float, ...]], Floats]]
    #: parameters -> None; raises ValueError for values that the system cannot run on.
    check: Callable[[Any], None]
