"""One installation for all the tests that only read it, or add to it in a pool of their own."""

import json
import os
import shutil
from datetime import UTC, datetime, timedelta
from importlib.resources import files
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest
from jsonschema import Draft202012Validator
from playwright.sync_api import sync_playwright

from formline.feeds import read
from formline.state.history import History
from support.matches import as_json
from support.system import System

LEAGUE = "English Premier League"


class Api:
    """Asks a worker, and holds every answer against the worker's own OpenAPI document."""

    def __init__(self, worker):
        self.worker, self.url = worker, f"http://127.0.0.1:{worker.port}"
        self.document = json.loads(worker.get("/openapi.json")[1])

    def __call__(self, path, status=200, **query):
        got, text = self.worker.get(f"/api/{path}?{urlencode(query)}")
        assert got == status, text
        responses = self.document["paths"][f"/api/{path}"]["get"]["responses"]
        schema = responses["200" if status == 200 else "default"]["content"]["application/json"]["schema"]
        Draft202012Validator(schema | {"components": self.document["components"]}).validate(json.loads(text))
        return json.loads(text)

    def wait(self, condition, path, **query):
        def holds():
            status, text = self.worker.get(f"/api/{path}?{urlencode(query)}")
            return status == 200 and condition(json.loads(text))

        self.worker.wait_for(holds, f"/api/{path} {query}", 60)
        return self(path, **query)


def result(home, away, home_goals, away_goals, kickoff="2024-08-01T15:00:00Z", **fields):
    score = {"home_goals": home_goals, "away_goals": away_goals}
    return (
        {"competition": "Cup", "season": "2024", "kickoff": kickoff, "home": home, "away": away}
        | score
        | fields
    )


def quotes(home, away, kickoff, **fields):
    """Two bookmakers, of which the second is generous about the home team."""
    match = {"home": home, "away": away, "kickoff": kickoff, "at": datetime.now(UTC).isoformat()} | fields
    return [
        match | {"bookmaker": "simulated-sharp", "odds": {"home": 2.2, "draw": 3.4, "away": 3.3}},
        match | {"bookmaker": "simulated-soft", "odds": {"home": 2.75, "draw": 3.1, "away": 2.9}},
    ]


@pytest.fixture(scope="session")
def events():
    return SimpleNamespace(result=result, quotes=quotes, league=LEAGUE)


@pytest.fixture(scope="session")
def history():
    """The last two sample seasons."""
    results = History.of(read(str(files("formline.feeds") / "samples"))).results()
    return [each for each in results if each.season >= "2023"]


@pytest.fixture(scope="package")
def installation(kafka, redis_url, history, tmp_path_factory):
    """Two analysed seasons, open signals, one settled match, an unmatched name and a rejection."""
    with System(kafka, redis_url, tmp_path_factory.mktemp("web")) as system:
        worker, _ = system.worker(), system.season_worker()
        system.api = api = Api(worker.ready())
        system.send("matches.results", [as_json(each) for each in history], b"not json")
        api.wait(lambda health: health["matches"] == len(history), "health")
        system.kickoff = (datetime.now(UTC) + timedelta(hours=2)).replace(microsecond=0).isoformat()
        for pair in (("Arsenal FC", "Liverpool FC"), ("Fulham FC", "Everton FC"), ("Man Utd", "Chelsea FC")):
            system.send("odds.quotes", quotes(*pair, system.kickoff))
        signals = system.topic("bets.signals")
        signals.wait(lambda seen: {"Arsenal FC", "Fulham FC"} <= {signal["home"] for signal in seen})
        system.send("matches.results", result("Fulham FC", "Everton FC", 2, 0, system.kickoff))
        api.wait(lambda page: page["total"], "settled")
        api.wait(lambda page: page["total"] == 2, "seasons")
        system.topic("seasons.analysed").wait(lambda seen: len(seen) == 2)
        yield system


@pytest.fixture
def api(installation):
    return installation.api


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)
