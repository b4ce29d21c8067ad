"""Each team's matches by day, gathered from results and quotes."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from .events import Event, Quote, Result

_PLAYED_THEN = ("finished", "scheduled", "live", "awarded")


class Game(NamedTuple):
    opponent: "Team"
    #: None at a neutral venue.
    at_home: bool | None
    #: Goals for and against, if known.
    score: tuple[int | None, int | None] | None


@dataclass(eq=False)
class Team:
    """A team under the aliases known so far, and every result or quote that names it."""

    pool: str
    name: str
    #: Each spelling's team, in this pool.
    directory: "dict[str, Team]" = field(repr=False)
    events: list[Result | Quote] = field(default_factory=list, repr=False)

    @cached_property
    def games(self) -> dict[int, set[Game]]:
        """By the ordinal of the UTC day."""
        games = defaultdict(set)
        for event in self.events:
            at_home = self.directory[event.home] is self
            score = None
            if type(event) is Result:
                if event.status not in _PLAYED_THEN:
                    continue
                if event.status == "finished":
                    score = event.home_goals, event.away_goals
                    score = score if at_home else (score[1], score[0])
            opponent = self.directory[event.away if at_home else event.home]
            games[event.kickoff.toordinal()].add(Game(opponent, None if event.neutral else at_home, score))
        return dict(games)

    @cached_property
    def opponents(self) -> "set[Team]":
        return {self.directory[name] for event in self.events for name in (event.home, event.away)} - {self}

    @cached_property
    def played(self) -> int:
        """The number of days on which it finished a match."""
        return sum(any(game.score for game in games) for games in self.games.values())

    @cached_property
    def competitions(self) -> set[str]:
        return {event.competition for event in self.events if event.competition}

    @property
    def has_results(self) -> bool:
        return any(type(event) is Result and event.status == "finished" for event in self.events)

    @property
    def span(self) -> tuple[datetime, datetime]:
        return min(event.kickoff for event in self.events), max(event.kickoff for event in self.events)


def teams_in(events: Iterable[Event], team_of: Callable[[str, str], str]) -> list[Team]:
    """The teams that results and quotes name. `team_of(pool, name)` applies the known aliases."""
    named: dict[str, dict[str, list[Result | Quote]]] = defaultdict(lambda: defaultdict(list))
    last: Result | Quote | None = None
    for event in events:
        if type(event) is Result:
            last = event if event.status == "finished" else None
        elif type(event) is not Quote or (last and _is_same_match(event, last)):
            continue  # A match's many quotes follow one another, and the first says all there is to know.
        else:
            last = event
        names = named[event.pool]
        names[event.home].append(event)
        names[event.away].append(event)
    teams: dict[tuple[str, str], Team] = {}
    for pool, names in named.items():
        directory: dict[str, Team] = {}
        for name, its_events in names.items():
            shown = team_of(pool, name)
            directory[name] = teams.setdefault((pool, shown), Team(pool, shown, directory))
            directory[name].events += its_events
    return list(teams.values())


def _is_same_match(a: Result | Quote, b: Result | Quote) -> bool:
    return a.kickoff == b.kickoff and a.home == b.home and a.away == b.away and a.pool == b.pool
