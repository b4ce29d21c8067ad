"""What a backtest is measured against: the average price as a forecast, and two ways to bet with no model."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...models.betting.evaluation import BetRow
from ...models.betting.messages import OUTCOMES
from ...models.betting.settings import BettingSettings
from ...models.betting.strategies import AVERAGE, PLACEHOLDER, Prices, consensus, net_odds
from ...models.events import Quote
from ...models.system import Floats, Ints
from ..engine import Engine
from ..fixtures import same_day
from ..reports import Report
from .board import Board

#: Backs the favourite; and backs the best price wherever it beats the average by the minimum edge.
CONTROLS = ("control_favourite", "control_average")


def _best_offers(prices: Prices, starts: Ints, since: Floats) -> tuple[Ints, Floats]:
    """For each match and outcome, the index of the best price net of commission, and that price or 0."""
    match = np.repeat(np.arange(len(since)), np.diff(starts))
    is_offer = (prices["book"] != AVERAGE) & (prices["odds"].min(axis=1) > PLACEHOLDER)
    is_offer &= prices["at"] > since[match]
    net = net_odds.py_func(prices["odds"], prices["commission"][:, None]) * is_offer[:, None]
    first = np.minimum(starts[:-1], len(prices) - 1)
    best = np.column_stack([np.lexsort((-net[:, outcome], match))[first] for outcome in range(3)])
    return best, net[best, range(3)]


def against_the_market(
    engine: Engine, quotes: Sequence[Quote], settings: BettingSettings
) -> Iterator[tuple[Report, list[float], list[BetRow]]]:
    """For each finished match quoted before kick-off: the average price's H/D/A, and the controls' bets."""
    history, board = engine.history, Board.of(quotes, engine.history.teams)
    prices, starts, kickoffs = board.gather(np.arange(len(board.matches)))
    if not len(prices):
        return
    lines, times, _, _ = consensus(prices, starts, AVERAGE, float(settings.max_quote_age))
    best, net = _best_offers(prices, starts, times - settings.max_quote_age)
    edges = np.where(lines * net - 1 <= settings.max_edge, lines * net - 1, -1)
    picks = np.column_stack((lines.argmax(axis=1), edges.argmax(axis=1))).tolist()
    seen: set[int] = set()
    for i in np.flatnonzero(lines[:, 0] > 0).tolist():
        match, line = board.matches[i], lines[i].tolist()
        home, away = (
            history.teams.find(match.listing.pool, name) for name in (match.listing.home, match.listing.away)
        )
        report = (
            None if home is None or away is None else history.match(home, away, kickoffs[i], match.neutral)
        )
        if not report or report.status != "finished" or report.number in seen:
            continue
        if report.pair() != {home, away} or not same_day(report.time, kickoffs[i]):
            continue
        seen.add(report.number)
        result, market, bets = history.result(report), engine.markets.of(report), []
        lead = (result.home_goals or 0) - (result.away_goals or 0)
        for name, pick, least in zip(CONTROLS, picks[i], (-1.0, settings.min_edge), strict=True):
            if net[i, pick] and edges[i, pick] >= least:
                price, returned = prices[best[i, pick]], float(net[i, pick])
                outcome = pick if report.home == home else 2 - pick
                closing = market and engine.markets.closing(market, report.home, outcome, times[i])
                won = outcome == 1 - (lead > 0) + (lead < 0)
                bets.append(
                    BetRow(
                        *(name, result.competition, result.season, result.kickoff, result.home, result.away),
                        *(OUTCOMES[outcome], board.books.names[price["book"]], float(price["odds"][pick])),
                        *(returned, line[pick], 0.0, won, returned - 1 if won else -1.0),
                        returned * closing - 1 if closing else None,
                    )
                )
        yield report, line if report.home == home else line[::-1], bets
