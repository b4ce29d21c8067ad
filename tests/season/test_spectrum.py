import tracemalloc
from itertools import permutations
from math import factorial

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from formline.models.season.analysis import win_matrix
from formline.models.season.spectrum import memory_needed, slater_spectrum
from support.simulated_seasons import simulated


def consistency(wins, order):
    return int(np.triu(wins[np.ix_(order, order)]).sum())


def brute_force(wins):
    places = np.array(list(permutations(range(len(wins)))))
    agreeing = sum(wins[m, n] * (places[:, m] < places[:, n]) for m, n in np.ndindex(wins.shape))
    return np.bincount(agreeing, minlength=wins.sum() + 1).tolist()


def product(*polynomials):
    total = np.array([1], object)
    for polynomial in polynomials:
        total = np.convolve(total, np.array(polynomial, object))
    return total.tolist()


@st.composite
def win_matrices(draw):
    teams, most = draw(st.integers(2, 8)), draw(st.sampled_from([1, 2, 4, 60]))
    wins = draw(arrays(np.int64, (teams, teams), elements=st.integers(0, most), fill=st.nothing()))
    np.fill_diagonal(wins, 0)
    return wins


@settings(max_examples=200)
@given(win_matrices())
@example(np.zeros((7, 7), np.int64))
@example(np.array([[0, 5000], [3, 0]]))
@example(np.pad([[0, 90, 90, 90]], ((0, 7), (0, 4))))
def test_the_spectrum_and_the_best_order_agree_with_brute_force(wins):
    counts, order = slater_spectrum(wins)
    assert counts == brute_force(wins)
    assert sorted(order) == list(range(len(wins)))
    assert consistency(wins, order) == max(np.flatnonzero(counts))


@pytest.mark.parametrize("teams", [15, 22])
def test_a_league_with_no_upset_has_the_mahonian_numbers(teams):
    counts, order = slater_spectrum(np.triu(np.ones((teams, teams), np.int64), 1))
    assert counts == product(*([1] * size for size in range(1, teams + 1)))
    assert order == list(range(teams))


def test_counts_stay_exact_where_halves_pass_32_bits_and_products_64():
    """Teams with no net wins pile up on one count. Groups that never meet multiply."""
    wins = np.zeros((26, 26), np.int64)
    groups = [[0, 7, 25], [3, 14]]
    wins[0, 7] = wins[7, 25] = wins[3, 14] = 1
    ways = factorial(26) // (factorial(3) * factorial(2))
    assert slater_spectrum(wins).counts == product([ways], *(brute_force(wins[np.ix_(g, g)]) for g in groups))


def test_many_meetings_give_the_moments_that_theory_does():
    wins = win_matrix(simulated(14, rounds=25))
    counts, net = slater_spectrum(wins).counts, wins - wins.T
    margins = [2 * t - int(wins.sum()) for t in range(len(counts))]
    assert sum(counts) == factorial(14)
    three_variances = int((net**2).sum() // 2 + (net.sum(axis=1) ** 2).sum())
    assert 3 * sum(c * m * m for c, m in zip(counts, margins, strict=True)) == three_variances * factorial(14)


def test_the_memory_that_is_taken_is_close_below_the_memory_that_was_announced():
    wins = win_matrix(simulated(22))
    slater_spectrum(wins[:4, :4])
    tracemalloc.start()
    try:
        slater_spectrum(wins)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert 0.8 * memory_needed(wins) < peak <= memory_needed(wins)


@pytest.mark.parametrize("wins", [np.zeros((27, 27), np.int64), np.triu(np.full((24, 24), 150), 1)])
def test_too_many_teams_or_meetings_are_refused_before_any_work(wins):
    assert memory_needed(wins) is None
    with pytest.raises(ValueError, match="too many for an exact spectrum"):
        slater_spectrum(wins)
