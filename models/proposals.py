"""Aliases proposed from the evidence: alike names that never meet, and the same fixtures on the same days."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from .events import Event, Quote, Result
from .similar import CLOSE, adds_a_word, alike_pairs, all_but_equal, similarity

#: A name that comes back after longer than this may be a new club's: Wimbledon, AFC Wimbledon.
MAX_GAP_YEARS = 4
_PLAYED_THEN = ("finished", "scheduled", "live", "awarded")


class _Game(NamedTuple):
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
    def games(self) -> dict[int, set[_Game]]:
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
            games[event.kickoff.toordinal()].add(_Game(opponent, None if event.neutral else at_home, score))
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


class Proposal(NamedTuple):
    """`sure` is False where only a person can tell. `evidence` is written for that person."""

    pool: str
    alias: str
    team: str
    sure: bool
    evidence: str


def teams_in(events: Iterable[Event], team_of: Callable[[str, str], str]) -> list[Team]:
    """The teams that results and quotes name. `team_of(pool, name)` applies the known aliases."""
    named: dict[str, dict[str, list[Result | Quote]]] = defaultdict(lambda: defaultdict(list))
    home = away = kickoff = pool = None
    for event in events:
        if type(event) is Result or (
            # A match's many quotes follow one another, and say no more about its teams than the first.
            type(event) is Quote
            and not (
                event.kickoff == kickoff and event.home == home and event.away == away and event.pool == pool
            )
        ):
            home, away, kickoff, pool = event.home, event.away, event.kickoff, event.pool
            names = named[pool]
            names[home].append(event)
            names[away].append(event)
    teams: dict[tuple[str, str], Team] = {}
    for pool, names in named.items():
        directory: dict[str, Team] = {}
        for name, its_events in names.items():
            shown = team_of(pool, name)
            directory[name] = teams.setdefault((pool, shown), Team(pool, shown, directory))
            directory[name].events += its_events
    return list(teams.values())


class _Evidence(NamedTuple):
    #: Days on which both have the same fixture, and days on which they have different ones.
    shared: int
    clashes: int
    met: bool

    @property
    def rules_out(self) -> bool:
        # Sources do disagree about the odd date.
        return self.met or self.clashes > self.shared / 10


class _Groups:
    """Names joined so far. Two groups are joined only if no pair across them is ruled out."""

    def __init__(self) -> None:
        self._members: dict[Team, list[Team]] = {}
        self.reasons: dict[Team, str] = {}

    def of(self, team: Team) -> list[Team]:
        return self._members.setdefault(team, [team])

    def alike(self, one: Team, other: Team) -> bool:
        return self.of(one) is self.of(other) or similarity(one.name, other.name) >= CLOSE

    def evidence(self, one: Team, other: Team) -> _Evidence:
        shared = clashes = 0
        if other in one.opponents:
            return _Evidence(0, 0, met=True)
        if len(one.games) > len(other.games):
            one, other = other, one
        for day, games in one.games.items():
            near = [game for d in (day - 1, day, day + 1) for game in other.games.get(d, ())]
            if any(self.alike(a.opponent, b.opponent) and _same_side(a, b) for a in games for b in near):
                shared += 1
            elif day in other.games:
                clashes += not any(_may_be_one(a, b) for a in games for b in other.games[day])
        return _Evidence(shared, clashes, met=False)

    def can_join(self, one: Team, other: Team) -> bool:
        ours, theirs = self.of(one), self.of(other)
        return ours is not theirs and not any(self.evidence(a, b).rules_out for a in ours for b in theirs)

    def join(self, one: Team, other: Team, reason: str) -> None:
        members = self.of(one) + self.of(other)
        self._members |= dict.fromkeys(members, members)
        for team in (one, other):
            self.reasons.setdefault(team, reason)

    def main(self, team: Team) -> Team:
        """The group's name: the one with most results, which leaves most ratings where they are."""
        return min(self.of(team), key=lambda member: (-member.played, member.name))


def _same_side(one: _Game, other: _Game) -> bool:
    return one.at_home == other.at_home or one.at_home is None or other.at_home is None


def _may_be_one(one: _Game, other: _Game) -> bool:
    return _same_side(one, other) and (one.score == other.score or not one.score or not other.score)


def propose(teams: list[Team], unlike_names: bool = True) -> list[Proposal]:
    """The aliases that the evidence supports.

    `unlike_names` also looks for pairs such as Koln and Cologne, which only their fixtures give away.
    That reads every team's fixtures, and takes several times as long.
    """
    groups = _Groups()
    by_name = {(team.pool, team.name): team for team in teams}
    alike = [
        (by_name[pool, one], by_name[pool, other])
        for pool in dict.fromkeys(team.pool for team in teams)
        for one, other in alike_pairs([team.name for team in teams if team.pool == pool])
    ]
    _join_by_fixtures(groups, alike, least=1)
    while unlike_names and _join_by_fixtures(groups, _rival_opponents(teams, groups), least=2):
        pass
    doubts = _join_by_name(groups, [pair for pair in alike if groups.can_join(*pair)])
    proposals = {
        (team, main): Proposal(team.pool, team.name, main.name, True, reason)
        for team, reason in groups.reasons.items()
        if (main := groups.main(team)) is not team
    }
    for one, other, doubt in doubts:
        if groups.can_join(one, other):
            alias, main = sorted((groups.main(one), groups.main(other)), key=lambda t: (t.played, t.name))
            proposals[alias, main] = Proposal(alias.pool, alias.name, main.name, False, doubt)
    return sorted(proposals.values(), key=lambda p: (not p.sure, p.pool, p.team, p.alias))


def _join_by_fixtures(groups: _Groups, pairs: Iterable[tuple[Team, Team]], least: int) -> bool:
    joined = False
    counted = [(groups.evidence(one, other).shared, one, other) for one, other in pairs]
    for shared, one, other in sorted(counted, key=lambda found: (-found[0], found[1].name, found[2].name)):
        if shared >= least and groups.can_join(one, other):
            groups.join(one, other, f"the same fixture on {shared} day{'s' * (shared > 1)}")
            joined = True
    return joined


def _rival_opponents(teams: list[Team], groups: _Groups) -> set[tuple[Team, Team]]:
    """A team plays once a day, so two names for its opponent that day are probably one team's."""
    pairs = set()
    for group in {id(group): group for group in map(groups.of, teams)}.values():
        days: dict[int, list[_Game]] = defaultdict(list)
        for team in group:
            for day, games in team.games.items():
                days[day] += games
        for games in days.values():
            # More than a few names for one day's opponent is a tournament, not a spelling.
            for a, b in combinations(games, 2) if len(games) <= 12 else ():
                if groups.of(a.opponent) is not groups.of(b.opponent) and _may_be_one(a, b):
                    pairs.add(tuple(sorted((a.opponent, b.opponent), key=lambda team: team.name)))
    return pairs


def _join_by_name(groups: _Groups, pairs: list[tuple[Team, Team]]) -> list[tuple[Team, Team, str]]:
    """Joins alike names that share no fixture, and returns those that are in doubt, with the doubt."""
    candidates = defaultdict(list)
    for one, other in pairs:
        candidates[one].append(other)
        candidates[other].append(one)
    doubts = []
    for one, other in pairs:
        if doubt := next(_doubts(groups, one, other, candidates), None):
            doubts.append((one, other, f"alike names that never meet, but {doubt}"))
        elif groups.can_join(one, other):
            groups.join(one, other, "alike names that never meet, with the same opponents")
    return doubts


def _doubts(groups: _Groups, one: Team, other: Team, candidates: dict[Team, list[Team]]) -> Iterator[str]:
    if not all_but_equal(one.name, other.name) and one.played and other.played:
        ours, theirs = ([moment for t in groups.of(team) for moment in t.span] for team in (one, other))
        years = (max(min(ours), min(theirs)) - min(max(ours), max(theirs))).days // 365
        if years > MAX_GAP_YEARS:
            yield f"{years} years apart"
        if adds_a_word(one.name, other.name) and one.competitions & other.competitions:
            yield "one source uses both"
    few, many = sorted((one.opponents, other.opponents), key=len)
    if 2 * sum(a in many or any(groups.alike(a, b) for b in many) for a in few) < len(few):
        yield "with different opponents"
    for name, match in ((one, other), (other, one)):
        for rival in candidates[name]:
            as_near = similarity(name.name, rival.name) >= similarity(name.name, match.name) - 0.1
            if rival is not match and as_near and groups.evidence(match, rival).rules_out:
                yield f"{name.name} is also like {rival.name}"
