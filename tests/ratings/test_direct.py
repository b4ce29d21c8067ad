"""The array and match-at-a-time interfaces give what the engine gives."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from msgspec.structs import astuple

from formline.models.arrays import elo_ratings, pi_ratings
from formline.models.ledger import Record
from formline.models.online import Elo, Pi
from formline.state.engine import Engine

FORMS = [list, tuple, np.array, lambda x: pd.Series(x, index=np.arange(len(x))[::-1]), pl.Series]


def columns(results):
    return [
        [getattr(r, name) for r in results]
        for name in ("home", "away", "home_goals", "away_goals", "neutral")
    ]


@pytest.mark.parametrize("form", FORMS)
def test_arrays_of_any_kind_give_the_engines_ratings(results, form):
    given = [form(column) for column in columns(results)]
    pi, elo = pi_ratings(*given).to_dict(), elo_ratings(*given[:4]).to_dict()
    teams = Engine.of(results).ratings.standings()
    assert len(pi) == len(elo) == len(teams) == 20
    for team in teams:
        expected = {name: team.ratings[name] for name in ("pi_home", "pi_away", "elo_b", "elo_g")}
        assert pi[team.team] | elo[team.team] == pytest.approx(expected, abs=1e-12)


def test_before_holds_the_ratings_that_each_match_began_with(results):
    earlier = pi_ratings(*columns(results[:500])).to_dict()
    expected = [list(earlier[team].values()) for team in (results[500].home, results[500].away)]
    assert pi_ratings(*columns(results)).before[500].tolist() == expected


def test_thousands_of_scattered_ids_are_kept_apart():
    rng = np.random.default_rng(1)
    ids = rng.integers(-(2**62), 2**62, 5000)
    home = rng.integers(0, 5000, 20_000)
    home, away, goals = ids[home], ids[(home + 1 + home % 9) % 5000], rng.poisson(1.3, (2, 20_000))
    expected = Elo()
    for row in zip(map(str, home), map(str, away), *goals, strict=True):
        expected.update(*row)
    found = elo_ratings(home, away, *goals).to_dict()
    assert {str(team): values["elo_b"] for team, values in found.items()} == pytest.approx(dict(expected))


def test_spellings_that_differ_in_case_or_spacing_are_one_team():
    assert pi_ratings(["Man City", " MAN  city"], ["Hull", "hull"], [1, 1], [0, 0]).teams == [
        "Man City",
        "Hull",
    ]
    online = Pi()
    online.update("Man City", "Hull", 1, 0)
    online.update(" MAN  city", "hull", 1.0, np.int64(0))
    assert list(online) == ["Man City", "Hull"]
    assert online["man city"].overall == -online["HULL"].overall > 0.03


def test_no_matches_give_no_teams():
    assert pi_ratings([], [], [], []).to_dict() == {}


BAD = [
    (("A", "B", -1, 0), "not a whole number"),
    (("A", "B", 1.5, 0), "not a whole number"),
    (("A", "B", 1, float("nan")), "not a whole number"),
    (("A", "B", 1, None), "not a whole number"),
    (("A", "B", 65537, 0), "not a whole number"),
    (("A", "a", 1, 0), "cannot play itself"),
    (("A", " ", 1, 0), "name is empty"),
    (("A", None, 1, 0), "must be a name"),
    (("A", float("nan"), 1, 0), "must be a name"),
]


@pytest.mark.parametrize(("row", "cause"), BAD)
def test_a_bad_match_is_refused_with_its_cause_and_leaves_nothing_behind(row, cause):
    with pytest.raises(ValueError, match=cause):
        pi_ratings(*([value] for value in row))
    for model in (Pi(), Elo()):
        with pytest.raises(ValueError, match=cause):
            model.update(*row)
        assert len(model) == 0


def test_uneven_columns_and_wrong_parameters_are_refused():
    with pytest.raises(ValueError, match="equally long"):
        elo_ratings(["A", "B"], ["B", "A"], [1], [0, 0])
    with pytest.raises(ValueError, match='"alpha" is not one of learning_rate'):
        Pi(alpha=0.1)
    with pytest.raises(ValueError, match="from 0 to 1"):
        Pi(learning_rate=2)


@pytest.mark.parametrize(("name", "make"), [("pi", Pi), ("elo_b", Elo), ("elo_g", lambda: Elo(10, 1))])
def test_a_match_at_a_time_forecasts_and_rates_as_the_engine_does(results, name, make):
    model, engine = make(), Engine.of(results[:10])
    for index, r in enumerate(results[:600]):
        if index >= 10:
            teams = (engine.ratings.find(r.pool, team) for team in (r.home, r.away))
            expected = engine.ratings.forecast(name, engine.ratings.coming(*teams, 0, r.neutral))[0]
            assert astuple(model.predict(r.home, r.away, r.neutral)) == pytest.approx(expected, nan_ok=True)
            engine.apply([Record.of([r])], announce=False)
        model.update(r.home, r.away, r.home_goals, r.away_goals, r.neutral)
    for team in engine.ratings.standings():
        assert getattr(model[team.team], "overall", model[team.team]) == pytest.approx(team.ratings[name])


@pytest.mark.parametrize("model", [Pi(), Elo()])
def test_reading_a_team_never_creates_it(model):
    model.predict("Leeds", "Hull")
    assert "Leeds" not in model
    with pytest.raises(KeyError):
        model["Hull"]
    assert list(model) == []


def test_pi_expects_the_goal_difference_of_the_papers_formula():
    model = Pi(learning_rate=1, catch_up_rate=0)
    model.update("Leeds", "Hull", 9, 0)  # each rating moves by 3·log10(1 + 9), which is worth 9 goals
    assert model.expected_goal_difference("Leeds", "Hull") == pytest.approx(18)
