import math

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from formline.models.betting import returns
from formline.models.betting.evaluation import score_model
from formline.models.betting.margins import fair_chances
from formline.models.betting.prices import MAX_BYTES, pack, read_listing, unpack
from formline.models.betting.settings import BettingSettings
from formline.models.betting.strategies import kelly_stake
from formline.settings import SettingError, from_environment
from support.betting import NOW, league, power_method, quote

price = st.floats(1.001, 1000)


@given(st.tuples(price, price, price))
@example((2.2, 3.9, 4.4))  # sums below 100%
@example((1.05, 9.0, 501.0))  # taking an equal share from each would leave a negative chance
@example((1.001, 1.001, 1.001))
def test_margin_free_chances_are_positive_and_agree_with_bisection(odds):
    (chances,) = fair_chances(np.array([odds]))
    assert chances.tolist() == pytest.approx(power_method(odds), abs=1e-6)
    assert chances.sum() == pytest.approx(1) and chances.min() >= 0
    assert chances.min() > 0 or sum(1 / price for price in odds) > 1.35  # such prices are no opinion


def test_the_full_kelly_stake_is_the_one_that_grows_a_bankroll_fastest():
    stakes = np.linspace(0, 0.5, 5001)
    growth = 0.4 * np.log(1 + stakes * 2.0) + 0.6 * np.log(1 - stakes)
    assert kelly_stake(0.4, 3.0, 1.0, 1.0) == pytest.approx(stakes[growth.argmax()], abs=1e-4)
    assert kelly_stake(0.4, 3.0, 0.1, 1.0) == pytest.approx(0.01)
    assert kelly_stake(0.4, 3.0, 1.0, 0.02) == 0.02
    assert kelly_stake(0.3, 3.0, 1.0, 1.0) == 0


def record(net, won):
    return returns.record_of(returns.terms(net, won, np.full(len(net), np.nan)).sum(axis=0))


def test_the_interval_of_a_return_covers_the_truth_nineteen_times_in_twenty():
    rng, covered = np.random.default_rng(0), []
    for _ in range(1000):
        net = rng.uniform(1.5, 6, 300)
        found = record(net, rng.random(300) < 1.03 / net)
        covered.append(found.roi_low < 0.03 < found.roi_high)
    assert 0.935 < np.mean(covered) < 0.975


def test_three_losses_in_a_row_are_no_certainty():
    found = record(np.full(3, 4.0), np.zeros(3, bool))
    assert (found.roi, found.roi_low, found.clv) == (-1, -1, None) and found.roi_high > 0


def test_forecast_scores_match_a_sum_by_hand():
    score = score_model(np.array([[0.5, 0.3, 0.2], [0.5, 0.3, 0.2]]), np.array([0, 2]))
    assert score.rps == pytest.approx(((0.25 + 0.04) / 2 + (0.25 + 0.64) / 2) / 2)
    assert score.log_loss == pytest.approx(-(math.log(0.5) + math.log(0.2)) / 2)
    assert [(one.forecast, one.observed) for one in score.calibration] == [(0.2, 0.5), (0.3, 0), (0.5, 0.5)]


def test_packed_quotes_come_back_in_order_in_messages_under_the_limit():
    long = "\U0001f3c6" * 190
    quotes = [quote((2.0, 3.0, 4.0), f"{long}{i}", home=f"{long}{i}", commission=0.02) for i in range(2000)]
    quotes += [event for event in league(110) if hasattr(event, "odds")]
    messages, found = pack(quotes, NOW), []
    assert len(messages) > 3 and max(map(len, messages)) < MAX_BYTES
    for batch in map(unpack, messages):
        for at, odds, commission, listing, book, closing in batch.rows.tolist():
            match = read_listing(batch.listings[listing])
            found.append((match.home, match.kickoff, batch.books[book], at, *odds, commission, closing))
    assert found == [
        (
            q.home,
            q.kickoff,
            q.bookmaker,
            q.at.timestamp(),
            q.odds.home,
            q.odds.draw,
            q.odds.away,
            q.commission,
            q.closing,
        )
        for q in quotes
    ]


def test_bytes_in_another_format_are_refused_by_name():
    (message,) = pack([quote((2.0, 3.0, 4.0))], NOW)
    with pytest.raises(ValueError, match=r"format 2.*upgrade"):
        unpack(message[:3] + b"\x02" + message[4:])
    for broken in (b"", b"{}", message[:-9]):
        with pytest.raises(ValueError, match="not a batch of prices"):
            unpack(broken)


@pytest.mark.parametrize(
    ("variable", "text"),
    [
        ("MIN_EDGE", "2"),
        ("STRATEGIES", "kelly"),
        ("MAX_STAKE", "-1"),
        ("MAX_QUOTE_AGE", "0"),
        ("BENCHMARK", " "),
    ],
)
def test_a_wrong_setting_is_named(monkeypatch, variable, text):
    monkeypatch.setenv(f"FORMLINE_{variable}", text)
    with pytest.raises(SettingError, match=f"FORMLINE_{variable}"):
        from_environment(BettingSettings)
