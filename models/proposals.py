"""Aliases proposed from the evidence: alike names that never meet, and the same fixtures on the same days."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

from .diaries import Game, Team
from .similar import CLOSE, adds_a_word, alike_pairs, all_but_equal, similarity

#: A name that comes back after longer than this may be a new club's: Wimbledon, AFC Wimbledon.
MAX_GAP_YEARS = 4


class Proposal(NamedTuple):
    """`sure` is False where only a person can tell. `evidence` is written for that person."""

    pool: str
    alias: str
    team: str
    sure: bool
    evidence: str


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


def _same_side(one: Game, other: Game) -> bool:
    return one.at_home == other.at_home or one.at_home is None or other.at_home is None


def _may_be_one(one: Game, other: Game) -> bool:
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
        days: dict[int, list[Game]] = defaultdict(list)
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
            groups.join(one, other, "alike names that never meet or clash")
    return doubts


def _cup_and_league(one: Team, other: Team) -> bool:
    """Whether one name's matches fall neatly between the other's, and the names have the same words."""
    few, many = sorted((one.games, other.games), key=len)
    rests = [min((abs(gap) for gap in range(-7, 8) if day + gap in many), default=None) for day in few]
    between = [rest for rest in rests if rest is not None]
    return similarity(one.name, other.name) == 1 and len(between) >= 4 and min(between) >= 2


def _doubts(groups: _Groups, one: Team, other: Team, candidates: dict[Team, list[Team]]) -> Iterator[str]:
    if not all_but_equal(one.name, other.name) and one.played and other.played:
        ours, theirs = ([moment for t in groups.of(team) for moment in t.span] for team in (one, other))
        years = (max(min(ours), min(theirs)) - min(max(ours), max(theirs))).days // 365
        if years > MAX_GAP_YEARS:
            yield f"{years} years apart"
        if adds_a_word(one.name, other.name) and one.competitions & other.competitions:
            yield "one source uses both"
    few, many = sorted((one.opponents, other.opponents), key=len)
    in_common = sum(a in many or any(groups.alike(a, b) for b in many) for a in few)
    if 2 * in_common < len(few) and not _cup_and_league(one, other):
        yield "with different opponents"
    for name, match in ((one, other), (other, one)):
        for rival in candidates[name]:
            as_near = similarity(name.name, rival.name) >= similarity(name.name, match.name) - 0.1
            if rival is not match and as_near and groups.evidence(match, rival).rules_out:
                yield f"{name.name} is also like {rival.name}"
