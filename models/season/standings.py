"""League tables for any value of a win (Szczecinski, §3.1 and §5)."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from msgspec import Struct

from ..events import Result

#: Three points for a win: the rule that other values of κ are compared with.
USUAL_KAPPA = 3.0
MAX_KAPPA = 1e6
TOP_PLACES = 6
BOTTOM_PLACES = 3


class Record(Struct, frozen=True):
    """What one team did in a season."""

    team: str
    played: int
    won: int
    drawn: int
    lost: int
    goals_for: int
    goals_against: int


class Standing(Record, frozen=True):
    """A record, scored with ξ = 1/κ. In each of the four rankings, position 1 is the best."""

    #: κw + d, and the score s = w + ξd, which ranks teams by their likelihood of being the best (Lemma 1).
    points: float
    score: float
    position: int
    #: κl + d, and l + ξd, whose highest value marks the team most likely to be the worst (Lemma 2).
    worst_points: float
    worst_score: float
    worst_position: int
    #: The two-criteria rankings of §5: most wins, then most draws; fewest losses, then fewest draws.
    position_by_wins: int
    position_by_losses: int


class Swap(Struct, frozen=True):
    """The teams that lose some places, and those that take them."""

    leave: list[str]
    enter: list[str]


class Changes(Struct, frozen=True):
    """How the places that matter differ from the three-point table when a win is worth κ (Table 2)."""

    kappa: float
    champion: Swap
    top: Swap
    bottom: Swap
    #: The bottom places when they go by the worst-team score.
    bottom_by_worst: Swap


class _Orders(NamedTuple):
    best: list[str]
    worst: list[str]


def records(results: Iterable[Result]) -> list[Record]:
    """Each team's record, in the order of their names."""
    tallies: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for result in results:
        home, away = score_of(result)
        for team, scored, conceded in ((result.home, home, away), (result.away, away, home)):
            tally = tallies[team]
            tally["played"] += 1
            tally["won" if scored > conceded else "lost" if scored < conceded else "drawn"] += 1
            tally["goals_for"] += scored
            tally["goals_against"] += conceded
    counts = Record.__struct_fields__[1:]
    return [Record(team, *(tallies[team][count] for count in counts)) for team in sorted(tallies)]


def score_of(result: Result) -> tuple[int, int]:
    if result.home_goals is None or result.away_goals is None:
        raise ValueError(f"{result.home} v {result.away} on {result.kickoff.date()} has no score")
    return result.home_goals, result.away_goals


def check_kappa(kappa: float) -> None:
    if not 1 <= kappa <= MAX_KAPPA:
        raise ValueError(f"a win must be worth from 1 to {MAX_KAPPA:.0f} draws, not {kappa:g}")


def standings(teams: Sequence[Record], kappa: float = USUAL_KAPPA) -> list[Standing]:
    """The table when a win is worth `kappa` draws. Goal difference, goals scored and name break ties."""
    by_kappa = _orders(teams, kappa)
    position, worst, by_wins, by_losses = (
        {team: place for place, team in enumerate(order, 1)}
        for order in (
            *by_kappa,
            _order(teams, lambda r: (-r.won, -r.drawn)),
            _order(teams, lambda r: (r.lost, r.drawn)),
        )
    )
    return [
        Standing(
            *(getattr(r, field) for field in Record.__struct_fields__),
            points=kappa * r.won + r.drawn,
            score=r.won + r.drawn / kappa,
            position=position[r.team],
            worst_points=kappa * r.lost + r.drawn,
            worst_score=r.lost + r.drawn / kappa,
            worst_position=worst[r.team],
            position_by_wins=by_wins[r.team],
            position_by_losses=by_losses[r.team],
        )
        for r in sorted(teams, key=lambda r: position[r.team])
    ]


def changes(
    teams: Sequence[Record], kappa: float, top: int = TOP_PLACES, bottom: int = BOTTOM_PLACES
) -> Changes:
    """Who would lose the title, one of the `top` places or one of the `bottom` places."""
    usual, new = _orders(teams, USUAL_KAPPA).best, _orders(teams, kappa)
    last = slice(max(len(teams) - bottom, 0), None)
    return Changes(
        kappa,
        champion=_swap(usual[:1], new.best[:1]),
        top=_swap(usual[:top], new.best[:top]),
        bottom=_swap(usual[last], new.best[last]),
        bottom_by_worst=_swap(usual[last], new.worst[last]),
    )


def _orders(teams: Sequence[Record], kappa: float) -> _Orders:
    check_kappa(kappa)
    # In whole numbers, so that rounding never decides a tie.
    win, draw = Fraction(str(kappa)).as_integer_ratio()
    return _Orders(
        _order(teams, lambda r: (-win * r.won - draw * r.drawn,)),
        _order(teams, lambda r: (win * r.lost + draw * r.drawn,)),
    )


def _order(teams: Sequence[Record], criteria: Callable[[Record], tuple[int, ...]]) -> list[str]:
    ranked = sorted(teams, key=lambda r: (criteria(r), r.goals_against - r.goals_for, -r.goals_for, r.team))
    return [record.team for record in ranked]


def _swap(before: list[str], after: list[str]) -> Swap:
    return Swap([team for team in before if team not in after], [t for t in after if t not in before])
