from datetime import timedelta

import numpy as np
import pytest

from formline.models.events import Quote
from formline.models.ledger import Record
from formline.state.engine import Engine
from support.betting import BOOKS, KICKOFF, NOW, Worker, league, power_method, quote


@pytest.mark.parametrize(("seasons", "closing", "noise"), [(5, True, 1), (150, False, 3)])
def test_the_sharp_bookmaker_earns_the_most_weight_from_closing_lines_or_from_results(
    seasons, closing, noise
):
    weights = Engine.of(league(seasons, closing, noise=noise)).markets.weights()
    assert weights["sharp"] > 0.2 + max(weights["soft"], weights["softer"])


def test_the_weights_are_the_ridge_regression_that_the_docs_describe():
    events = league(4)
    engine, rows, targets = Engine(), [], []
    for start in range(0, len(events), 5):
        *quotes, result = events[start : start + 5]
        *views, line = np.array([power_method((q.odds.home, q.odds.draw, q.odds.away)) for q in quotes])
        teams = [engine.history.teams.add("default", name) for name in (result.home, result.away)]
        engine.apply([])
        match = engine.ratings.coming(*teams, result.kickoff.timestamp(), False, 0)
        (forecast,), mean = engine.ratings.forecast("informed", match), np.mean(views, axis=0)
        rows += list(((np.array([*views, forecast]) - mean) / np.sqrt(mean)).T)
        targets += list((line - mean) / np.sqrt(mean))
        engine = Engine.of(events[: start + 5])
    x, y = np.array(rows), np.array(targets)
    expected = np.linalg.solve(200 * x.T @ x + np.diag([10, 10, 10, 400]), 200 * x.T @ y)
    found = [*(engine.markets.weights()[book] for book in BOOKS), engine.markets.model_weight]
    assert found == pytest.approx(expected, abs=1e-3)


def test_learnt_weights_side_with_the_sharp_bookmaker():
    events, worker = league(10), Worker([], strategies="market")
    worker.send(*events)
    worker.send(now=NOW + 2)
    quotes = [
        quote((1.9, 3.9, 4.1), "sharp"),
        *(quote((2.15, 3.6, 3.5), book) for book in ("soft", "softer")),
    ]
    untaught = Worker([Record.of(e for e in events if type(e) is not Quote)], strategies="market")
    assert [signal.outcome for signal in untaught.send(*quotes)] == ["away"]
    assert [signal.outcome for signal in worker.send(*quotes)] == ["home"]


def test_a_live_match_keeps_each_bookmakers_early_opinion_for_its_last_prices_to_judge():
    worker, late = Worker(), (KICKOFF - timedelta(minutes=5)).timestamp()
    worker.send(quote((1.9, 3.9, 4.1), "early"), quote((2.2, 3.6, 3.4), "slow"))
    worker.send(*(quote((1.9, 3.9, 4.1), book, late) for book in ("early", "slow")), now=late)
    worker.send(now=KICKOFF.timestamp())
    (market,) = worker.markets
    assert market.books == ("early", "slow") and market.is_later
    assert market.probabilities == pytest.approx(power_method((1.9, 3.9, 4.1)), abs=1e-5)
