"""pi-ratings and Elo a match at a time: predict, then update when the score is known."""

import math
from abc import abstractmethod
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct

from . import elo, pi
from .arrays import checked
from .bins import MIN_MATCHES
from .events import MAX_GOALS
from .names import name_key, tidy

R = TypeVar("R")

#: Takes 2, 2.0 and NumPy's numbers alike, and nothing that is not a score.
_GOALS = {goals: goals for goals in range(MAX_GOALS + 1)}


class Chances(Struct, frozen=True, gc=False):
    """By the paper's bins (§4), from the matches seen so far. NaN until there have been 30."""

    home: float
    draw: float
    away: float


class PiRating(NamedTuple):
    home: float
    away: float

    @property
    def overall(self) -> float:
        return (self.home + self.away) / 2


class _Online(Mapping[str, R]):
    """Team name -> rating. Only `update` adds a team; `predict` takes an unknown one for a new one."""

    def __init__(self, start: Any, bins: Any) -> None:
        self._start = start
        self._ratings: dict[str, Any] = {}
        self._names: dict[str, str] = {}
        self._edges: list[float] = bins.edges.tolist()
        self._counts = [[0, 0, 0] for _ in range(len(self._edges) + 1)]

    def __getitem__(self, team: str) -> R:
        try:
            return self._shown(self._ratings[name_key(team)])
        except (KeyError, TypeError, ValueError):
            raise KeyError(team) from None

    def __iter__(self) -> Iterator[str]:
        return iter(self._names.values())

    def __len__(self) -> int:
        return len(self._names)

    @abstractmethod
    def _shown(self, rating: Any) -> R: ...

    def _admit(self, home: str, away: str, home_goals: Any, away_goals: Any) -> tuple[str, str, int]:
        """Checks a result, adds its teams if they are new, and returns their keys and the goal difference."""
        try:
            host, guest = name_key(home), name_key(away)
            margin = _GOALS[home_goals] - _GOALS[away_goals]
        except ValueError as error:
            raise ValueError(f"a team's name {error}") from None
        except KeyError as error:
            raise ValueError(f"goals {error} is not a whole number from 0 to {MAX_GOALS}") from None
        if host == guest:
            raise ValueError(f'"{home}" cannot play itself')
        if host not in self._names:
            self._names[host], self._ratings[host] = tidy(home), self._start
        if guest not in self._names:
            self._names[guest], self._ratings[guest] = tidy(away), self._start
        return host, guest, margin

    def _chances(self, difference: float) -> Chances:
        """One row of `bins.frequencies`, which costs too much to work out whole after every match."""
        counts = self._counts
        low = high = bisect_left(self._edges, difference)
        home, draw, away = counts[low]
        while (total := home + draw + away) < MIN_MATCHES or not (home and draw and away):
            low, high = low - 1, high + 1
            if low < 0 and high >= len(counts):
                return Chances(math.nan, math.nan, math.nan)
            for index in (low, high):
                if 0 <= index < len(counts):
                    wins, draws, defeats = counts[index]
                    home, draw, away = home + wins, draw + draws, away + defeats
        return Chances(home / total, draw / total, away / total)

    def _neutral_chances(self, difference: float) -> Chances:
        one, other = self._chances(difference), self._chances(-difference)
        return Chances((one.home + other.away) / 2, (one.draw + other.draw) / 2, (one.away + other.home) / 2)


class Pi(_Online[PiRating]):
    """pi-ratings; `parameters` are `pi.Parameters`.

    >>> ratings = Pi(learning_rate=0.1)
    >>> ratings.update("Leeds", "Hull", 2, 0)
    >>> round(ratings["Leeds"].home, 4), "York" in ratings
    (0.1431, False)
    """

    def __init__(self, **parameters: float) -> None:
        super().__init__((0.0, 0.0), pi.SYSTEM.forecasts["pi"])
        self._parameters = tuple(checked(pi.SYSTEM, parameters))

    def _shown(self, rating: tuple[float, float]) -> PiRating:
        return PiRating(*rating)

    def _both(self, home: str, away: str) -> tuple[float, float, float, float]:
        return self._ratings.get(name_key(home), self._start) + self._ratings.get(name_key(away), self._start)

    def expected_goal_difference(self, home: str, away: str, neutral: bool = False) -> float:
        return pi.expected_goal_difference(*self._both(home, away), bool(neutral), *self._parameters[2:])

    def predict(self, home: str, away: str, neutral: bool = False) -> Chances:
        host_home, host_away, guest_home, guest_away = self._both(home, away)
        if neutral:
            return self._neutral_chances((host_home + host_away) / 2 - (guest_home + guest_away) / 2)
        return self._chances(host_home - guest_away)

    def update(self, home: str, away: str, home_goals: int, away_goals: int, neutral: bool = False) -> None:
        host, guest, margin = self._admit(home, away, home_goals, away_goals)
        before = self._ratings[host] + self._ratings[guest]
        if not neutral:
            outcome = 0 if margin > 0 else 2 if margin else 1
            self._counts[bisect_left(self._edges, before[0] - before[3])][outcome] += 1
        after = pi.update(*before, margin, bool(neutral), self._parameters)
        self._ratings[host], self._ratings[guest] = after[:2], after[2:]


class Elo(_Online[float]):
    """Elo with the step k·(1 + δ)^margin_exponent: ELO_b by default, and ELO_g as `Elo(10, 1)`.

    >>> ratings = Elo()
    >>> ratings.update("Leeds", "Hull", 2, 0)
    >>> dict(ratings)
    {'Leeds': 1510.0, 'Hull': 1490.0}
    """

    def __init__(self, k: float = elo.SYSTEM.defaults.k, margin_exponent: float = 0.0) -> None:
        chosen = checked(elo.SYSTEM, {"k": k, "margin_exponent": margin_exponent})
        super().__init__(chosen.start, elo.SYSTEM.forecasts["elo_g" if margin_exponent else "elo_b"])
        self._parameters = chosen.k, chosen.margin_exponent, chosen.base, chosen.scale

    def _shown(self, rating: float) -> float:
        return rating

    def predict(self, home: str, away: str, neutral: bool = False) -> Chances:
        ratings, start = self._ratings, self._start
        difference = ratings.get(name_key(home), start) - ratings.get(name_key(away), start)
        return self._neutral_chances(difference) if neutral else self._chances(difference)

    def update(self, home: str, away: str, home_goals: int, away_goals: int, neutral: bool = False) -> None:
        host, guest, margin = self._admit(home, away, home_goals, away_goals)
        ratings = self._ratings
        hosts, guests = ratings[host], ratings[guest]
        if not neutral:
            outcome = 0 if margin > 0 else 2 if margin else 1
            self._counts[bisect_left(self._edges, hosts - guests)][outcome] += 1
        k, exponent, base, scale = self._parameters
        gain = elo.change(hosts, guests, margin, k, exponent, base, scale)
        ratings[host], ratings[guest] = hosts + gain, guests - gain
