"""New teams that may be known ones under another name. They are only ever reported, never merged."""

from collections import defaultdict

from ..models.similar import alike_pairs
from .ratings import Ratings


def rated_names(ratings: Ratings) -> dict[str, list[str]]:
    """By pool, in the order in which they were first seen."""
    teams, names = ratings.history.teams, defaultdict(list)
    for team in ratings.rated().tolist():
        names[teams.pool_of(team)].append(teams.names[team])
    return names


def doubles(debuts: set[tuple[str, str]], names: dict[str, list[str]]) -> list[tuple[str, str]]:
    """(new name, older name) for each debut, a (pool, name), that is close to another name in its pool."""
    found = []
    for pool in {pool for pool, _ in debuts}:
        age = {name: ((pool, name) in debuts, place) for place, name in enumerate(names[pool])}
        pairs = (sorted(pair, key=age.__getitem__) for pair in alike_pairs(names[pool]))
        found += [(new, old) for old, new in pairs if (pool, new) in debuts]
    return found
