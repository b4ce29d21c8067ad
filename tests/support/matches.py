"""Short ways to write matches, and a plain independent fold to check ratings against."""

import math
from collections import defaultdict
from datetime import UTC, datetime, timedelta

import msgspec

from formline.models.events import Result

START = datetime(2024, 8, 1, 15, tzinfo=UTC)


def played(home, away, home_goals, away_goals, day=0, **fields):
    fields = {"competition": "E0", "season": "2024-25", "kickoff": START + timedelta(days=day)} | fields
    return Result(home=home, away=away, home_goals=home_goals, away_goals=away_goals, **fields)


def as_json(event):
    return msgspec.json.decode(msgspec.json.encode(event))


def plain_fold(results):
    """{team: {rating: value}} by the paper's formulas, for matches that are not neutral. Shares no code with ours."""
    teams = defaultdict(lambda: {"pi_home": 0.0, "pi_away": 0.0, "elo_b": 1500.0, "elo_g": 1500.0})
    for result in sorted(results, key=lambda result: result.kickoff):
        home, away, difference = teams[result.home], teams[result.away], result.home_goals - result.away_goals
        strengths = [math.copysign(10 ** (abs(r) / 3) - 1, r) for r in (home["pi_home"], away["pi_away"])]
        error = difference - (strengths[0] - strengths[1])
        step = math.copysign(3 * math.log10(1 + abs(error)), error) * 0.035
        home["pi_home"] += step
        home["pi_away"] += 0.7 * step
        away["pi_away"] -= step
        away["pi_home"] -= 0.7 * step
        score = 1 if difference > 0 else 0.5 if difference == 0 else 0
        for name, k in (("elo_b", 20), ("elo_g", 10 * (1 + abs(difference)))):
            gain = k * (score - 1 / (1 + 10 ** ((away[name] - home[name]) / 400)))
            home[name] += gain
            away[name] -= gain
    return dict(teams)


def differing_teams(ratings, expected, tolerance=1e-9):
    """The teams for which {team: ratings} differs from `expected`, in the ratings that `expected` has."""
    return sorted(
        team
        for team in ratings.keys() | expected.keys()
        if team not in ratings
        or team not in expected
        or any(abs(ratings[team][name] - value) > tolerance for name, value in expected[team].items())
    )
