"""pi-ratings and Elo over whole columns of matches, for those who want only the ratings."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import elo, pi
from .events import MAX_GOALS
from .names import name_key, tidy
from .system import MATCH, Floats, RatingSystem

_PLAYED = np.dtype(
    [(name, MATCH[name]) for name in ("home", "away", "home_goals", "away_goals", "neutral")], align=True
)


@dataclass(frozen=True)
class Rated:
    #: Names in order of first spelling seen, or whole-number ids in rising order.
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
    teams, hosts, guests = _number(home, away)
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


class _Numbers(dict[str, int]):
    """Spelling -> team number. Spellings that `name_key` holds equal share one."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self._by_key: dict[str, int] = {}

    def __missing__(self, name: Any) -> int:
        if not isinstance(name, str):
            raise ValueError(f"teams must be all names or all whole numbers, but one is {name!r}")
        try:
            number = self[name] = self._by_key.setdefault(name_key(name), len(self.names))
        except ValueError as error:
            raise ValueError(f"a team's name {error}") from None
        if number == len(self.names):
            self.names.append(tidy(name))
        return number

    def of(self, column: Any) -> NDArray[np.int32]:
        names = column if isinstance(column, list | tuple) else np.asarray(column).tolist()
        return np.fromiter(map(self.__getitem__, names), np.int32, len(names))


def _number(home: Any, away: Any) -> tuple[list[Any], NDArray[Any], NDArray[Any]]:
    """The teams, and each side's index among them."""
    if isinstance(next(iter(home), None), int | np.integer):
        ids = np.concatenate((home, away))
        if ids.dtype.kind not in "iu":
            raise ValueError("teams must be all names or all whole numbers, with none missing")
        if ids.min() >= 0 and ids.max() < len(ids):  # dense enough to count, which is far faster than sorting
            present = np.bincount(ids.astype(np.intp, copy=False)) > 0
            teams, numbers = np.flatnonzero(present), (np.cumsum(present, dtype=np.int32) - 1)[ids]
        else:
            teams = np.unique(ids)
            numbers = teams.searchsorted(ids)
        return teams.tolist(), numbers[: len(home)], numbers[len(home) :]
    numbers = _Numbers()
    return numbers.names, numbers.of(home), numbers.of(away)
