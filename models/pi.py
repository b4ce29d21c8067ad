"""pi-ratings: Constantinou and Fenton (2013), "Determining the level of ability of football teams
by dynamic ratings based on the relative discrepancies in scores between adversaries"."""

import math
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from .system import Binned, Floats, Matches, RatingSystem


class Parameters(NamedTuple):
    learning_rate: float = 0.035  # λ, §3
    catch_up_rate: float = 0.7  # γ, §3
    scale: float = 3.0  # c, §2.2
    base: float = 10.0  # b, §2.3


def check(parameters: Parameters) -> None:
    if not (0 <= parameters.learning_rate <= 1 and 0 <= parameters.catch_up_rate <= 1):
        raise ValueError("the learning rate and the catch-up rate must be from 0 to 1")
    if parameters.scale <= 0 or parameters.base <= 1:
        raise ValueError("the scale must be above 0 and the base above 1")


_EXP_SERIES = tuple(1 / math.factorial(n) for n in range(13, -1, -1))
_LOG_SERIES = tuple(2 / n for n in range(21, 0, -2))


# The C library's exp and log cannot be vectorised, and they are nearly all the cost of tuning.
# These two agree with them to a few units in the last place.
@njit(cache=True, error_model="numpy", fastmath={"contract"}, forceinline=True)
def _exp(x: float) -> float:
    """e^x for x ≥ 0, as 2^n·e^r with a small r. It stops growing at x = 700."""
    x = min(x, 700.0)
    n = np.rint(x * (1 / math.log(2)))
    r, series = x - n * math.log(2), 0.0
    for coefficient in _EXP_SERIES:
        series = series * r + coefficient
    return series * np.int64((np.int32(n) + 1023) << 52).view(np.float64)


@njit(cache=True, error_model="numpy", fastmath={"contract"}, forceinline=True)
def _log(x: float) -> float:
    """ln x for x ≥ 1, as n·ln 2 + 2·artanh z with a small z."""
    n = (np.float64(x * math.sqrt(2)).view(np.int64) >> 52) - 1023
    power = np.int64((n + 1023) << 52).view(np.float64)
    z, series = (x - power) / (x + power), 0.0
    for coefficient in _LOG_SERIES:
        series = series * (z * z) + coefficient
    return np.int32(n) * math.log(2) + series * z


@njit(cache=True, error_model="numpy", forceinline=True)
def goals_against_average(rating: float, scale: float, base: float) -> float:
    """The goal difference expected against an average opponent: ±(b^(|R|/c) - 1), §2.3."""
    return math.copysign(_exp(abs(rating) * (math.log(base) / scale)) - 1, rating)


@njit(cache=True, error_model="numpy", forceinline=True)
def expected_goal_difference(
    host_home: float,
    host_away: float,
    guest_home: float,
    guest_away: float,
    neutral: bool,
    scale: float,
    base: float,
) -> float:
    """ĝ_D (§2.3). At a neutral venue both teams play at their overall rating."""
    host = (host_home + host_away) / 2 if neutral else host_home
    guest = (guest_home + guest_away) / 2 if neutral else guest_away
    return goals_against_average(host, scale, base) - goals_against_average(guest, scale, base)


@njit(cache=True, error_model="numpy", forceinline=True)
def update(
    host_home: float,
    host_away: float,
    guest_home: float,
    guest_away: float,
    goal_difference: float,
    neutral: bool,
    parameters: tuple[float, ...],
) -> tuple[float, float, float, float]:
    """The four ratings after a match (§2.1), with ψ(e) = c·log_b(1 + e) (§2.2).

    At a neutral venue a team's two ratings move equally, and its overall rating moves as far as it
    would anywhere else.

    >>> [round(r, 3) for r in update(1.6, 0.4, 0.3, -1.2, 3, False, (0.1, 0.3, 3.0, 10.0))]  # §2.4
    [1.515, 0.374, 0.326, -1.115]
    """
    learning_rate, catch_up_rate, scale, base = parameters
    expected = expected_goal_difference(host_home, host_away, guest_home, guest_away, neutral, scale, base)
    error = goal_difference - expected
    here = math.copysign(_log(1 + abs(error)), error) * (learning_rate * scale / math.log(base))
    elsewhere = here * catch_up_rate
    if neutral:
        here = elsewhere = (here + elsewhere) / 2
    return host_home + here, host_away + elsewhere, guest_home - elsewhere, guest_away - here


@njit(cache=True, nogil=True)
def fold(table: Floats, matches: Matches, before: Floats, parameters: tuple[float, ...]) -> None:
    for i in range(len(matches)):
        match = matches[i]
        host, guest = match["home"], match["away"]
        if len(before):
            for column in range(2):
                before[i, 0, column], before[i, 1, column] = table[host, column], table[guest, column]
        table[host, 0], table[host, 1], table[guest, 0], table[guest, 1] = update(
            table[host, 0],
            table[host, 1],
            table[guest, 0],
            table[guest, 1],
            match["home_goals"] - match["away_goals"],
            match["neutral"],
            parameters,
        )


@njit(cache=True, nogil=True, error_model="numpy")
def squared_errors(table: Floats, matches: Matches, candidates: Floats, scale: float, base: float) -> Floats:
    """Plays the matches once for each column (λ, γ) of `candidates`, and sums each one's e² (§3).

    `table[team, :, candidate]` is a row, so that the processor can run several candidates at once.
    """
    errors = np.zeros(candidates.shape[1])
    for match in matches:
        host, guest, neutral = table[match["home"]], table[match["away"]], match["neutral"]
        goal_difference = match["home_goals"] - match["away_goals"]
        for c in range(len(errors)):
            ratings = host[0, c], host[1, c], guest[0, c], guest[1, c]
            errors[c] += (goal_difference - expected_goal_difference(*ratings, neutral, scale, base)) ** 2
            host[0, c], host[1, c], guest[0, c], guest[1, c] = update(
                *ratings, goal_difference, neutral, (candidates[0, c], candidates[1, c], scale, base)
            )
    return errors


def _overall(rows: Floats) -> Floats:
    return (rows[:, 0] + rows[:, 1]) / 2


def _difference(hosts: Floats, guests: Floats, neutral: NDArray[np.bool_]) -> Floats:
    return np.where(neutral, _overall(hosts) - _overall(guests), hosts[:, 0] - guests[:, 1])


SYSTEM = RatingSystem(
    name="pi",
    defaults=Parameters(),
    start=lambda _: (0.0, 0.0),
    fold=fold,
    published=("pi_home", "pi_away", "pi"),
    publish=lambda rows: np.column_stack((rows, _overall(rows))),
    forecasts={"pi": Binned(np.arange(-11, 17) / 10, _difference)},  # edges: §4, footnote
    check=check,
)
