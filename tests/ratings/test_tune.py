import numpy as np
import pytest

from formline.models.arrays import elo_ratings
from formline.models.online import Pi


def test_the_papers_rates_give_its_squared_error_on_its_test_seasons(shared, formline):
    period = ("--from", "2007-07-01", "--to", "2012-06-30")
    found = formline("tune", shared / "data/football-data/E0", *period, "--model", "pi", "--json")
    errors = found["models"]["pi"]["errors"]
    assert found["matches"] == 1900
    assert errors[6][13] == found["models"]["pi"]["current"]["error"] == pytest.approx(2.620, abs=5e-4)
    # Cells of Table B.1, which begins a season before these files do.
    assert [errors[19][0], errors[19][13], errors[13][9]] == pytest.approx(
        [2.7147, 2.6889, 2.6518], abs=0.015
    )


@pytest.mark.parametrize(("row", "column"), [(0, 0), (6, 13), (19, 19)])
def test_a_cell_is_the_error_of_playing_the_matches_one_by_one(results, history, formline, row, column):
    surface = formline("tune", history, "--from", "2002-01-01", "--json")["models"]["pi"]
    model, errors = Pi(learning_rate=0.005 * (row + 1), catch_up_rate=0.05 * (column + 1)), []
    for r in results:
        errors.append(r.home_goals - r.away_goals - model.expected_goal_difference(r.home, r.away, r.neutral))
        model.update(r.home, r.away, r.home_goals, r.away_goals, r.neutral)
    assert surface["errors"][row][column] == pytest.approx(np.mean(np.square(errors[380:])))
    assert surface["best"]["error"] == np.min(surface["errors"])


@pytest.mark.parametrize(("model", "column"), [("elo_b", 0), ("elo_g", 1)])
def test_elos_error_is_that_of_the_least_squares_line(results, history, formline, model, column):
    best = formline("tune", history, "--from", "2002-01-01", "--json")["models"][model]["best"]
    before = elo_ratings(
        *zip(*((r.home, r.away, r.home_goals, r.away_goals) for r in results), strict=True),
        **best["parameters"],
    ).before
    inputs = np.column_stack((before[:, 0, column] - before[:, 1, column], [not r.neutral for r in results]))
    margins = [r.home_goals - r.away_goals for r in results]
    assert best["error"] == pytest.approx(np.linalg.lstsq(inputs[380:], margins[380:])[1][0] / 760)


def test_the_period_includes_both_its_days(history, formline):
    found = formline("tune", history, "--from", "2001-01-08", "--to", "2001-01-22", "--json")
    assert (found["from"], found["to"], found["matches"], found["warm_up"]) == (
        "2001-01-08",
        "2001-01-22",
        30,
        10,
    )


def test_the_printed_settings_bring_the_best_cells_into_force(history, formline):
    lines = formline("tune", history).stdout.splitlines()
    settings = dict(line.removeprefix("export ").split("=") for line in lines if line.startswith("export "))
    assert len(settings) == 5
    assert sum("*" in line and "least" not in line for line in lines) == 3
    for surface in formline("tune", history, "--json", env=settings)["models"].values():
        assert surface["current"] == surface["best"]


def test_an_empty_period_is_an_error_that_gives_the_files_dates(history, formline):
    run = formline("tune", history, "--from", "2020-01-01")
    assert run.exit_code == 1
    assert "the files run from 2001-01-01 to 2003-09-17" in run.stderr
