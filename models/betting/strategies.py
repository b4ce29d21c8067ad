"""From a match's prices and forecasts to each strategy's bet, or its reason for none.

The functions take many matches at once: match i's prices are `prices[starts[i]:starts[i + 1]]`, one for
each bookmaker. They share a file because Numba's cache watches only a function's own.
"""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ..system import Floats, Ints
from .reasons import Why

Prices = NDArray[Any]
Picks = NDArray[np.void]

PRICE = np.dtype(
    [
        ("at", "f8"),
        ("odds", "f8", 3),
        ("commission", "f8"),
        ("chances", "f8", 3),  # margin-free
        ("book", "i8"),
    ]
)
PICK = np.dtype(
    [
        *((name, "f8") for name in ("odds", "commission", "probability", "pooled", "edge", "min_odds")),
        *((name, "f8") for name in ("stake", "expires", "priced_at")),
        ("book", "i4"),
        ("outcome", "i2"),
        ("why", "i2"),
    ]
)
PAPER, MARKET = 0, 1
#: The numbers of the two summaries among the bookmakers.
BEST, AVERAGE = 0, 1
#: What a price is good for.
OFFER, OPINION = 1, 2

PLACEHOLDER = 1.01
#: Prices that sum outside this range say nothing about the chances.
LEAST_BOOK, GREATEST_BOOK = 0.95, 1.35
#: A bookmaker whose chances are this far from the median has made a mistake.
OUTLIER = 0.15
#: The paper's rule is not believed past this gap in probability, or this edge.
MAX_GAP, MAX_PAPER_EDGE = 0.4, 3.0
#: Prices look reversed when their P(home) - P(away) is this far from the forecast's, and near its mirror.
REVERSED = 0.6


@njit(cache=True)
def net_odds(odds: Any, commission: Any) -> Any:
    """What a winning stake of 1 returns after commission on the winnings.

    >>> round(0.5 * net_odds(2.04, 0.05) - 1, 3)
    -0.006
    """
    return 1 + (odds - 1) * (1 - commission)


@njit(cache=True)
def kelly_stake(probability: float, net: float, fraction: float, cap: float) -> float:
    """A fraction of the stake that makes a bankroll grow fastest, (p·o - 1)/(o - 1), from 0 to `cap`."""
    return min(max(fraction * (probability * net - 1) / (net - 1), 0.0), cap)


@njit(cache=True, error_model="numpy")
def _screen(prices: Prices, since: float, forecast: Floats, uses: Ints) -> int:
    """Fills in what each price is good for, and returns the reason to give if none is."""
    why = Why.STALE.value if len(prices) else Why.NO_QUOTES.value
    for i in range(len(prices)):
        price, uses[i] = prices[i], 0
        if price["at"] > since:
            home, draw, away = price["odds"][0], price["odds"][1], price["odds"][2]
            why = Why.PLACEHOLDER.value
            if min(home, draw, away) > PLACEHOLDER:
                uses[i] = 0 if price["book"] == AVERAGE else OFFER
                if price["book"] != BEST and LEAST_BOOK < 1 / home + 1 / draw + 1 / away < GREATEST_BOOK:
                    uses[i] |= OPINION
    for outcome in range(3):
        low, high = 1.0, 0.0
        for i in range(len(prices)):
            if uses[i]:
                low, high = min(low, prices[i]["chances"][outcome]), max(high, prices[i]["chances"][outcome])
        if high - low > OUTLIER:
            why = Why.IMPLAUSIBLE.value
            _drop_outliers(prices, outcome, forecast[outcome], uses)
    return why


@njit(cache=True)
def _drop_outliers(prices: Prices, outcome: int, forecast: float, uses: Ints) -> None:
    views, count = np.empty(len(prices) + 1), 0
    for i in range(len(prices)):
        if uses[i] & OPINION:
            views[count] = prices[i]["chances"][outcome]
            count += 1
    if count == 0:
        return
    if count % 2 == 0 and forecast > 0:  # the casting vote
        views[count] = forecast
        count += 1
    for i in range(1, count):  # np.median would double the time to compile this file
        while i and views[i - 1] > views[i]:
            views[i - 1], views[i] = views[i], views[i - 1]
            i -= 1
    median = (views[(count - 1) // 2] + views[count // 2]) / 2
    for i in range(len(prices)):
        if abs(prices[i]["chances"][outcome] - median) > OUTLIER:
            uses[i] = 0


@njit(cache=True, error_model="numpy")
def _pool(
    prices: Prices, uses: Ints, weights: Floats, model_weight: float, forecast: Floats, out: Floats
) -> int:
    """Writes the pooled chances to `out` (see pooling.py), and returns the number of opinions in them."""
    if not forecast[0] > 0:
        model_weight = 0.0
    count, spare = 0, 1 - model_weight
    for i in range(len(prices)):
        if uses[i] & OPINION:
            count, spare = count + 1, spare - weights[prices[i]["book"]]
    total = out[0] = out[1] = out[2] = 0.0
    for i in range(len(prices)):
        if uses[i] & OPINION:
            weight = max(weights[prices[i]["book"]] + spare / count, 0.0)
            total += weight
            for outcome in range(3):
                out[outcome] += weight * prices[i]["chances"][outcome]
    for outcome in range(3):
        out[outcome] /= total
        if model_weight:
            out[outcome] += model_weight * (forecast[outcome] - out[outcome])
    return count


@njit(cache=True, error_model="numpy")
def choose(
    prices: Prices,
    starts: Ints,
    forecasts: Floats,
    weights: Floats,
    model_weight: float,
    shown: Picks,
    now: float,
    rules: tuple[float, ...],
) -> tuple[Picks, Floats]:
    """Each match's pick for each strategy, and when the first of its prices grows too old.

    `forecasts[i]` holds the paper's H/D/A, then the one to pool. Between equal prices, the bookmaker in
    `shown` keeps its place. `paper` takes the outcome whose chance most exceeds 1/odds (§4.1).
    """
    min_edge, max_edge, fraction, cap, max_age = rules
    picks, ages = np.zeros((len(starts) - 1, 2), PICK), np.full(len(starts) - 1, np.inf)
    uses, pooled = np.empty(len(prices), np.int8), np.empty(3)
    for match in range(len(picks)):
        own, forecast = prices[starts[match] : starts[match + 1]], forecasts[match, MARKET]
        why = _screen(own, now - max_age, forecast, uses)
        opinions = _pool(own, uses, weights, model_weight, forecast, pooled)
        ours, theirs, latest = forecast[0] - forecast[2], 0.0, -np.inf
        for i in range(len(own)):
            latest = max(latest, own[i]["at"])
            if uses[i]:
                ages[match] = min(ages[match], own[i]["at"] + max_age)
                why, theirs = Why.NO_OFFER.value, own[i]["chances"][0] - own[i]["chances"][2]
        if opinions:
            theirs = pooled[0] - pooled[2]
        is_reversed = why == Why.NO_OFFER.value and abs(ours - theirs) > max(REVERSED, 3 * abs(ours + theirs))
        for strategy in range(2):
            pick, best = picks[match, strategy], -np.inf
            pick["why"] = Why.REVERSED.value if is_reversed else why
            if is_reversed:
                continue
            for i in range(len(own)):
                if not uses[i] & OFFER:
                    continue
                price, is_checked = own[i], opinions > (1 if uses[i] & OPINION else 0)
                if strategy == MARKET and not is_checked:
                    if best == -np.inf:
                        pick["why"] = Why.NO_OPINION.value
                    continue
                for outcome in range(3):
                    net = net_odds(price["odds"][outcome], price["commission"])
                    if is_checked and pooled[outcome] * net - 1 > max_edge:
                        pick["why"] = Why.IMPLAUSIBLE.value
                        continue
                    chance = forecasts[match, PAPER, outcome] if strategy == PAPER else pooled[outcome]
                    score = chance - 1 / net if strategy == PAPER else chance * net - 1
                    if score > best or (score == best and price["book"] == shown[match, strategy]["book"]):
                        best, pick["outcome"], pick["book"] = score, outcome, price["book"]
                        pick["odds"], pick["commission"] = price["odds"][outcome], price["commission"]
                        pick["probability"], pick["edge"] = chance, chance * net - 1
                        pick["pooled"] = pooled[outcome] if is_checked else np.nan
                        pick["expires"], pick["priced_at"] = price["at"] + max_age, latest
            if best > -np.inf:
                _judge(pick, strategy, best, min_edge, fraction, cap)
            elif strategy == PAPER and why == Why.NO_OFFER.value and not forecasts[match, PAPER, 0] > 0:
                pick["why"] = Why.NO_FORECAST.value
    return picks, ages


@njit(cache=True, error_model="numpy")
def _judge(pick: Any, strategy: int, score: float, min_edge: float, fraction: float, cap: float) -> None:
    needed = 0.0 if strategy == PAPER else min_edge
    if strategy == PAPER and (score > MAX_GAP or pick["edge"] > MAX_PAPER_EDGE):
        pick["why"] = Why.IMPLAUSIBLE.value
    elif score > 0 and score >= needed:
        pick["why"] = Why.OPEN.value
    elif pick["why"] != Why.IMPLAUSIBLE.value:
        pick["why"] = Why.NO_EDGE.value
    pick["min_odds"] = 1 + ((1 + needed) / pick["probability"] - 1) / (1 - pick["commission"])
    if pick["pooled"] > 0:
        pick["stake"] = kelly_stake(pick["pooled"], net_odds(pick["odds"], pick["commission"]), fraction, cap)


@njit(cache=True, error_model="numpy")
def consensus(
    prices: Prices, starts: Ints, benchmark: int, max_age: float
) -> tuple[Floats, Floats, Ints, Ints]:
    """Each match's line (the benchmark's chances, or else the mean; NaN without an opinion) and its time;
    then the indexes of the prices that are opinions, and where each match's start among them.

    Prices well before the match's last one are left out."""
    lines, times = np.empty((len(starts) - 1, 3)), np.full(len(starts) - 1, -np.inf)
    opinions, ends = np.empty(len(prices), np.int64), np.zeros(len(starts), np.int64)
    uses, unknown = np.empty(len(prices), np.int8), np.full(3, np.nan)
    for match in range(len(lines)):
        own, end, has_benchmark = prices[starts[match] : starts[match + 1]], ends[match], False
        for i in range(len(own)):
            times[match] = max(times[match], own[i]["at"])
        _screen(own, times[match] - max_age, unknown, uses)
        for i in range(len(own)):
            if uses[i] & OPINION:
                opinions[end], end = starts[match] + i, end + 1
                has_benchmark |= own[i]["book"] == benchmark
        count = home = draw = away = 0.0
        for i in opinions[ends[match] : end]:
            if prices[i]["book"] == benchmark or not has_benchmark:
                chances = prices[i]["chances"]
                count, home, draw, away = count + 1, home + chances[0], draw + chances[1], away + chances[2]
        lines[match, 0], lines[match, 1], lines[match, 2] = home / count, draw / count, away / count
        ends[match + 1] = end
    return lines, times, opinions[: ends[-1]], ends
