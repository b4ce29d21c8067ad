"""The Python interfaces and `tune`, beside penaltyblog, riix and a plain loop.

    python -m benchmarks.ratings [--quick]

Matches are simulated. Times are CPU time, with compiled code warm. Wherever a peer has our formula its
output must equal ours before anything is timed; penaltyblog's pi is another formula.
"""

import argparse
import json
import math
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage
from types import SimpleNamespace

import numpy as np
from penaltyblog.ratings import Elo as PeerElo
from penaltyblog.ratings import PiRatingSystem as PeerPi
from riix.models.elo import Elo as RiixElo

from formline.models.arrays import elo_ratings, pi_ratings
from formline.models.online import Elo, Pi
from formline.models.system import MATCH
from formline.models.tuning import SEARCHES, tune

LEAGUE = 20
ROUND = LEAGUE // 2
GRID = SEARCHES["pi"].axes.values()


def simulate(size):
    """Rounds of 20-team leagues, with each column in the forms that the libraries want."""
    rng = np.random.default_rng(size)
    rounds, leagues = size // ROUND, max(size // 10_000, 1)
    sides = rng.permuted(np.tile(np.arange(LEAGUE), (rounds, 1)), axis=1)
    pairs = (sides + LEAGUE * (np.arange(rounds)[:, None] % leagues)).reshape(-1, 2)
    home, away = pairs.T.copy()
    strength = rng.normal(0, 0.2, LEAGUE * leagues)
    gap = strength[home] - strength[away]
    home_goals, away_goals = rng.poisson(1.5 * np.exp(gap)), rng.poisson(1.15 * np.exp(-gap))
    names = np.array([f"Team {team}" for team in range(len(strength))], object)
    margins = home_goals - away_goals
    return SimpleNamespace(
        size=size,
        names=names.tolist(),
        by_id=(home, away, home_goals, away_goals),
        by_name=(names[home], names[away], home_goals, away_goals),
        pairs=pairs,
        scores=(np.sign(margins) + 1) / 2,
        home=names[home].tolist(),
        away=names[away].tolist(),
        goals=(home_goals.tolist(), away_goals.tolist()),
        margins=margins.tolist(),
        results=(1 - np.sign(margins)).tolist(),
    )


def penaltyblog_elo(data, predict=False):
    model = PeerElo(k=20, home_field_advantage=0)
    forecast, update = model.calculate_match_probabilities, model.update_ratings
    for home, away, result in zip(data.home, data.away, data.results, strict=True):
        if predict:
            forecast(home, away)
        update(home, away, result)
    return [model.ratings[name] for name in data.names]


def penaltyblog_pi(data, predict=False):
    model = PeerPi()
    forecast, update = model.calculate_match_probabilities, model.update_ratings
    for home, away, margin in zip(data.home, data.away, data.margins, strict=True):
        if predict:
            forecast(home, away)
        update(home, away, margin)


def riix_elo(data, period=None):
    """Match by match, or in batches in which no team plays twice, which gives the same ratings."""
    model = RiixElo(data.names, k=20, update_method="batched" if period else "iterative")
    for start in range(0, data.size, step := period or data.size):
        model.update(data.pairs[start : start + step], data.scores[start : start + step], use_cache=False)
    return model.ratings


def our_elo(data, columns):
    rated = elo_ratings(*columns)
    ratings = dict(zip(rated.teams, rated.ratings[:, 0].tolist(), strict=True))
    return [ratings[team] for team in (data.names if columns is data.by_name else range(len(data.names)))]


def one_at_a_time(kind, data):
    model = kind()
    forecast, update = model.predict, model.update
    for home, away, home_goals, away_goals in zip(data.home, data.away, *data.goals, strict=True):
        forecast(home, away)
        update(home, away, home_goals, away_goals)
    return [model[name] for name in data.names]


def plain_tune(data):
    rows = list(zip(*data.pairs.T.tolist(), data.margins, strict=True))
    rates, catch_ups = GRID
    return [[plain_error(rows, len(data.names), rate, catch_up) for catch_up in catch_ups] for rate in rates]


def plain_error(rows, teams, rate, catch_up):
    at_home, on_the_road, total = [0.0] * teams, [0.0] * teams, 0.0
    copysign, log10 = math.copysign, math.log10
    for home, away, margin in rows:
        host, guest = at_home[home], on_the_road[away]
        error = (
            margin - copysign(10 ** (abs(host) / 3) - 1, host) + copysign(10 ** (abs(guest) / 3) - 1, guest)
        )
        total += error * error
        step = copysign(3 * log10(1 + abs(error)), error) * rate
        at_home[home] = host + step
        on_the_road[home] += step * catch_up
        on_the_road[away] = guest - step
        at_home[away] -= step * catch_up
    return total / len(rows)


def our_tune(data):
    matches = np.zeros(data.size, MATCH)
    for field, column in zip(("home", "away", "home_goals", "away_goals"), data.by_id, strict=True):
        matches[field] = column
    return tune("pi", matches, 0).errors


def tune_command(data, folder):
    """The whole process, from starting Python and reading the file."""
    path = Path(folder, f"{data.size}.csv")
    if not path.exists():
        days = np.datetime64("1900-01-01") + 3 * (np.arange(data.size) // (len(data.names) // 2))
        rows = zip(days, data.home, data.away, *data.goals, strict=True)
        lines = (",".join(map(str, row)) for row in rows)
        path.write_text("\n".join(("date,home,away,home_goals,away_goals", *lines)))
    program = [sys.executable, "-c", "from formline.cli.main import main; main()"]
    options = ["tune", str(path), "--model", "pi", "--from", "1900-01-01", "--json"]
    output = subprocess.run([*program, *options], capture_output=True, check=True).stdout
    return json.loads(output)["models"]["pi"]["errors"]


def cpu_seconds():
    children = getrusage(RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def timed(work, repeats):
    """The output, and seconds for each of up to `repeats` runs. A run of over 5 s is made only once."""
    start = cpu_seconds()
    output = work()
    if (first := cpu_seconds() - start) > 5:
        return output, [first]
    loops, times = math.ceil(0.02 / max(first, 1e-5)), []
    for _ in range(repeats):
        start = cpu_seconds()
        for _ in range(loops):
            work()
        times.append((cpu_seconds() - start) / loops)
    return output, times


def compare(title, size, ours, peers, repeats, same_formula=True):
    """`ours` maps a label to (work, target), and `peers` a label to work."""
    for work, _ in ours.values():
        work()
    runs = {label: timed(work, repeats) for label, work in peers.items()}
    runs |= {label: timed(work, repeats) for label, (work, _) in ours.items()}
    if same_formula:
        for label, (output, _) in runs.items():
            np.testing.assert_allclose(output, runs[next(iter(peers))][0], rtol=1e-9, err_msg=label)
    fastest = min(statistics.median(runs[label][1]) for label in peers)
    print(f"\n{title}, {size:,} matches ({'outputs equal' if same_formula else 'another formula'})")
    for label, (_, times) in runs.items():
        median, low, high = (pick(times) * 1e6 / size for pick in (statistics.median, min, max))
        line = f"  {label:<28}{median:>10.3f} µs a match  ({low:.3f} to {high:.3f}, {len(times)} runs)"
        if label in ours:
            ratio, target = fastest / statistics.median(times), ours[label][1]
            line += f"  {ratio:.1f}x" + (
                f", target {target}x" + " SHORT" * (ratio < target) if target else ""
            )
        print(line, flush=True)


def main():
    parser = argparse.ArgumentParser(description="The Python interfaces and tune, beside their peers.")
    parser.add_argument("--quick", action="store_true", help="smaller inputs and fewer runs")
    quick = parser.parse_args().quick
    run = partial(compare, repeats=2 if quick else 5)

    for data in map(simulate, (380, 100_000 if quick else 1_000_000)):
        target = 10 if data.size > 380 else None
        forms = {"formline, ids": data.by_id, "formline, names": data.by_name}
        peers = {
            "penaltyblog": partial(penaltyblog_elo, data),
            "riix, iterative": partial(riix_elo, data),
            "riix, batches of 10": partial(riix_elo, data, ROUND),
        }
        if data.size > 380:
            peers["riix, batches of 50"] = partial(riix_elo, data, 5 * ROUND)
        ours = {label: (partial(our_elo, data, columns), target) for label, columns in forms.items()}
        run("Elo over arrays", data.size, ours, peers)
        ours = {label: (partial(pi_ratings, *columns), target) for label, columns in forms.items()}
        run(
            "pi over arrays",
            data.size,
            ours,
            {"penaltyblog": partial(penaltyblog_pi, data)},
            same_formula=False,
        )

    for data in map(simulate, (380, 5_000 if quick else 50_000)):
        for kind, peer, target in ((Elo, penaltyblog_elo, 1), (Pi, penaltyblog_pi, 20)):
            ours = {"formline": (partial(one_at_a_time, kind, data), target)}
            peers = {"penaltyblog": partial(peer, data, predict=True)}
            run(f"{kind.__name__}: predict and update", data.size, ours, peers, same_formula=kind is Elo)

    with tempfile.TemporaryDirectory() as folder:
        for data in map(simulate, (380, 7_600) if quick else (380, 7_600, 110_000)):
            ours = {
                "formline, the search": (partial(our_tune, data), 50),
                "formline tune, whole process": (partial(tune_command, data, folder), None),
            }
            run("Table B.1's 400 cells", data.size, ours, {"plain Python loop": partial(plain_tune, data)})


if __name__ == "__main__":
    main()
