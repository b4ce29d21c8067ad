"""A team's ratings match by match."""

from datetime import datetime

import numpy as np
from msgspec import Struct

from ..models.events import Result
from ..models.system import Floats, Ints
from .history import moment
from .ratings import NAMES, Ratings, published


class Appearance(Struct):
    """A rated match, the team's ratings after it, and how it changed them."""

    match: Result
    ratings: dict[str, float]
    change: dict[str, float]


class Series(Struct):
    """A team's ratings after its matches, oldest first, as columns for a chart."""

    pool: str
    team: str
    kickoffs: list[datetime]
    ratings: dict[str, list[float]]


def matches_of(ratings: Ratings, team: int) -> Ints:
    """Where the team's matches are in the timeline."""
    matches = ratings.timeline.matches
    return np.flatnonzero((matches["home"] == team) | (matches["away"] == team))


def _around(ratings: Ratings, team: int, part: slice | Ints) -> tuple[list[int], Floats, Floats]:
    """Some of the team's matches: their report numbers, and its ratings before and after each."""
    timeline, places = ratings.timeline, matches_of(ratings, team)
    sides = (timeline.matches["away"][places] == team).astype(np.intp)
    values = published(np.concatenate((timeline.before[places, sides], ratings.table[[team]])))
    return timeline.matches["report"][places[part]].tolist(), values[:-1][part], values[1:][part]


def career(ratings: Ratings, team: int, part: slice = slice(None)) -> list[Appearance]:
    """The team's matches, oldest first, or a slice of them."""
    history, (reports, before, after) = ratings.history, _around(ratings, team, part)
    return [
        Appearance(
            history.result(history.reports[report]),
            dict(zip(NAMES, values, strict=False)),
            dict(zip(NAMES, change, strict=False)),
        )
        for report, values, change in zip(reports, after.tolist(), (after - before).tolist(), strict=True)
    ]


def series(ratings: Ratings, team: int, points: int) -> Series:
    """The team's ratings over time, thinned evenly to at most `points`. The last match is always kept."""
    history, played = ratings.history, int(ratings.played[team])
    chosen = np.linspace(played - 1, 0, min(points, played)).round().astype(np.intp)[::-1]
    reports, _, after = _around(ratings, team, chosen)
    return Series(
        history.teams.pool_of(team),
        history.teams.names[team],
        [moment(history.reports[report].time) for report in reports],
        dict(zip(NAMES, after.T.tolist(), strict=False)),
    )
