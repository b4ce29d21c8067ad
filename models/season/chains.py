"""The compiled Gibbs sampler behind `estimator.py`. It draws orders with weight exp(θC)."""

# Numba's stubs do not know `_nrt`, which turns reference counting off.
# pyright: reportCallIssue=false

from typing import Any

import numpy as np
from numba import njit


@njit(cache=True, nogil=True, _nrt=False, error_model="numpy")
def _weigh(net: Any, order: Any, place: int, decay: Any, gains: Any, weights: Any) -> float:
    """Fills in the gain in C and the weight of each move of the team at `place`. Returns the total weight."""
    against = net[order[place]]
    gain = best = gains[place] = 0
    for other in range(place - 1, -1, -1):
        gain += against[order[np.uint64(other)]]
        gains[np.uint64(other)], best = gain, max(best, gain)
    gain = 0
    for other in range(place + 1, len(order)):
        gain -= against[order[np.uint64(other)]]
        gains[np.uint64(other)], best = gain, max(best, gain)
    total = 0.0
    for other in range(len(order)):
        weights[other] = decay[np.uint64(best - gains[other])]
        total += weights[other]
    return total


@njit(cache=True, nogil=True, _nrt=False, error_model="numpy", fastmath=True)
def sweep(
    net: Any, order: Any, consistency: int, decay: Any, uniform: Any, samples: Any, best: Any, work: Any
) -> None:
    """Re-places each team in turn, once for each row of `samples`, and then fills in that row.

    A row is C, then the change that re-placing each team is expected to make to C, then to its own place.
    decay[k] is exp(−θk). `best` is the best order seen so far, followed by its C.
    """
    gains, weights = work
    teams = len(order)
    for step in range(len(samples)):
        for team in range(teams):
            place = 0
            while order[place] != team:
                place += 1
            chance = uniform[step, team] * _weigh(net, order, place, decay, gains, weights)
            target = 0
            while target < teams - 1 and chance >= weights[np.uint64(target)]:
                chance -= weights[np.uint64(target)]
                target += 1
            consistency += gains[target]
            direction = 1 if target > place else -1
            while place != target:
                order[np.uint64(place)] = order[np.uint64(place + direction)]
                place += direction
            order[target] = team
        samples[step, 0] = consistency
        for place in range(teams):
            total = _weigh(net, order, place, decay, gains, weights)
            gain = move = 0.0
            for other in range(teams):
                gain += weights[other] * gains[other]
                move += weights[other] * (other - place)
            samples[step, 1 + order[place]] = gain / total
            samples[step, 1 + teams + order[place]] = move / total
        if consistency > best[teams]:
            for place in range(teams):
                best[place] = order[place]
            best[teams] = consistency
