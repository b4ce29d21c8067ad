"""The `results` and `informed` systems: one filter on team strength, without and with earlier odds."""

from collections import namedtuple
from typing import Any

import numpy as np

from . import kalman
from .kalman import (
    HOME,
    LEAGUE,
    PLAYED,
    PROVISIONAL_MATCHES,
    STRENGTH,
    TEMPO,
    VARIANCE,
    WIDTH,
    Market,
    Parameters,
)
from .system import UNKNOWN, Floats, Matches, RatingSystem

_SHARED = len(Parameters._fields)
_NO_MARKET = (0.0,) * len(Market._fields)
#: Every other parameter lies from 0 to 1.
_RANGES = {
    "max_variance": (0, 2),
    "dominance": (0, 0.5),
    "draw_width": (0.1, 2),
    "slope": (0.1, 10),
    "caution": (0, 10),
    "outlier": (0.1, 100),
    "market_weight": (0, 100_000),
    "market_scale": (0, 2),
}


def check(parameters: Any) -> None:
    for name, value in parameters._asdict().items():
        low, high = _RANGES.get(name, (0, 1))
        if not low <= value <= high:
            raise ValueError(f"{name} must be from {low} to {high}")


def fold(table: Floats, matches: Matches, before: Floats, parameters: tuple[float, ...]) -> None:
    kalman.fold(table, matches, before, parameters[:_SHARED], parameters[_SHARED:] or _NO_MARKET)


def outlook(hosts: Floats, guests: Floats, matches: Matches, parameters: tuple[float, ...]) -> Floats:
    """For each coming match: the chances of H, D and A, then each side's expected goals."""
    out = np.empty((len(matches), 5))
    kalman.foresee(np.concatenate((hosts, guests)), matches, parameters[:_SHARED], out)
    return out


def _forecast(hosts: Floats, guests: Floats, matches: Matches, parameters: tuple[float, ...]) -> Floats:
    return outlook(hosts, guests, matches, parameters)[:, :3].copy()


def _start(parameters: Any) -> tuple[float, ...]:
    row = [0.0] * WIDTH
    row[VARIANCE], row[TEMPO], row[HOME], row[LEAGUE] = parameters.new_variance, 0.25, 0.3, UNKNOWN - 1.0
    return tuple(row)


def _system(name: str, defaults: Any, *flags: str) -> RatingSystem:
    published = (name, f"{name}_sd", *flags)

    def publish(rows: Floats) -> Floats:
        columns = rows[:, STRENGTH], np.sqrt(rows[:, VARIANCE]), rows[:, PLAYED] < PROVISIONAL_MATCHES
        return np.stack(columns[: len(published)], axis=1, dtype=np.float64)

    return RatingSystem(name, defaults, _start, fold, published, publish, {name: _forecast}, check)


Informed: Any = namedtuple("Informed", Parameters._fields + Market._fields)

RESULTS = _system("results", Parameters(), "provisional")
INFORMED = _system("informed", Informed(*Parameters(), *Market()))
