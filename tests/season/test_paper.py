"""The paper's tables and an independent implementation's values, on real results."""

import json

import pytest
from click.testing import CliRunner

from formline.cli.main import main


def season(*arguments):
    run = CliRunner().invoke(main, ["season", *map(str, arguments), "--json"], catch_exceptions=False)
    assert run.exit_code == 0, run.stderr
    return json.loads(run.stdout)


@pytest.fixture(scope="module")
def premier_league(shared):
    return season(shared / "data/football-data/E0", "--from", "1995-96", "--to", "2018-19")


@pytest.mark.parametrize("name", ["D1/2010-11", "E0/2002-03", "SP2/2010-11", "E1/2010-11"])
def test_spectra_equal_the_reference_digit_for_digit_and_the_estimator_comes_close(shared, name):
    reference = json.loads((shared / "reference/seasons.json").read_text())[name]
    file = shared / f"data/football-data/{name}.csv"
    (exact,), (estimated,) = season(file)["seasons"], season(file, "--memory", 0)["seasons"]
    for field in ("teams", "matches", "draws", "spectrum"):
        assert exact[field] == reference[field]
    for quantile, value in reference["xi"].items():
        assert exact["xi"][quantile] == pytest.approx(value, abs=0.001)
        assert estimated["xi"][quantile] == pytest.approx(value, abs=0.01)
    assert (exact["xi"]["sd"], exact["kappa"], estimated["exact"]) == (None, None, False)


def test_table_1(shared):
    file = shared / "data/football-data/E0/2002-03.csv"
    three, five = (season(file, "--kappa", kappa)["seasons"][0]["standings"] for kappa in (3, 5))

    def column(table, points):
        return ", ".join(f"{row['team']} {row[points]:.0f}" for row in table)

    assert column(three, "points") == (
        "Man United 83, Arsenal 78, Newcastle 69, Chelsea 67, Liverpool 64, Blackburn 60, Everton 59, "
        "Southampton 52, Man City 51, Tottenham 50, Middlesbrough 49, Charlton 49, Birmingham 48, Fulham 48, "
        "Leeds 47, Aston Villa 45, Bolton 44, West Ham 42, West Brom 26, Sunderland 19"
    )
    assert column(five, "points") == (
        "Man United 133, Arsenal 124, Newcastle 111, Chelsea 105, Liverpool 100, Everton 93, Blackburn 92, "
        "Man City 81, Southampton 78, Tottenham 78, Charlton 77, Middlesbrough 75, Leeds 75, Birmingham 74, "
        "Fulham 74, Aston Villa 69, Bolton 64, West Ham 62, West Brom 38, Sunderland 27"
    )
    # The paper has the pairs on 73, 89 and 92 the other way round; here goal difference decides.
    assert column(sorted(five, key=lambda row: row["worst_position"]), "worst_points") == (
        "Man United 33, Arsenal 39, Chelsea 55, Liverpool 60, Newcastle 61, Blackburn 62, Everton 73, "
        "Southampton 73, Bolton 84, Middlesbrough 85, Tottenham 88, Birmingham 89, Fulham 89, Man City 91, "
        "Charlton 92, West Ham 92, Aston Villa 94, Leeds 100, West Brom 128, Sunderland 142"
    )


def test_table_2(premier_league):
    columns = [counts for counts in premier_league["changes"] if counts["kappa"] in (2, 3, 4, 5, 6)]
    assert [counts["champion"] for counts in columns] == [1, 0, 0, 0, 0]
    assert [counts["top"] for counts in columns] == [2, 0, 3, 5, 6]
    assert [counts["bottom"] for counts in columns] == [3, 0, 5, 5, 9]
    assert [counts["bottom_by_worst"] for counts in columns] == [3, 10, 10, 12, 14]


def test_table_3_for_the_premier_league(premier_league):
    pooled = premier_league["pooled"]
    assert (pooled["xi"]["mean"], 2 * pooled["xi"]["sd"]) == pytest.approx((0.254, 0.056), abs=0.003)
    assert [pooled[q] for q in ("q_win", "q_draw", "q_loss")] == pytest.approx([0.55, 0.26, 0.20], abs=0.01)
    assert round(pooled["kappa"], 1) == 3.9


@pytest.mark.parametrize(
    ("folder", "selection", "xi"),
    [
        ("football-data/D1", "--from 1995-96 --to 2018-19", (0.155, 0.078)),
        ("football-data/D2", "--from 1995-96 --to 2018-19", (0.183, 0.096)),
        ("history/germany", "--to 1993-94 --skip 1971-72 --skip 1991-92", (0.027, 0.098)),
    ],
)
def test_table_3_for_germany(shared, folder, selection, xi):
    pooled = season(shared / "data" / folder, *selection.split())["pooled"]
    assert (pooled["xi"]["mean"], 2 * pooled["xi"]["sd"]) == pytest.approx(xi, abs=0.003)
