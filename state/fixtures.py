"""Finding what is known about a match from its teams and its day."""

from collections.abc import Iterator
from itertools import chain
from typing import Generic, TypeVar

from msgspec import Struct

from .teams import Teams

DAY = 86_400
#: Kick-offs on different UTC days are one match when closer than this. A date alone (noon UTC) is
#: within 17 hours of any kick-off on that local day, and real rematches are a day apart.
SAME_MATCH_WITHIN = 18 * 3600


class Fixture(Struct, gc=False, eq=False, kw_only=True):
    """Something said about a match: the names as given, the teams they mean, and the kick-off in seconds."""

    named_home: int
    named_away: int
    home: int = -1
    away: int = -1
    time: float
    neutral: bool


F = TypeVar("F", bound=Fixture)


def same_day(one: float, other: float) -> bool:
    """Whether two providers could give these two kick-offs for one match."""
    early, late = (one, other) if one < other else (other, one)
    if early // DAY == late // DAY:
        return True
    if early % DAY == 0 and late % DAY != 0:
        early += DAY / 2  # midnight often stands for a date with no time
    return late - early < SAME_MATCH_WITHIN


def _slot(home: int, away: int, time: float) -> int:
    # Odd factors and not shifts, because a dict places an integer by its low bits.
    pair = home * 67_108_879 + away if home < away else away * 67_108_879 + home
    return pair * 1_000_003 + int(time // DAY)


class FixtureIndex(Generic[F]):
    def __init__(self, teams: Teams) -> None:
        self._teams = teams
        # Nearly every slot has one fixture, and a list for each would double the index.
        self._first: dict[int, F] = {}
        self._others: dict[int, list[F]] = {}

    def __iter__(self) -> Iterator[F]:
        return chain(self._first.values(), *self._others.values())

    def add(self, fixture: F) -> None:
        """Files the fixture under the teams that its names mean now, and sets `home` and `away` to them."""
        team = self._teams.team
        fixture.home, fixture.away = team[fixture.named_home], team[fixture.named_away]
        slot = _slot(fixture.home, fixture.away, fixture.time)
        if self._first.setdefault(slot, fixture) is not fixture:
            self._others.setdefault(slot, []).append(fixture)

    def remove(self, fixture: F) -> None:
        slot = _slot(fixture.home, fixture.away, fixture.time)
        held = self._first.pop(slot), *self._others.pop(slot, ())
        if kept := [other for other in held if other is not fixture]:
            self._first[slot], *others = kept
            if others:
                self._others[slot] = others

    def near(self, home: int, away: int, time: float, neutral: bool) -> list[F]:
        """What is filed for the same match: those teams that day, either way round at a neutral venue."""
        today, first, found = _slot(home, away, time), self._first, []
        for slot in (today - 1, today, today + 1):
            if slot in first:
                for other in (first[slot], *self._others.get(slot, ())):
                    if (other.home == home or neutral or other.neutral) and same_day(other.time, time):
                        found.append(other)
        return found

    def naming(self, names: set[int]) -> list[F]:
        """The fixtures to remove and add again when these names come to mean another team."""
        return [fixture for fixture in self if fixture.named_home in names or fixture.named_away in names]
