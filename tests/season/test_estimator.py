from itertools import permutations

import numpy as np
import pytest

from formline.models.season.analysis import analyse, pool, win_matrix
from formline.models.season.estimator import estimate_likelihood
from support.simulated_seasons import DRAW, WIN, season_of, simulated


def quantiles(estimate):
    return estimate.xi.low, estimate.xi.median, estimate.xi.high


@pytest.mark.parametrize(
    "results",
    [
        simulated(20, chances=(0.6, 0.25, 0.15)),
        simulated(11, rounds=20),
        simulated(14, chances=(0.9, 0.1, 0)),
        season_of((f"T{home}", f"T{away}", DRAW) for home, away in permutations(range(5), 2)),
        season_of([("A", "B", WIN)] * 30),
    ],
    ids=["a league", "many meetings", "no upsets", "all drawn", "two teams"],
)
def test_estimated_quantiles_are_within_a_hundredth_of_the_exact_ones(results):
    exact, estimated = analyse(results), analyse(results, memory_budget=0)
    assert (exact.exact, estimated.exact) == (True, False)
    assert quantiles(estimated) == pytest.approx(quantiles(exact), abs=0.01)
    assert estimated.best_consistency == exact.best_consistency


def test_the_standard_errors_are_the_size_of_the_real_errors():
    results = simulated(14, chances=(0.6, 0.25, 0.15))
    exact = analyse(results)
    estimate, _ = estimate_likelihood(win_matrix(results), exact.draws)
    counts = np.array(exact.spectrum, float)
    t = np.arange(len(counts))
    misses = []
    for theta, mean, error in zip(estimate.theta, estimate.consistency, estimate.standard_error, strict=True):
        if 0 < theta < 2:
            weights = counts * np.exp(theta * t)
            misses.append((mean - weights @ t / weights.sum()) / error)
    assert 0.6 < np.sqrt(np.mean(np.square(misses))) < 1.7


def test_the_error_of_xi_is_the_size_of_its_real_error():
    misses = []
    for seed in range(12):
        results = simulated(10, seed, chances=(0.75, 0.15, 0.1))
        estimated = analyse(results, memory_budget=0)
        misses.append((estimated.xi.low - analyse(results).xi.low) / estimated.error)
    assert 0.4 < np.sqrt(np.mean(np.square(misses))) < 2


def test_the_same_results_in_any_order_give_the_same_estimate():
    results = simulated(10, chances=(0.7, 0.2, 0.1))
    assert analyse(results, memory_budget=0) == analyse(results[::-1], memory_budget=0)


def test_exact_and_estimated_seasons_pool_together():
    seasons = [simulated(12, seed, chances=(0.6, 0.25, 0.15)) for seed in range(3)]
    exact = [analyse(results) for results in seasons]
    mixed = pool([analyse(seasons[0], memory_budget=0), *exact[1:]])
    assert quantiles(mixed) == pytest.approx(quantiles(pool(exact)), abs=0.002)
    assert (mixed.exact, mixed.seasons) == (False, 3)
    assert 0 < mixed.error < 0.002


def test_a_league_of_36_is_estimated_and_says_so():
    analysis = analyse(simulated(36, chances=(0.55, 0.25, 0.2)))
    assert (analysis.exact, analysis.spectrum, analysis.optimal_orders) == (False, None, None)
    assert analysis.reason.startswith("estimated: 36 teams")
    assert analysis.error <= 0.002
    assert analysis.xi.low < np.log(0.25 / 0.2) / np.log(0.55 / 0.2) < analysis.xi.high
