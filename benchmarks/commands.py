"""Whole processes: `formline rate` beside pandas with penaltyblog, `--help`, and a first run."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from support.system import BIN

from . import world
from .world import spread


def run(*command, **environment):
    began = time.perf_counter()
    done = subprocess.run(command, env=os.environ | environment, check=True, capture_output=True)
    return time.perf_counter() - began, done.stdout


def rate(title, source, runs):
    commands = {
        "formline rate": (BIN / "formline", "rate", source, "--json"),
        "formline rate --odds": (BIN / "formline", "rate", source, "--json", "--odds"),
        "pandas and penaltyblog": (
            sys.executable,
            Path(__file__).with_name("peers") / "pandas_rate.py",
            source,
        ),
    }
    *ours, theirs = (json.loads(run(*command)[1]) for command in commands.values())
    for teams in ours:
        # penaltyblog's pi is another formula, but its Elo is ELO_b.
        own = sorted(team["ratings"]["elo_b"] for team in teams)
        assert max(abs(a - b) for a, b in zip(own, sorted(theirs.values()), strict=True)) < 1e-6
    times = {name: [] for name in commands}
    for _ in range(runs):
        for name, command in commands.items():
            times[name].append(run(*command)[0])
    for name, own in times.items():
        ratio = statistics.median(times["pandas and penaltyblog"]) / statistics.median(own)
        print(f"{title:16} {name:24} {spread(own, '.2f')} s, {ratio:.1f}x", flush=True)


def main():
    quick = world.is_quick(__doc__)
    data, runs = world.football_data(), 1 if quick else 5
    season = data / "E0/2018-19.csv"
    rate("eight divisions", data / ("D1" if quick else ""), runs)
    rate("one season", season, runs)
    print(f"formline --help: {spread([run(BIN / 'formline', '--help')[0] for _ in range(runs)], '.2f')} s")
    first = []
    for _ in range(min(runs, 3)):
        with tempfile.TemporaryDirectory() as empty:
            first.append(run(BIN / "formline", "rate", season, NUMBA_CACHE_DIR=empty)[0])
    print(f"formline rate on one season, nothing compiled yet: {spread(first, '.1f')} s")


if __name__ == "__main__":
    main()
