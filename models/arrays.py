"""pi-ratings and Elo over whole columns of matches, for those who want only the ratings."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import ArrayLike, NDArray

from . import elo, pi
from .events import MAX_GOALS
from .names import name_key, tidy
from .system import MATCH, Floats, Ints, RatingSystem

_PLAYED = np.dtype(
    [(name, MATCH[name]) for name in ("home", "away", "home_goals", "away_goals", "neutral")], align=True
)


@dataclass(frozen=True)
class Rated:
    #: The names, each as first spelt, or the ids.
    teams: list[Any]
    #: What the last axis of `ratings` and `before` holds.
    columns: tuple[str, ...]
    #: By [team, column], after the last match.
    ratings: Floats
    #: By [match, 0 for the home team or 1 for the away team, column], as the match kicked off.
    before: Floats

    def to_dict(self) -> dict[Any, dict[str, float]]:
        rows = (dict(zip(self.columns, row, strict=True)) for row in self.ratings.tolist())
        return dict(zip(self.teams, rows, strict=True))


def pi_ratings(
    home: ArrayLike,
    away: ArrayLike,
    home_goals: ArrayLike,
    away_goals: ArrayLike,
    neutral: ArrayLike = False,
    **parameters: float,
) -> Rated:
    """Plays the matches in the order given. Teams are names or ids; `parameters` are `pi.Parameters`.

    >>> pi_ratings(["Leeds", "Hull"], ["Hull", "York"], [2, 1], [0, 1]).ratings[0].round(4).tolist()
    [0.0501, 0.0351]
    """
    return _rate(pi.SYSTEM, parameters, home, away, home_goals, away_goals, neutral)


def elo_ratings(
    home: ArrayLike, away: ArrayLike, home_goals: ArrayLike, away_goals: ArrayLike, **parameters: float
) -> Rated:
    """As `pi_ratings`, for ELO_b and ELO_g at once; `parameters` are `elo.Parameters`.

    >>> elo_ratings([7], [9], [2], [0]).to_dict()[7]
    {'elo_b': 1510.0, 'elo_g': 1515.0}
    """
    return _rate(elo.SYSTEM, parameters, home, away, home_goals, away_goals, False)


def checked(system: RatingSystem, parameters: dict[str, float]) -> Any:
    """The system's defaults with these changes. Raises ValueError for a wrong name or value."""
    fields = system.defaults._fields
    for name, value in parameters.items():
        if name not in fields:
            raise ValueError(f'parameter "{name}" is not one of {", ".join(fields)}')
        if not np.isfinite(value):
            raise ValueError(f"{name} {value} is not a finite number")
    chosen = system.defaults._replace(**{name: float(value) for name, value in parameters.items()})
    system.check(chosen)
    return chosen


def _rate(
    system: RatingSystem,
    parameters: dict[str, float],
    home: Any,
    away: Any,
    home_goals: Any,
    away_goals: Any,
    neutral: Any,
) -> Rated:
    chosen = checked(system, parameters)
    lengths = [len(column) for column in (home, away, home_goals, away_goals)]
    if len(set(lengths)) > 1:
        raise ValueError(f"the teams and goals must be equally long, but have {lengths} values")
    matches = np.empty(len(home), _PLAYED)
    known = _Teams()
    teams, hosts, guests = known.shown, known.numbers(home), known.numbers(away)
    if (same := np.flatnonzero(hosts == guests)).size:
        raise ValueError(f'match {same[0]}: "{teams[hosts[same[0]]]}" cannot play itself')
    matches["home"], matches["away"] = hosts, guests
    matches["home_goals"] = _whole("home goals", home_goals, MAX_GOALS)
    matches["away_goals"] = _whole("away goals", away_goals, MAX_GOALS)
    matches["neutral"] = _whole("neutral", neutral, 1)
    table = np.tile(system.start(chosen), (len(teams), 1))
    before = np.empty((len(matches), 2, table.shape[1]))
    system.fold(table, matches, before, tuple(chosen))
    return Rated(teams, system.published[: table.shape[1]], table, before)


def _whole(what: str, column: Any, most: int) -> NDArray[Any]:
    try:
        values = np.atleast_1d(column)
        values = values if values.dtype.kind in "biuf" else values.astype(float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{what} must be numbers: {error}") from None
    usable = (values >= 0) & (values <= most)
    if values.dtype.kind == "f":
        usable &= values == np.rint(values)
    if not usable.all():
        index = usable.argmin()
        raise ValueError(f"match {index}: {what} {values[index]} is not a whole number from 0 to {most}")
    return values


@njit(cache=True, nogil=True)
def _group(keys: Ints, slots: Ints, groups: Ints, firsts: Ints) -> int:
    """Gives each key a group, and each group its first position. Returns the number of groups.

    Keys in a group are equal. `slots` is a cache, so equal keys now and then start a second group.
    """
    count = 0
    for position, key in enumerate(keys):
        slot = (key * 0x5851F42D4C957F2D >> 40) & (len(slots) - 1)
        if slots[slot] < 0 or keys[firsts[slots[slot]]] != key:
            slots[slot], firsts[count] = count, position
            count += 1
        groups[position] = slots[slot]
    return count


class _Teams(dict[Any, int]):
    """Name or id -> team number. Spellings that `name_key` holds equal share one."""

    def __init__(self) -> None:
        self.shown: list[Any] = []
        self._by_key: dict[Any, int] = {}

    def __missing__(self, team: Any) -> int:
        if isinstance(team, str):
            try:
                key, shown = name_key(team), tidy(team)
            except ValueError as error:
                raise ValueError(f"a team's name {error}") from None
        elif isinstance(team, Real) and float(team).is_integer():
            key = shown = math.floor(team)
        else:
            raise ValueError(f"a team must be a name or a whole number, not {team!r}")
        number = self[team] = self._by_key.setdefault(key, len(self.shown))
        if number == len(self.shown):
            self.shown.append(shown)
        return number

    def numbers(self, column: Any) -> Ints:
        values = (
            np.fromiter(column, object, len(column))
            if isinstance(column, list | tuple)
            else np.asarray(column)
        )
        if values.ndim != 1:
            raise ValueError("teams must be given as a column, with one for each match")
        if values.dtype.kind in "iu":
            keys = np.ascontiguousarray(values, np.int64)
        else:
            # A column mostly repeats the same few string objects. Grouping them by address
            # leaves a look-up for each object, not each match.
            values = values.astype(object, copy=False)
            keys = np.frombuffer(values.tobytes(), np.intp)
        slots = np.full(1 << min(len(keys).bit_length() + 1, 17), -1, np.int32)
        groups, firsts = np.empty((2, len(keys)), np.int32)
        distinct = values[firsts[: _group(keys, slots, groups, firsts)]].tolist()
        return np.fromiter(map(self.__getitem__, distinct), np.int32, len(distinct)).take(groups)
