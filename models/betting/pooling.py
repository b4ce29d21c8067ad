"""Learning how much each bookmaker, and the forecast, adds to the plain mean of the bookmakers.

With m the mean of a match's margin-free opinions, the pool is m + Σ β_b (p_b - m): β_b is the part of
b's disagreement that has turned out right. The β are a ridge regression, in the χ² metric, of what came
later (the closing line, or else the result) less m. An absent bookmaker disagrees by nothing, so any
line-up can be learnt from and pooled. The sums are whole numbers, so they do not depend on the order of
the matches, and a correction takes a match out exactly.
"""

import numpy as np
from numba import njit

from ..system import Floats, Ints

#: A stored opinion is P(home) and P(away), each as a little-endian count of 1/65536ths.
OPINION = np.dtype("<u2")
OPINION_BYTES = 2 * OPINION.itemsize
_STEPS = 65536
#: The columns of the sums: what came later, the forecast, then the bookmakers.
TARGET, MODEL, FIRST_BOOK = 0, 1, 2
_UNIT = 2.0**28

#: A closing line's noise is a small part of a result's, so it counts as this many results.
LINE_WORTH = 200.0
#: The prior precisions of β around 0: a standard deviation of about 0.3 for a bookmaker, 0.05 for the model.
BOOK_PRIOR, MODEL_PRIOR = 10.0, 400.0
MAX_MODEL_WEIGHT = 0.5
#: What a year's matches count for a year later. Bookmakers change hands and habits.
YEARLY_DECAY = 0.7


def stored(chances: Floats) -> bytes:
    return np.minimum(chances[:, ::2] * _STEPS + 0.5, _STEPS - 1).astype(OPINION).tobytes()


@njit(cache=True, nogil=True, error_model="numpy")
def tally(
    sums: Ints,
    sign: int,
    spans: Ints,
    columns: Ints,
    opinions: Ints,
    forecasts: Floats,
    targets: Floats,
    worth: Floats,
) -> None:
    """Adds matches to the sums, or takes them out. Match i's opinions are `spans[i, 0]:spans[i, 1]`;
    a column of -1 is a bookmaker that is in the mean and has no weight of its own."""
    for match in range(len(spans)):
        first, count = spans[match, 0], spans[match, 1] - spans[match, 0]
        views, column = np.empty((count + 2, 3)), np.empty(count + 2, np.int64)
        for i in range(count):
            home, away = opinions[first + i, 0] / _STEPS, opinions[first + i, 1] / _STEPS
            views[i, 0], views[i, 1], views[i, 2] = home, 1 - home - away, away
            column[i] = columns[first + i]
        column[count], column[count + 1] = TARGET, MODEL if forecasts[match, 0] > 0 else -1
        for outcome in range(3):
            views[count, outcome], views[count + 1, outcome] = (
                targets[match, outcome],
                forecasts[match, outcome],
            )
            mean = 0.0
            for i in range(count):
                mean += views[i, outcome] / count
            scale = np.sqrt(worth[match] * _UNIT / max(mean, 0.01))
            for i in range(count + 2):
                views[i, outcome] = (views[i, outcome] - mean) * scale
        for i in range(count + 2):
            for j in range(count + 2):
                if column[i] >= 0 and column[j] >= 0:
                    product = (
                        views[i, 0] * views[j, 0] + views[i, 1] * views[j, 1] + views[i, 2] * views[j, 2]
                    )
                    sums[column[i], column[j]] += sign * int(product)


def solve(sums: Floats) -> Floats:
    """β for each column, from sums that have been aged."""
    weights, used = np.zeros(len(sums)), np.flatnonzero(sums.diagonal()[MODEL:]) + MODEL
    # Only the columns in use, so that not even rounding depends on which other bookmakers are known.
    normal = sums[used[:, None], used] / _UNIT + np.diag(np.where(used == MODEL, MODEL_PRIOR, BOOK_PRIOR))
    weights[used] = np.linalg.solve(normal, sums[used, TARGET] / _UNIT)
    weights[MODEL] = min(max(weights[MODEL], 0.0), MAX_MODEL_WEIGHT)
    return weights
