from pathlib import Path

import numpy as np
import pytest
from scipy.stats import poisson, skellam

from formline.cli.predict import command
from formline.models import scores
from formline.state.ratings import MODELS

BEST, WORST = "Ashby Town", "Eye Vale"


@pytest.mark.parametrize("means", [(1.5, 1.1), (0.2, 0.3), (20.0, 0.1)])
def test_scores_are_poisson_when_the_outcomes_agree_with_poisson(means):
    outcomes = np.array([skellam.sf(0, *means), skellam.pmf(0, *means), skellam.cdf(-1, *means)])
    chances = scores.score_chances(outcomes, *means)
    assert chances[2, 1] == pytest.approx(poisson.pmf(2, means[0]) * poisson.pmf(1, means[1]))
    assert scores.expected_goals(chances) == pytest.approx(means)


def test_scores_add_up_to_the_outcomes_that_they_were_given():
    chances = scores.score_chances(np.array([0.2, 0.5, 0.3]), 1.5, 1.1)
    assert [np.tril(chances, -1).sum(), chances.trace(), np.triu(chances, 1).sum()] == pytest.approx(
        [0.2, 0.5, 0.3]
    )
    assert [score[:2] for score in scores.likeliest(chances, 2)] == [(1, 1), (0, 0)]


def test_every_model_gives_chances_and_their_fair_odds(history, formline):
    found = formline("predict", BEST.upper(), WORST, "--history", history, "--json")
    assert found["home"]["team"] == BEST
    assert (
        tuple(found["models"]) == MODELS == next(p for p in command.params if p.name == "models").type.choices
    )
    for forecast in found["models"].values():
        chances = forecast["probabilities"]
        assert sum(chances.values()) == pytest.approx(1)
        assert chances["home"] > 0.55
        assert forecast["fair_odds"] == pytest.approx({side: 1 / chance for side, chance in chances.items()})


def test_expected_goals_are_near_the_simulations(history, formline):
    found = formline("predict", BEST, WORST, "--history", history, "--model", "results", "--json")["models"]
    assert list(found) == ["results"]
    truth = {"home": 1.3 * np.exp(0.75), "away": 1.3 * np.exp(-0.75)}
    assert found["results"]["expected_goals"] == pytest.approx(truth, rel=0.3)
    assert found["results"]["likely_scores"][0]["away"] == 0


def test_at_a_neutral_venue_the_other_way_round_is_a_mirror(history, formline):
    one, other = (
        formline("predict", *teams, "--history", history, "--neutral", "--json")["models"]
        for teams in ((BEST, "Cley City"), ("Cley City", BEST))
    )
    for model in MODELS:
        mirrored = list(other[model]["probabilities"].values())[::-1]
        assert list(one[model]["probabilities"].values()) == pytest.approx(mirrored)


def test_a_date_hides_that_day_and_everything_after(history, formline, tmp_path):
    earlier = tmp_path / "earlier.jsonl"
    earlier.write_text("".join(Path(history).read_text().splitlines(keepends=True)[:100]))
    whole, cut = (
        formline("predict", BEST, WORST, "--history", path, "--date", "2001-03-12", "--json")
        for path in (history, earlier)
    )
    assert whole == cut
    assert whole["home"]["matches"] == 10


def test_people_get_a_table_and_are_told_what_is_still_a_guess(history, formline):
    run = formline("predict", BEST, WORST, "--history", history, "--date", "2001-01-10")
    assert f"{BEST} v {WORST}, 2001-01-10" in run.stdout
    assert "Likely scores" in run.stdout
    assert "pi has seen too few matches" in run.stderr
    assert "provisional" in run.stderr


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Brill Rvs", 'no rated team is called "Brill Rvs"; did you mean "Brill Rovers"?'),
        ("rbill rovers", 'did you mean "Brill Rovers"'),
        ("Zzz", 'no rated team is called "Zzz"\n'),
        ("", 'no rated team is called ""'),
        ("ashby town", "cannot play itself"),
    ],
)
def test_a_match_that_cannot_be_is_an_error_with_advice(history, formline, name, message):
    run = formline("predict", BEST, name, "--history", history)
    assert run.exit_code == 1
    assert message in run.stderr
