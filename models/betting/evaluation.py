"""Scoring forecasts and bets, and the shapes in which a backtest reports them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import date, datetime
from typing import NamedTuple

import numpy as np
from msgspec import Struct, field
from msgspec.structs import asdict

from ..system import Floats, Ints
from . import returns
from .messages import Outcome, StrategyRecord

_CALIBRATION_BINS = 20


class ForecastRow(NamedTuple):
    date: date
    home: str
    away: str
    model: str
    p_home: float
    p_draw: float
    p_away: float


class BetRow(NamedTuple):
    """A bet that was won or lost. `profit` is on a stake of 1; `stake` is what the signal advised."""

    strategy: str
    competition: str
    season: str
    kickoff: datetime
    home: str
    away: str
    outcome: Outcome
    bookmaker: str
    odds: float
    net_odds: float
    probability: float
    stake: float
    won: bool
    profit: float
    clv: float | None


class CalibrationBin(Struct):
    """Of the `count` chances in a range, their mean, and how often those outcomes came."""

    forecast: float
    observed: float
    count: int


class ModelScore(Struct):
    rps: float
    log_loss: float
    #: The mean gap between forecast and observed frequency, over `calibration`.
    calibration_error: float
    calibration: list[CalibrationBin]


class Returns(StrategyRecord, frozen=True):
    #: The deepest fall of the running profit, in units.
    drawdown: float = 0.0
    #: The profit at the advised stakes, in bankrolls, without compounding.
    staked_profit: float = 0.0


class StrategyScore(Returns, frozen=True):
    seasons: dict[str, Returns] = field(default_factory=dict)
    competitions: dict[str, Returns] = field(default_factory=dict)


class Summary(Struct):
    #: The finished matches that every model listed could forecast. Each is scored on just these.
    matches: int
    #: All the finished matches of the period.
    finished: int
    models: dict[str, ModelScore]
    strategies: dict[str, StrategyScore]
    #: The pool's weights at the end: each bookmaker's, and the forecast's.
    bookmaker_weights: dict[str, float]
    model_weight: float


def ranked_probability_score(chances: Floats, outcomes: Ints) -> float:
    """The mean RPS of H/D/A forecasts; lower is better.

    >>> round(ranked_probability_score(np.array([[0.5, 0.3, 0.2]]), np.array([0])), 3)
    0.145
    """
    errors = np.cumsum(chances - np.eye(3)[outcomes], axis=1)[:, :2]
    return float((errors**2).mean())


def score_model(chances: Floats, outcomes: Ints) -> ModelScore:
    came, said = np.eye(3)[outcomes].ravel(), chances.ravel()
    bins = np.minimum((said * _CALIBRATION_BINS).astype(int), _CALIBRATION_BINS - 1)
    counts, forecast, observed = (np.bincount(bins, weights) for weights in (None, said, came))
    return ModelScore(
        ranked_probability_score(chances, outcomes),
        float(-np.log(said[came > 0]).mean()),
        float(np.abs(forecast - observed).sum() / len(said)),
        [
            CalibrationBin(float(forecast[i] / counts[i]), float(observed[i] / counts[i]), int(counts[i]))
            for i in np.flatnonzero(counts)
        ],
    )


def _returns(bets: Sequence[BetRow]) -> Returns:
    columns = [(bet.net_odds, bet.won, bet.clv, bet.profit, bet.stake) for bet in bets]
    net, won, clv, profit, stake = np.array(columns, float).reshape(-1, 5).T
    record = returns.record_of(returns.terms(net, won > 0, clv).sum(axis=0))
    return Returns(**asdict(record), drawdown=returns.drawdown(profit), staked_profit=float(profit @ stake))


def _by(bets: Sequence[BetRow], label: Callable[[BetRow], str]) -> dict[str, Returns]:
    groups = defaultdict(list)
    for bet in bets:
        groups[label(bet)].append(bet)
    return {name: _returns(groups[name]) for name in sorted(groups)}


def score_strategy(bets: Sequence[BetRow]) -> StrategyScore:
    """`bets` are in kick-off order."""
    return StrategyScore(
        **asdict(_returns(bets)),
        seasons=_by(bets, lambda bet: bet.season),
        competitions=_by(bets, lambda bet: bet.competition),
    )
