"""Known teams that a name may stand for. They are only ever suggested, never merged."""

from ..models.similar import close_names
from .ratings import Ratings


def lookalikes(ratings: Ratings, pool: str, name: str) -> list[str]:
    """The other rated teams in the pool whose names are close to this one."""
    teams = ratings.history.teams
    own, number = teams.find(pool, name), teams.pools.numbers.get(pool)
    others = [
        teams.names[team] for team in ratings.rated().tolist() if teams.pool[team] == number and team != own
    ]
    return close_names(name, others)
