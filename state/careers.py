"""A team's ratings match by match."""

import numpy as np
from msgspec import Struct

from ..models.events import Result
from ..models.system import Ints
from .ratings import NAMES, Ratings, published


class Appearance(Struct):
    """A rated match, the team's ratings after it, and how it changed them."""

    match: Result
    ratings: dict[str, float]
    change: dict[str, float]


def matches_of(ratings: Ratings, team: int) -> Ints:
    """Where the team's matches are in the timeline."""
    matches = ratings.timeline.matches
    return np.flatnonzero((matches["home"] == team) | (matches["away"] == team))


def career(ratings: Ratings, team: int, part: slice = slice(None)) -> list[Appearance]:
    """The team's matches, oldest first, or a slice of them."""
    timeline, history, places = ratings.timeline, ratings.history, matches_of(ratings, team)
    matches = timeline.matches[places]
    before = timeline.before[places, (matches["away"] == team).astype(np.intp)]
    values = published(np.concatenate((before, ratings.table[[team]])))
    columns = (
        matches["report"][part].tolist(),
        values[1:][part].tolist(),
        np.diff(values, axis=0)[part].tolist(),
    )
    return [
        Appearance(
            history.result(history.reports[report]),
            dict(zip(NAMES, after, strict=False)),
            dict(zip(NAMES, change, strict=False)),
        )
        for report, after, change in zip(*columns, strict=True)
    ]
