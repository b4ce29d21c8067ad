"""Simulated seasons for the season analysis."""

from datetime import UTC, datetime, timedelta
from itertools import permutations

import numpy as np

from formline.models.events import Result

WIN, DRAW, LOSS = (1, 0), (0, 0), (0, 1)


def season_of(matches, competition="League", season="2020-21", **fields):
    """Results from (home, away, score), three days apart."""
    start = datetime(1900, 1, 1, tzinfo=UTC)
    return [
        Result(competition, season, start + timedelta(days=3 * number), home, away, *score, **fields)
        for number, (home, away, score) in enumerate(matches)
    ]


def simulated(teams, seed=0, rounds=1, chances=(0.5, 0.27, 0.23), **fields):
    """`rounds` double round robins in which the better team wins, draws or loses by `chances`."""
    random = np.random.default_rng(seed)
    strength = random.permutation(teams)
    matches = []
    for home, away in list(permutations(range(teams), 2)) * rounds:
        score = (WIN, DRAW, LOSS)[random.choice(3, p=chances)]
        matches.append(
            (f"Team {home:02}", f"Team {away:02}", score if strength[home] > strength[away] else score[::-1])
        )
    return season_of(matches, **fields)
