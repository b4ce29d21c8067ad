from datetime import timedelta

import numpy as np
import pytest

from formline.models.betting.strategies import MARKET, PAPER, PICK, PRICE, choose
from formline.models.events import AVERAGE_PRICE, BEST_PRICE, Alias
from formline.models.ledger import Record
from support.betting import HISTORY, KICKOFF, NOW, Worker, power_method, quote, result, value

START = KICKOFF.timestamp()


def states(signals):
    return [(signal.status, signal.reason) for signal in signals]


def both(code):
    return {"paper": code, "market": code}


@pytest.fixture
def market():
    return Worker(strategies="market")


def pick(strategy, forecast, *offers, min_edge=0.0):
    prices = np.array(
        [(0, odds, cut, power_method(odds), 2 + i) for i, (odds, cut) in enumerate(offers)], PRICE
    )
    arguments = (
        np.array([0, len(prices)]),
        np.array([[forecast] * 2]),
        np.zeros(9),
        0.0,
        np.zeros((1, 2), PICK),
    )
    return choose(prices, *arguments, 0.0, (min_edge, 0.3, 0.25, 0.02, 60.0))[0][0, strategy]


def test_the_papers_own_example_backs_the_away_win():
    found = pick(PAPER, (0.20, 0.36, 0.45), ((1 / 0.30, 1 / 0.35, 1 / 0.40), 0))
    assert (found["why"], found["outcome"]) == (1, 2)


def test_the_paper_takes_the_largest_gap_in_probability_and_not_the_largest_edge():
    assert pick(PAPER, (0.66, 0.2, 0.14), ((1 / 0.6, 1 / 0.3, 1 / 0.11), 0))["outcome"] == 0


@pytest.mark.parametrize(("commission", "is_bet"), [(0.0, True), (0.05, False)])
def test_an_even_chance_at_2_04_is_no_bet_after_five_percent_commission(commission, is_bet):
    fair, offer = ((1.98, 3.96, 3.96), 0), ((2.04, 3.92, 3.92), commission)
    for strategy in (PAPER, MARKET):
        found = pick(strategy, (0.5, 0.25, 0.25), *[fair] * 5, offer)
        assert (found["why"] == 1) == is_bet


def test_one_quote_gives_a_paper_signal_that_stakes_nothing():
    worker = Worker()
    (signal,) = worker.send(quote((3.2, 3.4, 2.2)))
    assert (signal.strategy, signal.status, signal.outcome, signal.odds) == ("paper", "open", "home", 3.2)
    assert signal.edge == pytest.approx(signal.probability * 3.2 - 1)
    assert signal.min_odds == pytest.approx(1 / signal.probability)
    assert (signal.stake, signal.pooled_probability) == (0, None)
    assert signal.ratings["home"] == next(
        t.ratings for t in worker.engine.ratings.standings() if t.team == "Bury"
    )
    assert (signal.home, signal.match.home, signal.match.kickoff) == ("Bury", "Bury", KICKOFF)
    assert worker.why() == {"paper": "open", "market": "no_opinion"}


def test_the_market_signal_is_priced_from_the_mean_opinion_until_weights_are_learnt(market):
    (signal,) = market.send(*value(commission=0.02))
    chance = (3 * power_method((1.92, 3.84, 3.84))[0] + power_method((2.2, 3.5, 3.5))[0]) / 4
    net = 1 + 1.2 * 0.98
    assert (signal.bookmaker, signal.outcome, signal.odds) == ("generous", "home", 2.2)
    assert (signal.probability, signal.edge) == pytest.approx((chance, chance * net - 1), abs=1e-6)
    assert signal.stake == pytest.approx(0.25 * (chance * net - 1) / (net - 1), abs=1e-6)
    assert chance * (1 + (signal.min_odds - 1) * 0.98) == pytest.approx(1.02, abs=1e-6)
    assert signal.expires_at.timestamp() == NOW + 1800


def test_the_best_price_can_be_bet_and_the_average_cannot(market):
    assert market.send(quote((2.3, 4.2, 4.2), BEST_PRICE)) == []
    assert market.why()["market"] == "no_opinion"
    (signal,) = market.send(quote((1.92, 3.84, 3.84), AVERAGE_PRICE))
    assert (signal.bookmaker, signal.probability) == (
        BEST_PRICE,
        pytest.approx(power_method((1.92, 3.84, 3.84))[0]),
    )
    alone = Worker()
    assert alone.send(quote((3.2, 3.4, 2.2), AVERAGE_PRICE)) == [] and alone.why() == both("no_offer")


@pytest.mark.parametrize(
    ("events", "reason"),
    [
        (value(at=NOW - 1800), "stale"),
        (value(at=START), "no_quotes"),
        (value(closing=True), "no_quotes"),
        ([quote((9.0, 1.01, 1.01))], "placeholder"),
        ([result(1, 0), *value()], "finished"),
        ([result(1, 0, status="live"), *value()], "started"),
        ([result(status="postponed"), *value()], "off"),
        ([result(home="Como", away="Bury", status="scheduled"), *value()], "reversed"),
        ([*value(), *value(home="Como", away="Bury")], "reversed"),
        (
            [
                result(status="scheduled", match_id="1"),
                result(status="scheduled", match_id="1", kickoff=KICKOFF + timedelta(days=9)),
                *value(),
            ],
            "off",
        ),
    ],
)
def test_a_guard_stops_both_strategies_and_says_why(events, reason):
    worker = Worker()
    assert worker.send(*events) == []
    assert worker.why() == both(reason)


def test_prices_that_mirror_the_forecast_are_taken_for_home_and_away_reversed():
    worker = Worker()
    assert worker.send(quote((7.0, 5.0, 1.4), home="Ajax", away="Fulham")) == []
    assert worker.why("Ajax", "Fulham") == both("reversed")


def test_one_bookmaker_with_the_teams_reversed_neither_signals_nor_silences_the_rest(market):
    (signal,) = market.send(*value(), quote((3.84, 3.84, 1.92), "odd", home="Como", away="Bury"))
    assert (signal.home, signal.bookmaker) == ("Bury", "generous")
    assert market.why("Como", "Bury")["market"] == "reversed"


def test_a_mistyped_price_is_passed_over_for_the_next_best(market):
    (signal,) = market.send(*value(), quote((19.2, 3.84, 3.84), "typo"), quote((1.92, 3.84, 6.0), "slip"))
    assert signal.bookmaker == "generous"
    alone = Worker(strategies="paper")
    assert alone.send(quote((25.0, 25.0, 25.0))) == [] and alone.why()["paper"] == "implausible"


def test_an_unknown_team_is_counted_and_never_created_and_an_alias_opens_its_signal(market):
    assert market.send(*value(home="Bury FC")) == []
    (name,) = market.engine.desk.unmatched()
    assert (name.name, name.quotes, name.suggestions) == ("Bury FC", 4, ["Bury"])
    assert market.engine.history.teams.find("default", "Bury FC") is None
    assert (
        'is it "Bury"?' in market.engine.desk.why("default", "Bury FC", "Como", NOW).strategies["market"].text
    )
    (signal,) = market.send(Alias("Bury FC", "Bury"))
    assert signal.home == "Bury" and market.engine.desk.unmatched() == []
    assert states(market.send(Alias("Bury FC", "Bury FC"))) == [("withdrawn", "no_quotes")]


def test_a_new_teams_first_result_opens_its_signal(market):
    assert market.send(*value(home="Newtown")) == []
    (signal,) = market.send(result(1, 1, home="Newtown", kickoff=KICKOFF - timedelta(days=7)))
    assert signal.provisional


def test_feeds_that_spell_and_time_a_match_differently_are_priced_together(market):
    *usual, _ = value(neutral=True)
    other = quote(
        (3.5, 3.5, 2.2), "generous", home="COMO", away="bury", kickoff=KICKOFF + timedelta(minutes=5)
    )
    (signal,) = market.send(*usual, other)
    assert (signal.home, signal.outcome, signal.odds, signal.kickoff) == ("Bury", "home", 2.2, KICKOFF)


def test_an_older_quote_never_replaces_a_newer_one(market):
    market.send(*value(best=1.9))
    assert market.send(quote((2.2, 3.5, 3.5), "generous", NOW - 1)) == []
    assert "would need" in market.engine.desk.why("default", "Bury", "Como", NOW).strategies["market"].text


def test_a_quote_dated_ahead_of_the_clock_does_not_freeze_its_price(market):
    market.send(*value(at=NOW + 3600))
    assert states(market.send(*value(at=NOW + 5, best=1.9), now=NOW + 5)) == [("withdrawn", "no_edge")]


def test_only_a_change_that_matters_is_published_and_the_first_price_is_the_bet(market):
    (first,) = market.send(*value())
    assert market.send(*value(at=NOW + 1), quote((1.93, 3.83, 3.84), "a", NOW + 2), now=NOW + 2) == []
    (second,) = market.send(quote((2.19, 3.5, 3.5), "generous", NOW + 3), now=NOW + 3)
    assert (second.signal_id, second.odds) == (first.signal_id, 2.19) and second.version > first.version
    assert [bet.odds for bet in market.bets] == [2.2]
    assert market.engine.desk.open_signals() == [second]


def test_a_signal_that_is_still_quoted_is_renewed_before_it_lapses(market):
    (held,), messages = market.send(*value()), 0
    for second in range(60, 7200, 60):
        assert held.expires_at.timestamp() > NOW + second
        for held in market.send(*value(at=NOW + second), now=NOW + second):  # noqa: B007
            messages += 1
    assert messages == 5


@pytest.mark.parametrize(
    ("events", "now", "reason"),
    [
        ([quote((1.9, 3.8, 3.8), "generous", NOW + 1)], NOW + 1, "no_edge"),
        (
            [quote((1.01, 1.01, 1.01), book, NOW + 1) for book in ("a", "b", "c", "generous")],
            NOW + 1,
            "placeholder",
        ),
        ([], NOW + 1800, "stale"),
        (value(at=START - 1), START, "started"),
        ([result(status="postponed")], NOW, "off"),
    ],
)
def test_a_signal_is_withdrawn_with_its_reason(market, events, now, reason):
    (opened,) = market.send(*value())
    (withdrawn,) = market.send(*events, now=now)
    assert (withdrawn.signal_id, withdrawn.status, withdrawn.reason) == (
        opened.signal_id,
        "withdrawn",
        reason,
    )
    assert withdrawn.stake == 0 and market.engine.desk.open_signals() == []


def test_a_signal_follows_the_ratings():
    worker = Worker()
    (before,) = worker.send(quote((3.2, 3.4, 2.2)))
    losses = [result(0, 9, away="Fulham", kickoff=KICKOFF - timedelta(days=day)) for day in range(2, 30, 2)]
    (after,) = worker.send(*losses)
    assert after.signal_id == before.signal_id and (after.status, after.outcome) != ("open", "home")


def test_the_paper_waits_for_enough_results_to_fill_its_bins():
    worker = Worker([Record.of(HISTORY[:20])])
    assert [signal.strategy for signal in worker.send(*value())] == ["market"]
    assert worker.why()["paper"] == "no_forecast"


def test_other_teams_results_reach_a_match_at_the_next_sweep():
    worker, played = Worker([Record.of(HISTORY[:20])], strategies="paper"), KICKOFF - timedelta(days=7)
    worker.engine.desk.sweep_every = 5.0
    others = [result(n % 4, 1, f"h{n}", f"a{n}", played) for n in range(41)]
    assert worker.send(*value()) == worker.send(others[0]) == []
    assert worker.send(*others[1:], now=NOW + 4) == []
    assert [signal.status for signal in worker.send(now=NOW + 5)] == ["open"]
