"""Taking the bookmaker's margin out of its prices."""

import math

import numpy as np
from numba import njit

from ..system import Floats


@njit(cache=True, nogil=True, error_model="numpy")
def fair_chances(odds: Floats) -> Floats:
    """H/D/A for each row of decimal odds, by the power method: p = (1/odds)^k, with k such that Σp = 1.

    It takes more from long prices than short ones, as bookmakers do. Every chance is positive, and it
    works alike when the prices sum below 100%.

    >>> fair_chances(np.array([[1.5, 4.0, 7.0], [3.2, 3.2, 3.2]])).round(3).tolist()
    [[0.648, 0.227, 0.125], [0.333, 0.333, 0.333]]
    """
    chances = np.empty((len(odds), 3))
    for i in range(len(odds)):
        home, draw, away = 1 / odds[i, 0], 1 / odds[i, 1], 1 / odds[i, 2]
        a, b, c = math.log(home), math.log(draw), math.log(away)
        power = 1.0
        # Newton's method on log Σp, which is convex in k and nearly straight.
        for _ in range(100):
            total = home + draw + away
            if abs(total - 1) < 1e-7:
                break
            power = max(power - math.log(total) * total / (a * home + b * draw + c * away), power / 10)
            home, draw, away = math.exp(power * a), math.exp(power * b), math.exp(power * c)
        total = home + draw + away
        chances[i, 0], chances[i, 1], chances[i, 2] = home / total, draw / total, away / total
    return chances
