"""The live engine, run over history in event time."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

import numpy as np

from ..models.betting.evaluation import BetRow, ForecastRow, Summary, score_model, score_strategy
from ..models.betting.messages import Signal
from ..models.betting.settings import STRATEGIES, BettingSettings
from ..models.betting.strategies import net_odds
from ..models.events import Alias, Event, Quote, Result
from ..models.ledger import Parameters
from ..models.system import MATCH, UNKNOWN, Floats
from .betting.controls import CONTROLS, against_the_market
from .betting.replay import ReplayStep, play, replay_steps
from .engine import Engine
from .history import History
from .ratings import MODELS

#: The replay starts this long before anything that is scored. Older matches are folded in one go.
_RUN_UP = timedelta(days=3)


@dataclass(frozen=True)
class Backtest:
    """`forecasts` and `bets` are named tuples, which `pandas.DataFrame` takes as they are."""

    summary: Summary
    forecasts: list[ForecastRow]
    bets: list[BetRow]
    #: Every message that `bets.signals` would have carried, if they were asked for.
    signals: list[Signal]
    #: As the last event left it.
    engine: Engine


class _Forecaster:
    """Forecasts each match from what the engine knew at its kick-off."""

    def __init__(self, engine: Engine, results: list[Result]) -> None:
        self._engine, self._results, self._done = engine, results, 0
        self._kickoffs = [result.kickoff.timestamp() for result in results]
        self.chances = np.full((len(MODELS), len(results), 3), np.nan)
        self._matches = np.empty(len(results), MATCH)
        # A team's first match has a forecast too, so it needs its starting row now.
        teams = engine.history.teams
        for i, result in enumerate(results):
            sides = teams.add(result.pool, result.home), teams.add(result.pool, result.away)
            self._matches[i] = engine.ratings.coming(*sides, self._kickoffs[i], result.neutral)[0]
        engine.apply([], announce=False)

    def before(self, now: float) -> None:
        due = slice(self._done, bisect_left(self._kickoffs, now))
        self._done, matches = due.stop, self._matches[due]
        if len(matches):
            labels = (
                self._engine.history.competition(one.pool, one.competition) for one in self._results[due]
            )
            matches["competition"] = [UNKNOWN if label is None else label for label in labels]
            for chances, model in zip(self.chances, MODELS, strict=True):
                chances[due] = self._engine.ratings.forecast(model, matches)


def backtest(
    events: Iterable[Event],
    start: date | None = None,
    parameters: Parameters | None = None,
    betting: BettingSettings | None = None,
    keep_signals: bool = False,
    progress: Callable[[Sequence[ReplayStep]], Iterable[ReplayStep]] = iter,
) -> Backtest:
    """Scores the matches from `start` (UTC) on. Earlier ones only train the ratings and the weights."""
    betting, since = betting or BettingSettings(), datetime.combine(start or date.min, time(), UTC)
    earlier, later = _split(list(events), since) if start else ([], list(events))
    aliases = [event for event in later if type(event) is Alias]
    engine = Engine.of(earlier + aliases, parameters, betting)
    standing = History.of(event for event in later if type(event) is not Quote)
    results = [
        standing.result(report)
        for report in sorted(standing.standing(), key=lambda report: report.time)
        if report.status == "finished" and report.home != report.away and report.time >= since.timestamp()
    ]
    forecaster, signals = _Forecaster(engine, results), []
    for step in progress(replay_steps(event for event in later if type(event) is not Alias)):
        if not step.quotes:
            forecaster.before(step.time)
        played = list(play(engine, step))
        signals += played if keep_signals else ()
    forecaster.before(math.inf)
    chances = dict(zip(MODELS, forecaster.chances, strict=True))
    quotes = [event for event in later if type(event) is Quote and not event.closing]
    lines, bets = {}, _bets(engine)
    for report, line, controls in against_the_market(engine, quotes, betting):
        lines[report.home, report.away, report.time] = line
        bets += controls
    find, unquoted = engine.history.teams.find, [np.nan] * 3
    keys = ((find(one.pool, one.home), find(one.pool, one.away), one.kickoff.timestamp()) for one in results)
    chances["market"] = np.array([lines.get(key, unquoted) for key in keys]).reshape(-1, 3)
    bets = sorted((bet for bet in bets if bet.kickoff >= since), key=lambda bet: (bet.kickoff, bet.home))
    names = [name for name in STRATEGIES if name in betting.chosen] + list(CONTROLS)
    return Backtest(
        _summary(engine, results, chances, bets, names), _rows(results, chances), bets, signals, engine
    )


def _split(events: list[Event], since: datetime) -> tuple[list[Event], list[Event]]:
    """What was over before anything about the scored matches was known, and the rest."""
    first = min((e.at for e in events if type(e) is Quote and e.kickoff >= since), default=since)
    cut = max(min(first, since), datetime(1800, 1, 1, tzinfo=UTC)) - _RUN_UP
    earlier, later = [], []
    for event in events:
        (earlier if getattr(event, "kickoff", cut) < cut else later).append(event)
    return earlier, later


def _bets(engine: Engine) -> list[BetRow]:
    history, rows = engine.history, []
    for bet in engine.bets.settled():
        home, away = (history.teams.add(bet.pool, name) for name in (bet.home, bet.away))
        if bet.status != "void" and (
            report := history.match(home, away, bet.kickoff.timestamp(), bet.match.neutral)
        ):
            _, competition, season = history.season_labels.values[report.season]
            rows.append(
                BetRow(
                    *(bet.strategy, competition, season, bet.kickoff, bet.home, bet.away, bet.outcome),
                    *(bet.bookmaker, bet.odds, net_odds.py_func(bet.odds, bet.commission), bet.probability),
                    *(bet.stake, bet.status == "won", bet.profit, bet.clv),
                )
            )
    return rows


def _summary(
    engine: Engine,
    results: list[Result],
    chances: dict[str, Floats],
    bets: list[BetRow],
    strategies: list[str],
) -> Summary:
    usable = {model: own for model, own in chances.items() if (own[:, 0] > 0).any()}
    shared = np.ones(len(results), bool)
    for own in usable.values():
        shared &= own[:, 0] > 0
    outcomes = 1 - np.sign([(result.home_goals or 0) - (result.away_goals or 0) for result in results])
    return Summary(
        int(shared.sum()),
        len(results),
        {model: score_model(own[shared], outcomes[shared]) for model, own in usable.items() if shared.any()},
        {name: score_strategy([bet for bet in bets if bet.strategy == name]) for name in strategies},
        engine.markets.weights(),
        engine.markets.model_weight,
    )


def _rows(results: list[Result], chances: dict[str, Floats]) -> list[ForecastRow]:
    columns = {model: own.tolist() for model, own in chances.items()}
    return [
        ForecastRow(result.kickoff.date(), result.home, result.away, model, *own[i])
        for i, result in enumerate(results)
        for model, own in columns.items()
        if own[i][0] > 0
    ]
