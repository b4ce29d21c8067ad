"""ELO_b and ELO_g: Hvattum and Arntzen (2010), as given in Appendix C of the pi-ratings paper."""

import math
from typing import NamedTuple

import numpy as np
from numba import njit

from .system import Binned, Floats, Matches, RatingSystem


class Parameters(NamedTuple):
    k: float = 20.0  # ELO_b's step
    k0: float = 10.0  # ELO_g's step for a draw
    margin_exponent: float = 1.0  # ELO_g's λ
    base: float = 10.0  # c
    scale: float = 400.0  # d
    start: float = 1500.0


def check(parameters: Parameters) -> None:
    if not (
        0 <= parameters.k <= 1000 and 0 <= parameters.k0 <= 1000 and 0 <= parameters.margin_exponent <= 5
    ):
        raise ValueError("k and k0 must be from 0 to 1000, and the margin exponent from 0 to 5")
    if parameters.scale <= 0 or parameters.base <= 1:
        raise ValueError("the scale must be above 0 and the base above 1")


@njit(cache=True)
def expected_score(host: float, guest: float, base: float, scale: float) -> float:
    """γ^H = 1 / (1 + c^((l_A - l_H) / d)), C.1."""
    return 1 / (1 + math.exp((guest - host) * (math.log(base) / scale)))


@njit(cache=True)
def change(
    host: float, guest: float, goal_difference: int, k0: float, exponent: float, base: float, scale: float
) -> float:
    """What the home team gains and the away team loses: k0·(1 + δ)^λ·(α^H - γ^H), C.2.

    ELO_b is the case λ = 0.

    >>> change(1500.0, 1500.0, 2, 10.0, 1.0, 10.0, 400.0)
    15.0
    """
    margin = 1.0 + abs(goal_difference)
    # A general power costs more than the rest of the update.
    weight = 1.0 if exponent == 0 else margin if exponent == 1 else margin**exponent
    score = 0.5 + 0.5 * ((goal_difference > 0) - (goal_difference < 0))
    return k0 * weight * (score - expected_score(host, guest, base, scale))


@njit(cache=True, nogil=True)
def fold(table: Floats, matches: Matches, before: Floats, parameters: tuple[float, ...]) -> None:
    k, k0, margin_exponent, base, scale, _ = parameters
    for i in range(len(matches)):
        match = matches[i]
        host, guest = match["home"], match["away"]
        goal_difference = match["home_goals"] - match["away_goals"]
        for column, step, exponent in ((0, k, 0.0), (1, k0, margin_exponent)):
            if len(before):
                before[i, 0, column], before[i, 1, column] = table[host, column], table[guest, column]
            gain = change(
                table[host, column], table[guest, column], goal_difference, step, exponent, base, scale
            )
            table[host, column] += gain
            table[guest, column] -= gain


@njit(cache=True, nogil=True)
def squared_errors(table: Floats, matches: Matches, candidates: Floats, scale: float, base: float) -> Floats:
    """Plays the matches once for each column (k0, λ) of `candidates`, and sums each one's squared error.

    Elo expects no goal difference, so the error is that of the least-squares line from the rating
    difference x to the goal difference y, with an intercept for home advantage. `table[team, 0, candidate]`
    is a rating.
    """
    size = candidates.shape[1]
    xx, xy, home_x, errors = np.zeros(size), np.zeros(size), np.zeros(size), np.zeros(size)
    yy = home_y = at_home = 0.0
    for match in matches:
        host, guest, home = table[match["home"], 0], table[match["away"], 0], not match["neutral"]
        y = match["home_goals"] - match["away_goals"]
        yy, home_y, at_home = yy + y * y, home_y + home * y, at_home + home
        for c in range(size):
            x = host[c] - guest[c]
            xx[c], xy[c], home_x[c] = xx[c] + x * x, xy[c] + x * y, home_x[c] + home * x
            gain = change(host[c], guest[c], y, candidates[0, c], candidates[1, c], base, scale)
            host[c], guest[c] = host[c] + gain, guest[c] - gain
    at_home = max(at_home, 1.0)
    for c in range(size):
        spread, together = xx[c] - home_x[c] ** 2 / at_home, xy[c] - home_x[c] * home_y / at_home
        errors[c] = max(yy - home_y**2 / at_home - (together**2 / spread if spread > 1e-6 else 0.0), 0.0)
    return errors


SYSTEM = RatingSystem(
    name="elo",
    defaults=Parameters(),
    start=lambda parameters: (parameters.start, parameters.start),
    fold=fold,
    published=("elo_b", "elo_g"),
    publish=lambda rows: rows,
    forecasts={  # edges: §4, footnote
        "elo_b": Binned(np.arange(-330.0, 346, 25), lambda hosts, guests, _: hosts[:, 0] - guests[:, 0]),
        "elo_g": Binned(np.arange(-475.0, 471, 35), lambda hosts, guests, _: hosts[:, 1] - guests[:, 1]),
    },
    check=check,
)
