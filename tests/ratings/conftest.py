import json
from datetime import UTC, datetime, timedelta

import msgspec
import numpy as np
import pytest
from click.testing import CliRunner

from formline.cli.main import main
from formline.models.events import Result
from support.simulated_leagues import season, together

NAMES = [
    f"{place} {kind}"
    for place in ("Ashby", "Brill", "Cley", "Diss", "Eye")
    for kind in ("Town", "Rovers", "City", "Vale")
]


@pytest.fixture(scope="session")
def results():
    """Three simulated seasons from 2001, with the best team first in NAMES. One match in seven is neutral."""
    matches = together(*(season(np.linspace(0.6, -0.6, 20), year=year) for year in range(3)))
    start = datetime(2001, 1, 1, 12, tzinfo=UTC)
    return [
        Result(
            "League",
            str(2001 + int(m["day"]) // 365),
            start + timedelta(days=m["day"], minutes=index % 10),
            NAMES[m["home"]],
            NAMES[m["away"]],
            int(m["home_goals"]),
            int(m["away_goals"]),
            neutral=index % 7 == 6,
        )
        for index, m in enumerate(matches)
    ]


@pytest.fixture(scope="session")
def history(results, tmp_path_factory):
    path = tmp_path_factory.mktemp("ratings") / "league.jsonl"
    path.write_bytes(msgspec.json.Encoder().encode_lines(results))
    return str(path)


@pytest.fixture
def formline():
    """Runs the command. With --json, returns what it printed."""

    def run(*arguments, **options):
        outcome = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)
        return json.loads(outcome.stdout) if "--json" in arguments else outcome

    return run
