import json
from datetime import date

import pandas as pd
import polars as pl
import pytest
from click.testing import CliRunner

from formline.api import League
from formline.cli.main import COMMANDS, main
from formline.settings import SettingError
from support.matches import as_json, differing_teams, plain_fold, played

MATCHES = [played("Leeds", "Hull", 2, 0), played("Hull", "York", 1, 1, 7), played("York", "Leeds", 3, 0, 14)]


def rate(*options, **environment):
    lines = "".join(json.dumps(as_json(match)) + "\n" for match in MATCHES)
    return CliRunner().invoke(main, ["rate", "-", *options], input=lines, env=environment)


def test_rows_go_into_pandas_and_polars_and_agree_with_the_papers_formulas():
    league = League(MATCHES)
    assert not differing_teams(
        pd.DataFrame(league.ratings()).set_index("team").to_dict("index"), plain_fold(MATCHES)
    )
    history = pl.DataFrame(league.history())
    assert history.filter(team="Hull")["elo_b"].to_list() == pytest.approx(
        [1490, plain_fold(MATCHES)["Hull"]["elo_b"]]
    )
    assert [season.matches for season in league.seasons().seasons] == [3]


def test_as_of_includes_that_days_matches_and_no_later_ones():
    teams = json.loads(rate("--json", "--as-of", "2024-08-08").stdout)
    assert not differing_teams({team["team"]: team["ratings"] for team in teams}, plain_fold(MATCHES[:2]))
    assert League(MATCHES).ratings(date(2024, 7, 31)) == []


def test_parameters_come_from_the_settings_and_bad_ones_are_named():
    teams = json.loads(rate("--json", "--as-of", "2024-08-01", FORMLINE_ELO_K="40").stdout)
    assert [team["ratings"]["elo_b"] for team in teams] == [1520, 1480]
    assert 'FORMLINE_ELO_K is "nan"' in rate(FORMLINE_ELO_K="nan").stderr
    with pytest.raises(SettingError, match="glicko"):
        League(MATCHES, {"glicko": {}})


def test_rate_shows_informed_only_once_it_has_read_the_prices(tmp_path):
    file = tmp_path / "E0.csv"
    file.write_text(
        "Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,PSH,PSD,PSA\nE0,16/08/2024,Leeds,Hull,1,0,9,5,1.3\n"
    )
    plain, priced = (
        json.loads(CliRunner().invoke(main, ["rate", str(file), "--json", *flag]).stdout)[0]["ratings"]
        for flag in ([], ["--odds"])
    )
    assert priced.pop("informed") < 0 < priced["results"]
    del priced["informed_sd"]
    assert plain == priced


def test_an_unknown_team_comes_with_a_suggestion():
    with pytest.raises(ValueError, match='did you mean "Leeds"'):
        League(MATCHES).history("Leeds United")


def test_help_lists_every_command():
    listed = CliRunner().invoke(main, ["--help"]).stdout
    assert all(f"  {name} " in listed for name in COMMANDS)
