"""What the models make of one coming match."""

from collections.abc import Sequence
from datetime import date, datetime
from difflib import get_close_matches

import numpy as np
from msgspec import Struct

from ..models import scores, strength
from ..models.events import DEFAULT_POOL, kickoff_on
from ..models.similar import close_names
from ..models.system import IMAGINED, UNKNOWN, Matches
from ..models.updates import TeamRatings
from .fixtures import DAY
from .history import moment
from .ratings import MODELS, Ratings

LIKELY_SCORES = 6
_GOAL_MODELS = (strength.RESULTS.name, strength.INFORMED.name)


class UnknownTeam(ValueError):
    def __init__(self, name: str, suggestions: list[str], remark: str = "") -> None:
        advice = "; did you mean " + " or ".join(f'"{s}"' for s in suggestions) + "?" if suggestions else ""
        super().__init__(f'no rated team is called "{name}"{remark}{advice}')
        self.suggestions = suggestions


class Outcomes(Struct):
    home: float
    draw: float
    away: float


class Goals(Struct):
    home: float
    away: float


class Score(Struct):
    home: int
    away: int
    probability: float


class Forecast(Struct):
    probabilities: Outcomes
    fair_odds: Outcomes
    #: Null for pi and Elo, which do not model each side's goals.
    expected_goals: Goals | None = None
    likely_scores: list[Score] | None = None


class Prediction(Struct):
    home: TeamRatings
    away: TeamRatings
    kickoff: datetime
    neutral: bool
    #: Null for a model that has seen too few matches to say.
    models: dict[str, Forecast | None]


def predict(
    ratings: Ratings,
    home: str,
    away: str,
    day: date | None = None,
    *,
    pool: str = DEFAULT_POOL,
    neutral: bool = False,
    competition: str | None = None,
    models: Sequence[str] = MODELS,
) -> Prediction:
    """Forecasts a match from everything rated so far. Without a day, it is just after the last match.

    Raises UnknownTeam, or another ValueError for a match or a model that cannot be.
    """
    host, guest = known_team(ratings, pool, home), known_team(ratings, pool, away)
    if host == guest:
        raise ValueError(f'"{ratings.history.teams.names[host]}" cannot play itself')
    for model in models:
        if model not in MODELS:
            raise ValueError(f'model "{model}" is not one of {", ".join(MODELS)}')
    label = ratings.history.competition(pool, competition) if competition else None
    time = kickoff_on(day).timestamp() if day else (float(ratings.timeline.matches["day"][-1]) + 1) * DAY
    match = ratings.coming(host, guest, time, neutral, UNKNOWN if label is None else label)
    match["season"] = UNKNOWN if day else IMAGINED
    hosts, guests = ratings.describe(np.array([host, guest]))
    forecasts = {model: _forecast(ratings, model, match) for model in models}
    return Prediction(hosts, guests, moment(time), neutral, forecasts)


def known_team(ratings: Ratings, pool: str, name: str) -> int:
    """Raises UnknownTeam unless a rated team goes by this name."""
    if (team := ratings.find(pool, name)) is not None:
        return team
    teams = ratings.history.teams
    if others := [f'"{other}"' for other in teams.pools.values if ratings.find(other, name) is not None]:
        raise UnknownTeam(name, [], f' in pool "{pool}", but there is one in {" and ".join(others)}')
    known = [teams.names[team] for team in ratings.rated().tolist() if teams.pool_of(team) == pool]
    # A name that is only begun, or badly mistyped, is no other spelling, yet deserves a hint.
    raise UnknownTeam(name, close_names(name, known) or get_close_matches(name[:100].title(), known))


def _forecast(ratings: Ratings, model: str, match: Matches) -> Forecast | None:
    chances = ratings.forecast(model, match)[0]
    if np.isnan(chances).any():
        return None
    forecast = Forecast(Outcomes(*chances.tolist()), Outcomes(*(1 / chances).tolist()))
    if model in _GOAL_MODELS:
        rows, parameters = ratings.rows(model, np.concatenate((match["home"], match["away"])))
        grid = scores.score_chances(chances, *strength.outlook(rows[:1], rows[1:], match, parameters)[0, 3:])
        forecast.expected_goals = Goals(*scores.expected_goals(grid))
        forecast.likely_scores = [Score(*score) for score in scores.likeliest(grid, LIKELY_SCORES)]
    return forecast
