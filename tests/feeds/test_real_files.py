"""The providers' own files, counted again by other means."""

import csv
import json
from collections import Counter, defaultdict

import pandas as pd
import pytest
from click.testing import CliRunner

from formline.cli import teams
from formline.feeds import FeedError, Report, read
from formline.models.events import Quote, Result
from formline.state.history import History


@pytest.fixture(scope="module")
def data(shared):
    return shared / "data"


def raw_rows(path):
    rows = csv.DictReader(path.read_text("utf-8-sig", errors="replace").splitlines())
    return [row for row in rows if row.get("Date") or row.get("date")]


@pytest.fixture(scope="module")
def seasons(data):
    found, report = defaultdict(list), Report()
    for result in read(data / "football-data", data / "history", odds=False, report=report):
        found[result.competition, result.season].append(result)
    assert report.refused == []
    return found


def test_each_season_file_is_one_season_with_all_its_scores(data, seasons):
    files = [*data.glob("football-data/*/*.csv"), *data.glob("history/*/*.csv")]
    assert len(seasons) == len(files)
    for path in files:
        expected = [row.get("FT") or f"{row['FTHG']}-{row['FTAG']}" for row in raw_rows(path)]
        assert [f"{r.home_goals}-{r.away_goals}" for r in seasons[path.parent.name, path.stem]] == expected


def test_the_188_seasons_of_the_draw_value_paper_are_double_round_robins(seasons):
    first_years = {division: range(1995, 2019) for division in ("E0", "E1", "E2", "E3", "D1", "D2")}
    first_years |= {"SP1": range(1997, 2019), "SP2": range(1997, 2019)}
    labels = [(name, f"{y}-{(y + 1) % 100:02}") for name, years in first_years.items() for y in years]
    assert len(labels) == 188
    for label in labels:
        count = len({result.home for result in seasons[label]})
        assert len({(r.home, r.away) for r in seasons[label]}) == len(seasons[label]) == count * (count - 1)


def test_every_usable_triple_of_prices_is_a_quote(data):
    files = [*data.glob("football-data/*/*.csv"), *data.glob("formats/football-data-*.csv")]
    for path in files:
        frame = pd.read_csv(path, encoding_errors="replace", usecols=lambda name: name[-1] in "HDA")
        expected, total = 0, 0.0
        for prefix in (name[:-1] for name in frame if name[-1] == "D"):
            prices = frame[[prefix + side for side in "HDA"]].apply(pd.to_numeric, errors="coerce").to_numpy()
            prices = prices[(prices > 1).all(axis=1)]
            prices = prices[(1 / prices).sum(axis=1) > 0.5]
            expected, total = expected + len(prices), total + (prices @ [1, 2, 3]).sum()
        odds = [event.odds for event in read(path, report=Report()) if type(event) is Quote]
        assert len(odds) == expected, path
        assert sum(o.home + 2 * o.draw + 3 * o.away for o in odds) == pytest.approx(total)


def test_each_other_format_yields_one_result_a_match(data):
    for path in [*data.glob("formats/*"), *data.glob("cc0/*")]:
        if path.name.startswith(("error", "the-odds", "international-former")):
            continue
        document = json.loads(path.read_bytes()) if path.suffix == ".json" else {"matches": raw_rows(path)}
        report = Report()
        results = [event for event in read(path, report=report) if type(event) is Result]
        assert (len(results), report.refused) == (len(document.get("matches") or document["response"]), [])


def test_every_bookmaker_in_the_odds_api_sample_is_a_quote(data):
    path = data / "formats/the-odds-api-h2h.json"
    assert len(list(read(path))) == path.read_text().count('"key": "h2h"')


def test_world_cup_matches_that_went_on_were_level_after_normal_time(data):
    path = data / "formats/football-data-org-world-cup.json"
    pairs = zip(json.loads(path.read_bytes())["matches"], read(path), strict=True)
    margins = [r.home_goals - r.away_goals for match, r in pairs if match["score"]["duration"] != "REGULAR"]
    assert margins == [0] * 9


def test_the_error_page_is_refused_by_name(data):
    with pytest.raises(FeedError, match=r"error-page-saved-as\.csv: it is a web page"):
        list(read(data / "formats/error-page-saved-as.csv"))


@pytest.mark.parametrize("pattern", ["formats/*USA.csv", "football-data/SP2/*", "history/germany/*"])
def test_seasons_are_found_when_nothing_states_them(data, pattern):
    results = list(read(*sorted(data.glob(pattern)), odds=False))
    frame = pd.DataFrame(
        [(r.kickoff, r.home, r.away, "1-0") for r in results], columns=["date", "home", "away", "ft"]
    )
    assert [result.season for result in read(frame)] == [result.season for result in results]


def aliases_for(tmp_path, *sources):
    path = tmp_path / "aliases.csv"
    assert CliRunner().invoke(teams.command, [*map(str, sources), "--output", str(path)]).exit_code == 0
    return list(read(path))


def test_proposed_aliases_put_every_odds_api_match_on_its_result(data, tmp_path):
    history, odds = data / "football-data/E0", data / "formats/the-odds-api-h2h.json"
    team = {alias.alias: alias.team for alias in aliases_for(tmp_path, history, odds)}
    quoted = {(team.get(q.home, q.home), team.get(q.away, q.away), q.kickoff.date()) for q in read(odds)}
    assert len(quoted) == 20 and len(team) == 10
    assert quoted <= {(r.home, r.away, r.kickoff.date()) for r in read(history, odds=False)}


def test_two_sources_count_each_match_once_under_the_proposed_aliases(data, tmp_path):
    sources = data / "football-data/E0", data / "cc0"
    alone = list(read(sources[0], odds=False))
    together = History.of([*aliases_for(tmp_path, *sources), *read(*sources, odds=False)]).results()
    assert Counter((r.season, r.home, r.away) for r in together) == Counter(
        (r.season, r.home, r.away) for r in alone
    )
