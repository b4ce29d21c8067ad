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


@njit(cache=True)
def goals_against_average(rating: float, scale: float, base: float) -> float:
    """The goal difference expected against an average opponent: ±(b^(|R|/c) - 1), §2.3."""
    return math.copysign(math.exp(abs(rating) * (math.log(base) / scale)) - 1, rating)


@njit(cache=True)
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


@njit(cache=True)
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
    here = math.copysign(math.log(1 + abs(error)), error) * (learning_rate * scale / math.log(base))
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
