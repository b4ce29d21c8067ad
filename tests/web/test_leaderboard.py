"""The ratings table's rows against a plain count."""

import random

import pytest

from formline.state.engine import Engine
from formline.state.leaderboard import Leaderboard, Scope
from support.matches import START, plain_fold, played


@pytest.mark.parametrize("days", [1, 40, 5000, 9000])
def test_form_and_change_come_from_each_teams_own_last_matches_however_long_ago(days):
    choose, results = random.Random(1), []
    for day in range(9000):
        # Teams come and go, so that most have not played for thousands of matches.
        home, away = choose.sample([f"T{day // 200 + step}" for step in range(6)], 2)
        results.append(played(home, away, choose.randrange(3), choose.randrange(3), day))
    table = Leaderboard(Engine.of(results).ratings, Scope(0, None, START.timestamp() + days * 86_400 - 1))
    total, rows = table.page("pi", True, "", slice(None))
    results = results[:days]
    assert total == len(rows) == len(plain_fold(results))
    for row in rows:
        own = [result for result in results if row.team in (result.home, result.away)]
        margins = [(r.home_goals - r.away_goals) * (1 if r.home == row.team else -1) for r in own[-5:]]
        assert row.form == ["W" if margin > 0 else "L" if margin < 0 else "D" for margin in margins]
        assert (row.matches, row.last_played) == (len(own), own[-1].kickoff)
    last = results[-1].home
    change = plain_fold(results)[last]["elo_g"] - plain_fold(results[:-1]).get(last, {"elo_g": 1500})["elo_g"]
    assert next(row.change["elo_g"] for row in rows if row.team == last) == pytest.approx(change)
