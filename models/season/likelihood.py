"""One season's likelihood of θ = α − β, the log-odds that the better team wins a decisive match.

Equation 19 is a term for the number of draws times the function of θ that is computed here, up to a constant.
"""

from collections.abc import Sequence
from math import log

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

Floats = NDArray[np.float64]

#: The prior falls as exp(−θ), so nothing lies beyond this.
MAX_THETA = 25.0
_BLOCK = 1 << 16


class Estimate(Struct, frozen=True):
    """What stands in for a spectrum: the mean consistency of orders drawn with weight exp(θC), at each θ."""

    theta: list[float]
    consistency: list[float]
    standard_error: list[float]


def exact_log_likelihood(spectrum: Sequence[int], theta: Floats) -> Floats:
    """log Σ c_t p^t (1 − p)^(N − t), where p = 1 / (1 + exp(−θ)) and N matches were decisive."""
    consistency = np.array([t for t, count in enumerate(spectrum) if count], dtype=float)
    log_counts = np.array([log(count) for count in spectrum if count])
    log_sums = []
    for block in np.array_split(theta, min(1 + len(theta) * len(consistency) // _BLOCK, len(theta))):
        terms = np.outer(block, consistency) + log_counts
        largest = terms.max(axis=1, keepdims=True)
        # The floor keeps exp() away from subnormal numbers, which are slow.
        log_sums.append(largest[:, 0] + np.log(np.exp(np.maximum(terms - largest, -100)).sum(axis=1)))
    return np.concatenate(log_sums) - (len(spectrum) - 1) * np.logaddexp(0, theta)


def estimated_log_likelihood(estimate: Estimate, decisive: int, theta: Floats) -> Floats:
    """The same by thermodynamic integration: the slope of log Σ c_t exp(θt) is the mean consistency."""
    return _integral(estimate, np.array(estimate.consistency), theta) - decisive * np.logaddexp(0, theta)


def log_likelihood_errors(estimate: Estimate, theta: Floats) -> Floats:
    """Column k is how far one standard error at the estimate's k-th θ moves the log-likelihood."""
    return _integral(estimate, np.diag(estimate.standard_error), theta)


def _integral(estimate: Estimate, values: Floats, theta: Floats) -> Floats:
    from scipy.interpolate import CubicSpline

    # The spectrum is symmetric, so the mean consistency has no curvature at θ = 0: a natural spline.
    return CubicSpline(estimate.theta, values, bc_type="natural").antiderivative()(theta)
