import json

import msgspec
import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from formline.cli.main import main
from support.simulated_seasons import WIN, season_of, simulated

ALL = ["North 2018-19", "North 2019-20", "North 2020-21", "South 2019-20"]


@pytest.fixture
def run(tmp_path):
    def run(results, *options):
        file = tmp_path / "results.json"
        file.write_bytes(msgspec.json.encode(results))
        return CliRunner().invoke(main, ["season", str(file), *options], catch_exceptions=False)

    return run


@pytest.fixture(scope="module")
def leagues():
    return [
        replace(result, home=f"{name} {result.home}", away=f"{name} {result.away}")
        for seed, name in enumerate(ALL)
        for result in simulated(8, seed, chances=(0.6, 0.3, 0.1), competition=name[:5], season=name[6:])
    ]


def test_the_json_has_the_fields_that_programs_rely_on(run, leagues):
    output = json.loads(run(leagues, "--json").stdout)
    assert output["pooled"].keys() >= {"q_win", "q_draw", "q_loss", "xi", "kappa"}
    first = output["seasons"][0]
    assert first.keys() >= {"competition", "season", "teams", "matches", "draws", "exact", "standings"}
    assert first["xi"].keys() == {"mean", "sd", "median", "low", "high"}
    assert len(first["spectrum"]) == first["matches"] - first["draws"] + 1
    assert sum(map(int, first["spectrum"])) == 40320
    assert [(c["competition"], c["pooled"]["seasons"]) for c in output["competitions"]] == [
        ("North", 3),
        ("South", 1),
    ]


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ("--from 2019", [1, 2, 3]),
        ("--from 2019/2020 --to 19-20", [1, 3]),
        ("--only south", [3]),
        ("--only 2018-19 --only South", [0, 3]),
        ("--skip 2019/20", [0, 2]),
        ("--skip North:2019-20", [0, 2, 3]),
    ],
)
def test_seasons_and_competitions_can_be_selected(run, leagues, options, kept):
    seasons = json.loads(run(leagues, "--json", *options.split()).stdout)["seasons"]
    assert [f"{s['competition']} {s['season']}" for s in seasons] == [ALL[index] for index in kept]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (
            "--skip Nroth",
            '--skip "Nroth" matches nothing; the files hold North 2018-19 to 2020-21, South 2019-20',
        ),
        ("--from 2030", "no season is left"),
        ("--to soon", '"soon" is not a season'),
        ("--kappa five", '"five" is neither a number'),
        ("--kappa 0.2", "a win must be worth from 1"),
        ("--kappa nan", "a win must be worth from 1"),
        ("--memory -1", "not a number of gigabytes"),
    ],
)
def test_a_wrong_option_is_named_with_its_cause(run, leagues, options, cause):
    refused = run(leagues, *options.split())
    assert (refused.exit_code, refused.stdout) == (2, "")
    assert cause in refused.stderr


def test_standings_can_use_the_estimated_kappa(run, leagues):
    output = json.loads(run(leagues, "--json", "--kappa", "estimated").stdout)
    kappa, top = output["pooled"]["kappa"], output["seasons"][0]["standings"][0]
    assert output["seasons"][0]["standings_kappa"] == kappa != 3
    assert top["points"] == kappa * top["won"] + top["drawn"]


def test_without_an_estimated_kappa_the_user_is_told_that_a_win_gets_three_points(run):
    output = run(simulated(4), "--kappa", "estimated")
    assert "they give no κ. A win gets 3 points." in output.stderr
    assert "with κ = 3 points for a win" in output.stdout


def test_people_get_tables_with_names_as_plain_text(run, leagues):
    assert "[bold]B[/bold]" in run(season_of([("A", "[bold]B[/bold]", WIN)])).stdout
    assert "Seasons pooled" in run(leagues).stdout
    assert "North 2018-19 Team 00" in run(leagues, "--standings").stdout


def test_irregular_and_oversized_seasons_are_explained(run):
    cup = run(season_of((f"Home {n}", f"Away {n}", WIN) for n in range(60))).stdout
    assert "unbalanced: two teams met 0 to 1 times" in cup
    assert "no ξ: the season has 120 teams" in cup


def test_fixtures_alone_are_refused(run):
    refused = run(season_of([("A", "B", ())], status="scheduled"))
    assert refused.exit_code == 1
    assert "no finished match" in refused.stderr
