"""What a run of bets has returned, and how much of that could be luck."""

import math

import numpy as np
from numpy.typing import NDArray

from ..system import Floats, Ints
from .messages import StrategyRecord

_UNIT = 10**6
_Z = 1.959964
TERMS = 7


def profits(net: Floats, won: NDArray[np.bool_]) -> Floats:
    return np.where(won, net - 1, -1.0)


def terms(net: Floats, won: NDArray[np.bool_], clv: Floats) -> Ints:
    """Each bet's part in a record, in whole millionths, so that no total depends on the order of settling."""
    profit, graded = profits(net, won), clv == clv
    parts = np.empty((len(net), TERMS))
    for column, part in enumerate((1, won, profit, profit**2, net - 1, graded, np.where(graded, clv, 0))):
        parts[:, column] = part
    return np.rint(parts * _UNIT).astype(np.int64)


def record_of(totals: Ints) -> StrategyRecord:
    """The record of bets whose `terms` sum to `totals`.

    The interval is normal. Its variance is the profits' own or, if greater, that of fair bets at the same
    prices, so that three losses in a row do not pass for a certainty.
    """
    bets, won, profit, squares, fair_variance, graded, clv = (total / _UNIT for total in totals.tolist())
    if not bets:
        return StrategyRecord()
    roi = profit / bets
    reach = _Z * math.sqrt(max(squares - profit * roi, fair_variance)) / bets
    mean_clv = clv / graded if graded else None
    return StrategyRecord(
        int(bets), int(won), profit, roi, max(roi - reach, -1.0), roi + reach, mean_clv, int(graded)
    )


def drawdown(profit: Floats) -> float:
    """The deepest fall of the running total from its highest point so far.

    >>> drawdown(np.array([-1.0, 3.0, -1.0, -1.0, 1.0]))
    2.0
    """
    total = np.concatenate(([0.0], np.cumsum(profit)))
    return float((np.maximum.accumulate(total) - total).max())
