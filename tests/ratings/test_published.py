"""pi and Elo against the paper and an independent implementation."""

import json
import math

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from formline.cli.main import main
from formline.models import elo, pi

PAPER = tuple(pi.Parameters())
ratings = st.floats(-6, 6)
margins = st.integers(-31, 31)


def test_pi_follows_the_papers_worked_example():
    assert pi.expected_goal_difference(1.6, 0.4, 0.3, -1.2, False, 3.0, 10.0) == pytest.approx(
        3.9264, abs=1e-4
    )
    after = pi.update(1.6, 0.4, 0.3, -1.2, 3, False, (0.1, 0.3, 3.0, 10.0))
    assert after == pytest.approx((1.5145, 0.3743, 0.3256, -1.1145), abs=1e-4)


@given(ratings, ratings, ratings, ratings, margins)
def test_pi_at_a_neutral_venue_does_not_care_who_is_listed_first(a, b, c, d, margin):
    one, other = pi.update(a, b, c, d, margin, True, PAPER), pi.update(c, d, a, b, -margin, True, PAPER)
    assert one == pytest.approx(other[2:] + other[:2], abs=1e-12)


@given(ratings, ratings, ratings, ratings, margins, st.booleans())
def test_pi_gives_one_team_what_it_takes_from_the_other(a, b, c, d, margin, neutral):
    assert sum(pi.update(a, b, c, d, margin, neutral, PAPER)) == pytest.approx(a + b + c + d, abs=1e-12)


def test_pis_own_exp_and_log_agree_with_the_c_librarys():
    for x in [0.0, *np.geomspace(1e-12, 699, 3000)]:
        assert pi._exp(x) == pytest.approx(math.exp(x), rel=3e-16 * (2 + x), abs=0)
        assert pi._log(math.exp(x)) == pytest.approx(math.log(math.exp(x)), rel=1e-15, abs=0)


def test_elo_steps_by_the_surprise_and_the_margin():
    # 400 points ahead expects 10/11, and then loses by three.
    assert elo.change(1900.0, 1500.0, -3, 20.0, 0.0, 10.0, 400.0) == pytest.approx(-20 * 10 / 11)
    assert elo.change(1900.0, 1500.0, -3, 2.0, 2.5, 10.0, 400.0) == pytest.approx(-2 * 32 * 10 / 11)


def test_rate_agrees_with_an_independent_implementation_over_nineteen_seasons(shared):
    files = [str(path) for path in (shared / "data/football-data/E0").iterdir() if path.stem <= "2011-12"]
    expected = json.loads((shared / "reference/ratings-E0-1993-to-2012.json").read_text())
    run = CliRunner().invoke(main, ["rate", *files, "--json"], catch_exceptions=False)
    found = {team["team"]: team["ratings"] for team in json.loads(run.stdout)}
    assert found.keys() == expected.keys()
    for team, values in expected.items():
        assert {name: found[team][name] for name in values} == pytest.approx(values, abs=1e-6)
