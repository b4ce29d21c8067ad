"""pi-ratings and Elo a match at a time: predict, then update when the score is known."""

from abc import abstractmethod
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

from . import elo, pi
from .arrays import checked
from .bins import Chances, chances
from .events import MAX_GOALS
from .names import name_key, tidy

R = TypeVar("R")

#: Takes 2, 2.0 and NumPy's numbers alike, and nothing that is not a score.
_GOALS = {goals: goals for goals in range(MAX_GOALS + 1)}
#: By goal difference, which counts from the end when negative: the index in (home, draw, away).
_OUTCOMES = [1] + [0] * MAX_GOALS + [2] * MAX_GOALS


class PiRating(NamedTuple):
    home: float
    away: float

    @property
    def overall(self) -> float:
        return (self.home + self.away) / 2


def _key(team: Any) -> str:
    if not isinstance(team, str):
        raise ValueError(f"a team must be a name, not {team!r}")
    try:
        return name_key(team)
    except ValueError as error:
        raise ValueError(f"a team's name {error}") from None


class _Online(Mapping[str, R]):
    """Team name -> rating. Only `update` adds a team; `predict` takes an unknown one for a new one."""

    def __init__(self, start: list[float], bins: Any) -> None:
        self._start = start
        #: Each team's row by its `name_key`, and again by every spelling that `update` was given.
        self._by_key: dict[str, list[float]] = {}
        self._rows: dict[str, list[float]] = {}
        self._names: list[str] = []
        self._edges: list[float] = bins.edges.tolist()
        self._counts = [[0, 0, 0] for _ in range(len(self._edges) + 1)]

    def __getitem__(self, team: str) -> R:
        try:
            return self._shown(self._by_key[_key(team)])
        except (KeyError, ValueError):
            raise KeyError(team) from None

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    @abstractmethod
    def _shown(self, row: list[float]) -> R: ...

    def _row(self, team: str) -> list[float]:
        return self._by_key.get(_key(team), self._start)

    def _admit(self, home: str, away: str, home_goals: Any, away_goals: Any) -> tuple[Any, Any, int]:
        """Checks a result, adds its teams if they are new, and returns their rows and the goal difference."""
        try:
            host, guest = self._rows[home], self._rows[away]
            if host is not guest:
                return host, guest, _GOALS[home_goals] - _GOALS[away_goals]
        except KeyError:
            pass
        for goals in (home_goals, away_goals):
            if goals not in _GOALS:
                raise ValueError(f"goals {goals!r} is not a whole number from 0 to {MAX_GOALS}")
        if _key(home) == _key(away):
            raise ValueError(f'"{home}" cannot play itself')
        for team in (home, away):
            if _key(team) not in self._by_key:
                self._by_key[_key(team)] = self._start.copy()
                self._names.append(tidy(team))
            self._rows[team] = self._row(team)
        return self._admit(home, away, home_goals, away_goals)

    def _neutral_chances(self, difference: float) -> Chances:
        one, other = (chances(self._counts, bisect_left(self._edges, d)) for d in (difference, -difference))
        return Chances((one.home + other.away) / 2, (one.draw + other.draw) / 2, (one.away + other.home) / 2)


class Pi(_Online[PiRating]):
    """pi-ratings; `parameters` are `pi.Parameters`.

    >>> ratings = Pi(learning_rate=0.1)
    >>> ratings.update("Leeds", "Hull", 2, 0)
    >>> round(ratings["Leeds"].home, 4), "York" in ratings
    (0.1431, False)
    """

    def __init__(self, **parameters: float) -> None:
        super().__init__([0.0, 0.0], pi.SYSTEM.forecasts["pi"])
        self._parameters = tuple(checked(pi.SYSTEM, parameters))

    def _shown(self, row: list[float]) -> PiRating:
        return PiRating(*row)

    def expected_goal_difference(self, home: str, away: str, neutral: bool = False) -> float:
        (host_home, host_away), (guest_home, guest_away) = self._row(home), self._row(away)
        _, _, scale, base = self._parameters
        return pi.expected_goal_difference(
            host_home, host_away, guest_home, guest_away, bool(neutral), scale, base
        )

    def predict(self, home: str, away: str, neutral: bool = False) -> Chances:
        host, guest = self._rows.get(home) or self._row(home), self._rows.get(away) or self._row(away)
        if neutral:
            return self._neutral_chances(PiRating(*host).overall - PiRating(*guest).overall)
        return chances(self._counts, bisect_left(self._edges, host[0] - guest[1]))

    def update(self, home: str, away: str, home_goals: int, away_goals: int, neutral: bool = False) -> None:
        host, guest, margin = self._admit(home, away, home_goals, away_goals)
        if not neutral:
            self._counts[bisect_left(self._edges, host[0] - guest[1])][_OUTCOMES[margin]] += 1
        host[0], host[1], guest[0], guest[1] = pi.update(
            host[0], host[1], guest[0], guest[1], margin, bool(neutral), self._parameters
        )


class Elo(_Online[float]):
    """Elo with the step k·(1 + δ)^margin_exponent: ELO_b by default, and ELO_g as `Elo(10, 1)`.

    >>> ratings = Elo()
    >>> ratings.update("Leeds", "Hull", 2, 0)
    >>> dict(ratings)
    {'Leeds': 1510.0, 'Hull': 1490.0}
    """

    def __init__(self, k: float = elo.SYSTEM.defaults.k, margin_exponent: float = 0.0) -> None:
        chosen = checked(elo.SYSTEM, {"k": k, "margin_exponent": margin_exponent})
        super().__init__([chosen.start], elo.SYSTEM.forecasts["elo_g" if margin_exponent else "elo_b"])
        self._parameters = chosen.k, chosen.margin_exponent, chosen.base, chosen.scale

    def _shown(self, row: list[float]) -> float:
        return row[0]

    def predict(self, home: str, away: str, neutral: bool = False) -> Chances:
        host, guest = self._rows.get(home) or self._row(home), self._rows.get(away) or self._row(away)
        if neutral:
            return self._neutral_chances(host[0] - guest[0])
        return chances(self._counts, bisect_left(self._edges, host[0] - guest[0]))

    def update(self, home: str, away: str, home_goals: int, away_goals: int, neutral: bool = False) -> None:
        host, guest, margin = self._admit(home, away, home_goals, away_goals)
        if not neutral:
            self._counts[bisect_left(self._edges, host[0] - guest[0])][_OUTCOMES[margin]] += 1
        k, exponent, base, scale = self._parameters
        gain = elo.change(host[0], guest[0], margin, k, exponent, base, scale)
        host[0] += gain
        guest[0] -= gain
