"""Slater spectra beside the full subset recursion, and the estimator beside exact spectra.

Run `python -m benchmarks.spectrum [--quick]`. Each measurement has a fresh process and one thread, and is
timed after compiling. The seasons are simulated under the paper's model, with its pooled probabilities.
"""

import argparse
import os
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from math import comb, factorial
from multiprocessing import get_context

import numpy as np
from numba import njit

from formline.cli.output import print_table
from formline.models.season.analysis import analyse, win_matrix
from formline.models.season.spectrum import slater_spectrum
from tests.support.simulated_seasons import simulated

CHANCES = (0.49, 0.27, 0.24)


@njit(cache=True)
def _index_sets(wins, rank, size_of, wins_in):
    """Fills in each set's size, its rank among the sets of that size, and the wins among its members."""
    seen = np.zeros(len(wins) + 1, np.int32)
    for mask in range(1, len(rank)):
        lowest = 0
        while not mask >> lowest & 1:
            lowest += 1
        rest = mask & (mask - 1)
        size_of[mask], wins_in[mask] = size_of[rest] + 1, wins_in[rest]
        for other in range(lowest + 1, len(wins)):
            wins_in[mask] += (rest >> other & 1) * (wins[lowest, other] + wins[other, lowest])
        rank[mask] = seen[size_of[mask]]
        seen[size_of[mask]] += 1


@njit(cache=True)
def _next_layer(masks, smaller, layer, rank, wins_in, low_wins, high_wins):
    half = low_wins.shape[1] // 2
    for row, mask in enumerate(masks):
        for team in range(low_wins.shape[1]):
            if mask >> team & 1:
                rest = mask ^ (1 << team)
                shift = low_wins[rest & ((1 << half) - 1), team] + high_wins[rest >> half, team]
                source, target = smaller[rank[rest]], layer[row, shift:]
                for t in range(wins_in[rest] + 1):
                    target[t] += source[t]


def full_recursion(wins):
    """The peer: P(S) = Σ z^(wins of v over S) · P(S − v) for every subset, in floats, layer by layer."""
    teams, half = len(wins), len(wins) // 2
    rank, size_of, wins_in = (np.zeros(1 << teams, kind) for kind in (np.int32, np.int8, np.int16))
    _index_sets(wins, rank, size_of, wins_in)
    tables = [
        (np.arange(1 << len(part))[:, None] >> np.arange(len(part)) & 1) @ part
        for part in (wins.T[:half], wins.T[half:])
    ]
    layer = np.ones((1, 1))
    for size in range(1, teams + 1):
        masks = np.flatnonzero(size_of == size)
        smaller = layer
        layer = np.zeros((comb(teams, size), wins_in[masks].max() + 1))
        _next_layer(masks, smaller, layer, rank, wins_in, *tables)
    return layer[0].tolist()


def ours(wins):
    return slater_spectrum(wins).counts


def _timed(function, warm_up, argument):
    function(warm_up)
    start = time.process_time()
    output = function(argument)
    seconds = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return output, seconds, peak


def measure(function, warm_up, argument, repeats=1):
    """The output, the least CPU seconds and the process's peak bytes."""
    runs = []
    for _ in range(repeats):
        with ProcessPoolExecutor(1, get_context("spawn")) as child:
            runs.append(child.submit(_timed, function, warm_up, argument).result())
    return min(runs, key=lambda run: run[1])


def estimated(results):
    return analyse(results, memory_budget=0)


def quantile_gaps(seasons):
    """For each season, the largest distance between an estimated quantile of ξ and the exact one."""
    pairs = [(analyse(results).xi, estimated(results).xi) for results in seasons]
    return [max(abs(getattr(a, q) - getattr(b, q)) for q in ("low", "median", "high")) for a, b in pairs]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="smaller leagues and one run of each")
    quick = parser.parse_args().quick
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"):
        os.environ[variable] = "1"
    compared, largest, estimated_sizes, repeats, seeds = (
        ((16,), 18, (16,), 1, 2) if quick else ((20, 24), 26, (20, 24), 3, 10)
    )
    small = simulated(6)
    rows = []

    def add(teams, method, run, remark):
        rows.append((f"{teams} teams, {method}", f"{run[1]:.2f}", f"{run[2] / 1e6:.0f}", remark))

    for teams in compared:
        wins = win_matrix(simulated(teams, chances=CHANCES))
        peer, own = (
            measure(function, win_matrix(small), wins, repeats) for function in (full_recursion, ours)
        )
        np.testing.assert_allclose([float(count) for count in own[0]], peer[0], rtol=1e-12)
        add(teams, "full recursion", peer, "")
        add(teams, "formline", own, f"{peer[1] / own[1]:.1f} times as fast; same counts")
    run = measure(analyse, small, simulated(largest, chances=CHANCES))
    assert not run[0].exact or sum(map(int, run[0].spectrum)) == factorial(largest)
    add(largest, "whole analysis", run, "exact" if run[0].exact else run[0].reason)
    run = measure(estimated, small, simulated(36, chances=CHANCES))
    add(36, "whole analysis", run, f"estimated; error of ξ {run[0].error:.4f}")
    print_table("Slater spectra", ("Season", "CPU seconds", "Peak MB", "Result"), rows)

    rows = []
    for teams in estimated_sizes:
        gaps = quantile_gaps([simulated(teams, seed, chances=CHANCES) for seed in range(seeds)])
        rows.append((teams, seeds, f"{np.median(gaps):.4f}", f"{max(gaps):.4f}"))
    print_table(
        "Estimated against exact quantiles of ξ", ("Teams", "Seasons", "Median gap", "Largest gap"), rows
    )


if __name__ == "__main__":
    main()
