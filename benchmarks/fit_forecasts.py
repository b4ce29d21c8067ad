"""Fits the constants of `results` and `informed` (models/kalman.py) on matches before July 2012.

    python -m benchmarks.fit_forecasts DATA [--report]

DATA holds football-data/<division>/ and formats/. The fit starts from the round guesses below and never
reads a later match. --report fits nothing: it scores the constants in force on what the fit did not see.
"""

import argparse
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import numpy as np

from formline import feeds
from formline.models import strength
from formline.models.bins import outcomes
from formline.models.events import AVERAGE_PRICE, Quote, Result
from formline.models.kalman import Market, Parameters
from formline.models.scores import expected_goals, score_chances
from formline.state.engine import Engine

CUT = datetime(2012, 7, 1, tzinfo=UTC)
TOP_DIVISIONS = ("E0", "D1", "SP1")
GUESS = Parameters(
    new_variance=0.07,
    max_variance=0.6,
    new_deficit=0.2,
    match_variance=0.0005,
    year_variance=0.02,
    break_variance=0.008,
    move_variance=0.007,
    shock=0.4,
    match_shrink=0.01,
    break_shrink=0.7,
    rebuilding=0.2,
    absence_shrink=0.4,
    move_caution=0.5,
    usual_rate=0.12,
    stature_rate=0.01,
    stature_pull=0.07,
    stature_move=0.5,
    urgency=0.1,
    comfort=0.2,
    level_rate=0.2,
    tempo_rate=0.02,
    tempo_mixing=0.02,
    home_rate=0.01,
    home_mixing=0.1,
    win_weight=0.2,
    open_discount=0.15,
    dominance=0.3,
    early_home=0.03,
    draw_width=0.7,
    gap_draws=0.05,
    slope=1.3,
    caution=1.0,
    outlier=8.0,
)
MARKET_GUESS = Market(150.0, 1.0, 0.5, 0.0004, 0.01, 0.05, 0.1, 0.03)


def day(year):
    """The first of July, in days since 1970."""
    return CUT.replace(year=year).timestamp() / 86400


class Sample(NamedTuple):
    matches: np.ndarray
    #: Earlier matches only build the ratings.
    first_year: int
    weight: float = 1.0

    @property
    def start(self):
        return int(self.matches["day"].searchsorted(day(self.first_year)))

    @property
    def scored(self):
        return self.matches[self.start :]

    def outlook(self, parameters):
        teams = max(self.matches["home"].max(), self.matches["away"].max()) + 1
        table = np.tile(strength.RESULTS.start(parameters), (teams, 1))
        start = self.start
        before = np.empty((len(self.matches) - start, 2, table.shape[1]))
        strength.fold(table, self.matches[:start], before[:0], tuple(parameters))
        strength.fold(table, self.matches[start:], before, tuple(parameters))
        return strength.outlook(before[:, 0], before[:, 1], self.matches[start:], tuple(parameters))


def read(*paths):
    return [event for event in feeds.read(*paths, report=feeds.Report()) if type(event) in (Result, Quote)]


def played(events):
    return Engine.of(events).ratings.timeline.matches.copy()


def fit(guess, names, samples, steps=8):
    """Maximises the likelihood of H/D/A by Fisher scoring on the logs of the named parameters.

    A unit normal prior on each log holds those that the data hardly determine near their guess.
    """
    happened = np.eye(3)[np.concatenate([outcomes(sample.scored) for sample in samples])]
    weights = np.concatenate([np.full((len(sample.scored), 1), sample.weight) for sample in samples])

    def parameters(logs):
        return guess._replace(
            **{n: getattr(guess, n) * float(np.exp(x)) for n, x in zip(names, logs, strict=True)}
        )

    def forecasts(logs):
        return np.concatenate([sample.outlook(parameters(logs))[:, :3] for sample in samples])

    def loss(logs):
        try:
            strength.check(parameters(logs))
        except ValueError:
            return np.inf
        return logs @ logs / 2 - (weights * happened * np.log(forecasts(logs))).sum()

    logs, unit = np.zeros(len(names)), np.eye(len(names))
    for _ in range(steps):
        chances = forecasts(logs)
        scale = np.sqrt(weights / chances)
        slopes = np.array([((forecasts(logs + 1e-4 * one) - chances) * scale * 1e4).ravel() for one in unit])
        step = np.linalg.solve(
            slopes @ slopes.T + unit, slopes @ ((happened - chances) * scale).ravel() - logs
        )
        logs = min((logs + np.clip(share * step, -1, 1) for share in (1, 0.5, 0.2, 0)), key=loss)
    return parameters(logs)


def fit_all(data):
    clubs, nations = (
        [event for event in read(data / path) if event.kickoff < CUT]
        for path in ("football-data", "formats/international-results.csv")
    )
    every = played(clubs)
    top = played([event for event in clubs if event.competition in TOP_DIVISIONS])
    # The same constants must serve a whole pyramid, a lone league, a short history and national teams.
    short = Sample(every[every["day"] > day(2008)], 2009, 0.5)
    samples = [Sample(every, 1998), Sample(top, 1998, 0.5), short, Sample(played(nations), 1990, 0.2)]
    shared = fit(GUESS, Parameters._fields, samples)
    priced = [Sample(every, 2001), Sample(top, 2001, 0.5), short]
    for name, value in (
        fit(strength.Informed(*shared, *MARKET_GUESS), Market._fields, priced)._asdict().items()
    ):
        print(f"{name}: float = {value:.3g}")


def rps(chances, matches):
    outcome = outcomes(matches)
    return ((chances[:, 0] - (outcome == 0)) ** 2 + (chances[:, 2] - (outcome == 2)) ** 2) / 2


def average_prices(events, ratings, matches):
    """The average price for each match, scaled to sum to 1: the pre-match one, or else the closing one."""
    quotes = [event for event in events if type(event) is Quote and event.bookmaker == AVERAGE_PRICE]
    prices = {
        (ratings.find(q.pool, q.home), ratings.find(q.pool, q.away), q.kickoff.timestamp() // 86400): q.odds
        for q in sorted(quotes, key=lambda quote: not quote.closing)
    }
    found = (
        prices.get((home, away, when // 1)) for home, away, when in matches[["home", "away", "day"]].tolist()
    )
    inverse = 1 / np.array([(o.home, o.draw, o.away) if o else (np.nan,) * 3 for o in found])
    return inverse / inverse.sum(axis=1, keepdims=True)


def report(data):
    for title, paths, year in (
        ("Eight divisions", ["football-data"], 2012),
        ("Three top divisions alone", [f"football-data/{name}" for name in TOP_DIVISIONS], 2012),
        ("MLS", ["formats/football-data-extra-USA.csv"], 2013),
        ("National teams", ["formats/international-results.csv"], 2012),
    ):
        events = read(*(data / path for path in paths))
        ratings = Engine.of(events).ratings
        sample = Sample(ratings.timeline.matches.copy(), year)
        market = rps(average_prices(events, ratings, sample.scored), sample.scored)
        kept = np.isfinite(market) if np.isfinite(market).any() else np.full(len(market), True)
        matches = sample.scored[kept]
        happened = np.eye(3)[outcomes(matches)].mean(axis=0).round(3)
        goals = f"{matches['home_goals'].mean():.2f}-{matches['away_goals'].mean():.2f}"
        print(f"{title}, from July {year}: {len(matches):,} matches, H/D/A {happened}, goals {goals}")
        for system in (strength.RESULTS, strength.INFORMED):
            rows = sample.outlook(system.defaults)[kept]
            scores = rps(rows[:, :3], matches)
            gap = scores - market[kept]
            margin = 2 * gap.std() / len(gap) ** 0.5
            home, away = np.mean([expected_goals(score_chances(row[:3], *row[3:])) for row in rows], axis=0)
            print(
                f"  {system.name:<9}RPS {scores.mean():.5f}, {gap.mean():+.5f} ± {margin:.5f}"
                f" on the market, H/D/A {rows[:, :3].mean(axis=0).round(3)}, goals {home:.2f}-{away:.2f}"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Fit the constants of results and informed.")
    parser.add_argument("data", type=Path)
    parser.add_argument("--report", action="store_true", help="score the constants in force on later matches")
    arguments = parser.parse_args()
    (report if arguments.report else fit_all)(arguments.data)
