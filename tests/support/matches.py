"""Short ways to write matches, and a plain independent fold to check ratings against."""

import math
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from importlib.resources import files

import msgspec

from formline.feeds import read
from formline.models.events import Result
from formline.state.engine import Engine
from formline.state.history import History

START = datetime(2024, 8, 1, 15, tzinfo=UTC)


def played(home, away, home_goals, away_goals, day=0, **fields):
    fields = {"competition": "E0", "season": "2024-25", "kickoff": START + timedelta(days=day)} | fields
    return Result(home=home, away=away, home_goals=home_goals, away_goals=away_goals, **fields)


def as_json(event):
    return msgspec.json.decode(msgspec.json.encode(event))


def plain_fold(results):
    """{team: {rating: value}} by the paper's formulas, sharing no code with ours. No neutral venues."""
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


def sample_results():
    """The Premier League seasons shipped in the package, with one name for each club."""
    return History.of(read(files("formline.feeds") / "samples")).results()


def clean_replay(events, parameters=None):
    """What `support.system.latest` must give in the end: the standing results, folded once from nothing."""
    teams = Engine.of(events, parameters).ratings.standings()
    return {(team.pool, team.team): (team.matches, team.ratings) for team in teams}


def quote(home, away, odds, bookmaker="pinnacle", hours_ahead=24, **fields):
    """A fresh quote for a coming match, as a producer would send it."""
    now = datetime.now(UTC)
    kickoff = now.replace(minute=0, second=0, microsecond=0) + timedelta(hours=hours_ahead)
    prices = dict(zip(("home", "draw", "away"), odds, strict=True))
    times = {"kickoff": kickoff.isoformat(), "at": now.isoformat()}
    return {"home": home, "away": away, "bookmaker": bookmaker, "odds": prices} | times | fields
