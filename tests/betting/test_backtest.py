import csv
import json
import math
import shutil
from datetime import date, timedelta

import msgspec
import numpy as np
import pandas
import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from formline.cli.main import main
from formline.cli.report import page
from formline.feeds import read
from formline.models.betting.prices import pack
from formline.models.events import Odds, Quote, Result
from formline.models.ledger import Record
from formline.state.backtest import backtest
from formline.state.betting.replay import replay_steps
from formline.state.engine import Engine
from support.betting import league, power_method

EVENTS = league(6)
CUT = EVENTS[604].kickoff


@pytest.fixture(scope="module")
def run():
    return backtest(EVENTS, keep_signals=True)


def decided(run, until):
    """The forecasts and bets on matches up to a kick-off, without how they ended."""
    matches = {(e.kickoff.date(), e.home) for e in EVENTS if e.kickoff <= until}
    forecasts = [row for row in run.forecasts if (row.date, row.home) in matches]
    return forecasts, [
        bet._replace(won=None, profit=None, clv=None) for bet in run.bets if bet.kickoff <= until
    ]


def distorted(event):
    if type(event) is Result:
        return replace(event, home_goals=event.away_goals, away_goals=event.home_goals + 3)
    return replace(event, odds=Odds(event.odds.away, event.odds.home, event.odds.draw))


def is_hindsight(event):
    return type(event) is Result or event.closing


CHANGES = {
    "later rows removed": lambda e: None if e.kickoff > CUT else e,
    "later rows changed": lambda e: distorted(e) if e.kickoff > CUT else e,
    "its own score and closing prices changed": lambda e: (
        distorted(e) if e.kickoff == CUT and is_hindsight(e) else e
    ),
    "its closing prices removed": lambda e: None if e.kickoff == CUT and getattr(e, "closing", False) else e,
}


@pytest.mark.parametrize("change", CHANGES)
def test_no_forecast_or_bet_depends_on_what_came_later(run, change):
    other = backtest(filter(None, map(CHANGES[change], EVENTS)))
    forecasts, bets = decided(run, CUT)
    assert decided(other, CUT) == (forecasts, bets)
    assert len(forecasts) > 500 and {bet.strategy for bet in bets} == run.summary.strategies.keys()
    assert other.forecasts != run.forecasts


def test_a_matchs_own_odds_reach_only_the_market_model(run):
    other = backtest(distorted(e) if e.kickoff == CUT and type(e) is Quote else e for e in EVENTS)
    assert [row.model for row in set(decided(other, CUT)[0]) - set(decided(run, CUT)[0])] == ["market"]


def test_folding_the_earlier_matches_in_one_go_changes_nothing(run):
    later = backtest(reversed(EVENTS), CUT.date())
    assert sorted(later.forecasts) == sorted(row for row in run.forecasts if row.date >= CUT.date())
    assert later.bets == [bet for bet in run.bets if bet.kickoff.date() >= CUT.date()]


def test_the_signals_do_not_depend_on_batches_extra_pricing_or_how_soon_records_come_back(run):
    engine, signals = Engine(), []
    for step in replay_steps(EVENTS):
        for quote in reversed(step.quotes):
            engine.desk.take(pack([quote], math.inf)[0], math.inf)
        waiting = [Record.of(step.events)]
        while waiting:
            engine.apply([waiting.pop(0)])
            for _ in range(3):
                more, record = engine.desk.price(engine.event_time)
                signals += more
                waiting += [record] if record else []
    assert len(signals) > 300
    assert sorted(msgspec.json.encode(replace(one, version=0)) for one in signals) == sorted(
        msgspec.json.encode(replace(one, version=0)) for one in run.signals
    )


def test_the_totals_are_those_of_the_rows_and_of_the_engines_own_record(run):
    closing = {(e.kickoff, e.home): e.odds for e in EVENTS if type(e) is Quote and e.closing}
    leads = {(e.kickoff, e.home): e.home_goals - e.away_goals for e in EVENTS if type(e) is Result}
    for bet in run.bets:
        outcome, odds = ("home", "draw", "away").index(bet.outcome), closing[bet.kickoff, bet.home]
        assert bet.won == (outcome == 1 - np.sign(leads[bet.kickoff, bet.home]))
        assert bet.clv == pytest.approx(
            bet.odds * power_method(msgspec.structs.astuple(odds))[outcome] - 1, abs=1e-4
        )
    for name, rows in pandas.DataFrame(run.bets).groupby("strategy"):
        score = run.summary.strategies[name]
        assert (score.bets, score.roi, score.clv) == pytest.approx(
            (len(rows), rows.profit.mean(), rows.clv.mean()), abs=1e-6
        )
        assert sum(season.profit for season in score.seasons.values()) == pytest.approx(score.profit)
    assert run.summary.strategies["market"].profit == run.engine.bets.records["market"].profit


def test_the_papers_bets_on_real_prices_are_those_of_a_plain_reading_of_the_file(shared):
    folder = shared / "data/football-data/E0"
    found = backtest(
        read(*(folder / f"20{year:02}-{year + 1:02}.csv" for year in range(6, 12))), date(2011, 7, 1)
    )
    chances = {(row.home, row.away): row[-3:] for row in found.forecasts if row.model == "pi"}
    bets = {(bet.home, bet.away): bet.outcome for bet in found.bets if bet.strategy == "paper"}
    books = ("B365", "BW", "GB", "IW", "LB", "SB", "WH", "SJ", "VC", "BS", "BbMx")
    differing = []
    for _, row in pandas.read_csv(folder / "2011-12.csv").iterrows():
        best = np.array([np.nanmax([row[book + side] for book in books]) for side in "HDA"])
        gaps = np.array(chances[row.HomeTeam, row.AwayTeam]) - 1 / best
        expected = ("home", "draw", "away")[gaps.argmax()] if gaps.max() > 0 else None
        if (placed := bets.get((row.HomeTeam, row.AwayTeam))) != expected:
            differing.append((row.HomeTeam, row.AwayTeam, placed))
    # The promoted clubs had no rating before their first match.
    assert differing == [("QPR", "Bolton", None), ("Wigan", "Norwich", None), ("Man City", "Swansea", None)]


def command(*arguments):
    return CliRunner().invoke(main, ["backtest", *map(str, arguments)])


@pytest.fixture
def file(tmp_path):
    (tmp_path / "league.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(EVENTS[:400]))
    return tmp_path / "league.jsonl"


def test_the_command_prints_the_contracts_json_and_writes_its_files(file):
    out = file.parent
    done = command(
        file, "--json", "--from", "2000-03-01", "--forecasts", out / "f.csv", "--bets", out / "b.csv"
    )
    summary = json.loads(done.stdout)
    assert list(summary["models"]) == ["pi", "elo_b", "elo_g", "results", "informed", "market"]
    assert summary["strategies"]["paper"].keys() >= {"bets", "profit", "roi", "roi_low", "roi_high", "clv"}
    header, *rows = csv.reader((out / "f.csv").read_text().splitlines())
    assert header == ["date", "home", "away", "model", "p_home", "p_draw", "p_away"]
    assert len(rows) == 6 * summary["matches"] and min(rows)[0] >= "2000-03-01"
    assert len(pandas.read_csv(out / "b.csv")) == sum(one["bets"] for one in summary["strategies"].values())


def test_the_command_says_what_is_wrong_or_missing(file):
    assert "market by season" in command(file).stdout
    assert "no finished match to score from 2020-01-01" in command(file, "--from", "2020-01-01").stderr
    assert "there is no folder" in command(file, "--report", file.parent / "absent/r.html").stderr
    file.write_bytes(msgspec.json.encode(EVENTS[4]))
    done = command(file, "--report", file.parent / "r.html")
    assert done.exit_code == 0 and "No bet was placed" in done.stdout


def test_the_report_draws_its_charts_offline_with_names_as_text(tmp_path):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    name = '<b>x</b></script><img src=x onerror="alert(1)">&amp;'
    renamed = [
        replace(
            e, competition=name, **{side: name for side in ("home", "away") if getattr(e, side) == "Ajax"}
        )
        for e in EVENTS[:400]
    ]
    (tmp_path / "report.html").write_text(
        page(backtest(renamed, (CUT - timedelta(days=999)).date())), "utf-8"
    )
    with sync_playwright() as playwright:
        tab, trouble = playwright.chromium.launch(executable_path=chromium).new_page(), []
        tab.on("pageerror", lambda error: trouble.append(error))
        tab.on("request", lambda request: request.url.endswith("report.html") or trouble.append(request.url))
        tab.goto((tmp_path / "report.html").as_uri())
        tab.wait_for_selector(".updatemenu-item-text")
        assert tab.locator(".js-plotly-plot").count() == 3
        assert name in tab.locator(".legendtext").all_text_contents()
        assert tab.locator(".updatemenu-item-text").first.text_content() == f"{name}: pi"
        assert tab.locator("img").count() == 0 and trouble == []
