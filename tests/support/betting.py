"""A simulated league with bookmakers, and a lone worker with no broker."""

import math
from datetime import UTC, datetime, timedelta
from itertools import permutations

import numpy as np
from scipy.stats import skellam

from formline.models.betting.prices import pack
from formline.models.betting.settings import BettingSettings
from formline.models.events import Odds, Quote, Result
from formline.models.ledger import FORMAT, Record, Takeover
from formline.state.engine import Engine

KICKOFF = datetime(2030, 1, 5, 15, tzinfo=UTC)
NOW = KICKOFF.timestamp() - 6 * 3600
STRENGTHS = dict(
    zip(("Ajax", "Bury", "Como", "Derby", "Elche", "Fulham"), (0.7, 0.2, 0.1, 0, -0.2, -0.7), strict=True)
)
#: Each simulated bookmaker's error in the log of a chance, and its margin.
BOOKS = {"sharp": (0.01, 1.03), "soft": (0.09, 1.04), "softer": (0.12, 1.04)}


def league(seasons, closing=True, odds=True, noise=1):
    """Results from 2000 on, with prices three hours before kick-off and the truth at the close."""
    rng, events, fixtures = np.random.default_rng(0), [], list(permutations(STRENGTHS, 2))
    gaps = np.array([STRENGTHS[home] - STRENGTHS[away] + 0.3 for home, away in fixtures])
    means = 1.3 * np.exp(gaps / 2), 1.3 * np.exp(-gaps / 2)
    truth = np.column_stack((skellam.sf(0, *means), skellam.pmf(0, *means), skellam.cdf(-1, *means)))
    day, busy = datetime(2000, 1, 1, 12, tzinfo=UTC), set()
    for season in range(seasons):
        for i in rng.permutation(len(fixtures)):
            if not busy.isdisjoint(fixtures[i]):
                day, busy = day + timedelta(days=2), set()
            kickoff = day + timedelta(hours=1.5 * len(busy))
            busy.update(fixtures[i])
            for book, (error, margin) in BOOKS.items() if odds else ():
                view = truth[i] * np.exp(rng.normal(0, error * noise, 3))
                prices = Odds(*(view.sum() / view / margin).round(2).clip(1.02).tolist())
                events.append(Quote(*fixtures[i], kickoff, book, kickoff - timedelta(hours=3), prices))
            if odds and closing:
                prices = Odds(*(1 / truth[i] / 1.02).round(2).tolist())
                events.append(Quote(*fixtures[i], kickoff, "pinnacle", kickoff, prices, closing=True))
            goals = (int(rng.poisson(mean[i])) for mean in means)
            events.append(Result("League", f"S{season:03}", kickoff, *fixtures[i], *goals))
    return events


HISTORY = league(12, odds=False)


def quote(odds, book="a", at=NOW, home="Bury", away="Como", kickoff=KICKOFF, **fields):
    return Quote(home, away, kickoff, book, datetime.fromtimestamp(at, UTC), Odds(*odds), **fields)


def result(home_goals=None, away_goals=None, home="Bury", away="Como", kickoff=KICKOFF, **fields):
    return Result("League", "2030", kickoff, home, away, home_goals, away_goals, **fields)


def value(at=NOW, best=2.2, **fields):
    """Three bookmakers who make the home win about an even chance, and a fourth who offers `best` on it."""
    usual = [quote((1.92, 3.84, 3.84), book, at, **fields) for book in "abc"]
    return [*usual, quote((best, 3.5, 3.5), "generous", at, **fields)]


class Worker:
    """Feeds its own records back, and keeps the ledger and what it published."""

    def __init__(self, ledger=None, leads=True, now=NOW, **settings):
        self.engine, self.now = Engine(betting=BettingSettings(**settings)), now
        self.ledger = [Record.of(HISTORY)] if ledger is None else list(ledger)
        self.engine.apply(self.ledger, announce=False)
        self.settlements, self.updates = [], []
        if leads:
            self.take_over()

    def take_over(self):
        self.append(Record(format=FORMAT, takeover=Takeover("worker", {})))
        self.engine.desk.lead(self.now)

    def append(self, record):
        self.ledger.append(record)
        step = self.engine.apply([record])
        self.settlements += step.settlements
        self.updates += step.updates

    def take(self, quotes):
        for batch in pack(quotes, self.now):
            self.engine.desk.take(batch, self.now)

    def send(self, *events, now=None):
        """The signals that follow from these events, or from the time alone."""
        self.now = self.now if now is None else now
        self.take([event for event in events if type(event) is Quote])
        signals, record = [], Record.of(events)
        while True:
            if record.size:
                self.append(record)
            more, record = self.engine.desk.price(self.now)
            signals += more
            if not record:
                return signals

    def why(self, home="Bury", away="Como", day=None):
        reasons = self.engine.desk.why("default", home, away, self.now, day).strategies
        return {strategy: reason.code for strategy, reason in reasons.items()}

    @property
    def markets(self):
        return [market for record in self.ledger for market in record.markets]

    @property
    def bets(self):
        return [bet for record in self.ledger for bet in record.bets]


def power_method(odds):
    """Margin-free chances by bisection. Shares no code with ours."""
    low, high = 1e-9, 1e9
    for _ in range(200):
        power = math.sqrt(low * high)
        low, high = (power, high) if sum(price**-power for price in odds) > 1 else (low, power)
    return [price**-power for price in odds]
