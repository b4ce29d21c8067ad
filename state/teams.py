"""Team names as integers, and the aliases that join them."""

from collections.abc import Hashable
from typing import Generic, TypeVar
from zlib import crc32

from ..models.events import Alias
from ..models.names import name_key, tidy

K = TypeVar("K", bound=Hashable)


class Labels(Generic[K]):
    """Numbers things in the order they are first seen."""

    def __init__(self) -> None:
        self.values: list[K] = []
        self.numbers: dict[K, int] = {}

    def add(self, value: K) -> int:
        if (number := self.numbers.get(value)) is None:
            number = self.numbers[value] = len(self.values)
            self.values.append(value)
        return number


class Teams:
    """Every name has a number. A team's number is that of the name which its aliases lead to."""

    def __init__(self) -> None:
        self.pools = Labels[str]()
        #: By number: the first spelling seen, its pool, a hash that no order of arrival changes, its team.
        self.names: list[str] = []
        self.pool: list[int] = []
        self.hash: list[int] = []
        self.team: list[int] = []
        self._numbers: dict[tuple[str, str], int] = {}
        self._aliases: dict[int, int] = {}

    def __len__(self) -> int:
        return len(self.names)

    def add(self, pool: str, name: str) -> int:
        """The name's own number, before aliases."""
        key = name_key(name)
        if (number := self._numbers.get((pool, key))) is None:
            number = self._numbers[pool, key] = len(self.names)
            self.names.append(tidy(name))
            self.pool.append(self.pools.add(pool))
            self.hash.append(crc32(key.encode()))
            self.team.append(number)
        return number

    def number(self, pool: str, name: str) -> int | None:
        """The name's own number, if it has one."""
        try:
            return self._numbers.get((pool, name_key(name)))
        except ValueError:
            return None

    def find(self, pool: str, name: str) -> int | None:
        """The team that goes by this name. Never creates one."""
        number = self.number(pool, name)
        return None if number is None else self.team[number]

    def pool_of(self, team: int) -> str:
        return self.pools.values[self.pool[team]]

    def add_alias(self, alias: Alias) -> None:
        """A name's latest alias stands. It takes effect at `resolve`."""
        name, team = self.add(alias.pool, alias.alias), self.add(alias.pool, alias.team)
        self._aliases.pop(name, None)
        if name != team:
            if self._follow(team) == name:
                del self._aliases[team]  # the newer alias turns the circle round
            self._aliases[name] = team

    def _follow(self, name: int) -> int:
        while name in self._aliases:
            name = self._aliases[name]
        return name

    def resolve(self) -> set[int]:
        """Applies the aliases added so far, and returns the names that now mean another team."""
        team = [self._follow(name) for name in range(len(self))]
        moved = {name for name, (old, new) in enumerate(zip(self.team, team, strict=True)) if old != new}
        self.team[:] = team
        return moved

    def aliases(self) -> list[Alias]:
        return [
            Alias(self.names[name], self.names[team], self.pool_of(name))
            for name, team in self._aliases.items()
        ]
