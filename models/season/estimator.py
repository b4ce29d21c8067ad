"""The likelihood of a season that is too large for an exact spectrum, by seeded Monte Carlo.

Independent Gibbs chains are annealed up a ladder of θ and measure the mean consistency on each rung, which is
the slope of the log-likelihood. A chain's expected next move averages zero, so regressing on those moves
removes most of the noise (control variates). Further sweeps go to the rungs that ξ's error comes from.
"""

from math import asinh, ceil, sqrt

import numpy as np
from numpy.typing import NDArray

from . import chains
from .likelihood import MAX_THETA, Estimate, estimated_log_likelihood, log_likelihood_errors
from .posterior import Posterior

#: Sampling stops when ξ's low, median and high have standard errors below this, or when the work runs out.
TARGET_ERROR = 0.002
#: Sweeps times the square of the number of teams. It is a count, not a time, so that results repeat.
MAX_WORK = 2e9

_CHAINS = 16
_RUNG_SPACING = 0.15
_WARM_UP, _FIRST_SWEEPS, _BLOCK = 24, 128, 512
#: Keeps the regression from leaning on moves that a cold chain almost never makes.
_RIDGE = 1e-4


class _Sampler:
    """What the chains share: the season, the random numbers and the best order that any of them has seen."""

    def __init__(self, wins: NDArray[np.int64], seed: int) -> None:
        self.wins = wins
        self.net = np.ascontiguousarray(wins - wins.T, np.int32)
        self.random = np.random.default_rng(seed)
        self.best = np.full(len(wins) + 1, -1)
        self._work = np.empty(len(wins), np.int32), np.empty(len(wins))

    def run(self, order: NDArray[np.uint8], theta: float, sweeps: int) -> NDArray[np.float64]:
        """Advances `order` in place, and returns a row of `chains.sweep` for each sweep."""
        consistency = int(np.triu(self.wins[np.ix_(order, order)]).sum())
        decay = np.exp(-np.minimum(theta * np.arange(np.abs(self.net).sum(axis=1).max() + 1), 100))
        uniform = self.random.random((sweeps, len(order)))
        samples = np.empty((sweeps, 1 + 2 * len(order)))
        chains.sweep(self.net, order, consistency, decay, uniform, samples, self.best, self._work)
        return samples


class _Rung:
    """The chains at one θ, and the sums of their samples."""

    def __init__(self, sampler: _Sampler, theta: float, orders: NDArray[np.uint8]) -> None:
        self._sampler, self._theta, self.orders = sampler, theta, orders.copy()
        columns = 1 + 2 * orders.shape[1]
        self._sums, self._products = np.zeros((_CHAINS, columns)), np.zeros((columns, columns))
        self.sweeps = 0
        for order in self.orders:
            sampler.run(order, theta, _WARM_UP)
        self.extend(_FIRST_SWEEPS)

    def extend(self, sweeps: int) -> None:
        for order, sums in zip(self.orders, self._sums, strict=True):
            for done in range(0, sweeps, _BLOCK):
                samples = self._sampler.run(order, self._theta, min(sweeps - done, _BLOCK))
                sums += samples.sum(axis=0)
                self._products += samples.T @ samples
        self.sweeps += sweeps

    def mean_and_error(self) -> tuple[float, float]:
        means = self._sums / self.sweeps
        overall = means.mean(axis=0)
        covariance = self._products / (_CHAINS * self.sweeps) - np.outer(overall, overall)
        moves = covariance[1:, 1:] + _RIDGE * np.eye(len(overall) - 1)
        by_chain = means[:, 0] - means[:, 1:] @ np.linalg.solve(moves, covariance[1:, 0])
        return float(by_chain.mean()), float(by_chain.std(ddof=1)) / sqrt(_CHAINS)


def estimate_likelihood(wins: NDArray[np.int64], draws: int, seed: int = 0) -> tuple[Estimate, list[int]]:
    """The estimate for the matrix W, and the most consistent order that was seen, best team first."""
    teams, decisive = len(wins), int(wins.sum())
    sampler = _Sampler(wins, seed)
    ladder = _ladder(sampler.net)
    orders = np.array([sampler.random.permutation(teams) for _ in range(_CHAINS)], np.uint8)
    rungs: list[_Rung] = []
    for theta in ladder[1:]:
        rungs.append(_Rung(sampler, theta, rungs[-1].orders if rungs else orders))
    # A sweep of a few teams costs more than their square suggests.
    max_sweeps = MAX_WORK / max(teams, 16) ** 2 / _CHAINS
    while True:
        # At θ = 0 all orders are equally likely, so half the wins agree on average.
        means, errors = zip((decisive / 2, 0.0), *(rung.mean_and_error() for rung in rungs), strict=True)
        estimate = Estimate(ladder, list(means), list(errors))
        variances = _variances(estimate, draws, decisive)[1:]
        sweeps = np.array([rung.sweeps for rung in rungs])
        spare = min(max_sweeps - sweeps.sum(), sweeps.sum())
        if variances.sum() <= TARGET_ERROR**2 or spare < _FIRST_SWEEPS:
            return estimate, sampler.best[:-1].tolist()
        # The variance is least when each rung's sweeps are in proportion to the spread of one of them.
        spread = np.sqrt(variances * sweeps)
        lacking = np.maximum(spread / spread.sum() * (sweeps.sum() + spare) - sweeps, 0)
        for rung, more in zip(rungs, lacking / lacking.sum() * spare, strict=True):
            rung.extend(ceil(more))


def _ladder(net: NDArray[np.int32]) -> list[float]:
    """Even steps while θ is small beside one over the spread of C, and even ratios after that."""
    net = net.astype(float)
    variance = ((net**2).sum() / 2 + (net.sum(axis=1) ** 2).sum()) / 12
    scale = 1 / sqrt(max(variance, 1))
    end = asinh(MAX_THETA / scale)
    return (scale * np.sinh(np.linspace(0, end, ceil(end / _RUNG_SPACING) + 1))).tolist()


def _variances(estimate: Estimate, draws: int, decisive: int) -> NDArray[np.float64]:
    """What each rung adds to the variance of the least certain of ξ's quantiles."""
    posterior = Posterior(lambda theta: estimated_log_likelihood(estimate, decisive, theta), draws, decisive)
    variances = posterior.quantile_shifts(log_likelihood_errors(estimate, posterior.theta)) ** 2
    return variances[variances.sum(axis=1).argmax()]
