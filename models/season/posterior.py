"""The posterior of the draw value ξ (Szczecinski, §4).

With θ = log(q_win / q_loss) and u = logit(q_draw), the likelihood is a function of θ times a function of u,
and ξ = (u + log(1 + exp θ)) / θ rises with u. So each figure is one sum over θ of a cumulative sum over u.
The prior is the paper's (uniform, with q_win > q_draw, which is ξ < 1) and q_win > q_loss, which is θ > 0:
the spectrum is symmetric, so without that the posterior has a mirror mode.
"""

from collections.abc import Callable
from functools import cached_property
from math import log, sqrt

import numpy as np
from msgspec import Struct

from .likelihood import MAX_THETA, Floats

#: The low end, the median and the high end.
_LEVELS = (0.025, 0.5, 0.975)
#: ξ has θ in its denominator. Its moments are stable if the θ between these two move them less than _STABLE.
_MIN_THETA, _SMALL_THETA = 1e-8, 1e-2
_STABLE = 1e-3
_NEGLIGIBLE = 40.0


class Xi(Struct, frozen=True):
    """`low` and `high` bound the central 95%. `mean` and `sd` are None where they do not converge."""

    mean: float | None
    sd: float | None
    median: float
    low: float
    high: float

    @property
    def kappa(self) -> float | None:
        """κ = 1/ξ, from the mean as in Table 3 or else the median; None unless the interval is above 0."""
        return 1 / (self.median if self.mean is None else self.mean) if self.low > 0 else None


class _DrawRate:
    """The distribution of u, for which q_draw is Beta(draws + 1, decisive + 2), kept in logarithms.

    With mostly draws the prior cuts off all but a far tail of it, where plain probabilities underflow.
    """

    def __init__(self, draws: int, decisive: int) -> None:
        self._a, self._b = draws + 1, decisive + 2
        start = min(log(self._a / self._b), -log(2)) - 16 * sqrt(1 / self._a + 1 / self._b)
        edges, step = np.linspace(start, 0, 16_385, retstep=True)
        self._ends = edges[1:]
        self.u = self._ends - step / 2
        self._log_mass = self.log_density(self.u) + log(step)
        self._log_cumulative = np.logaddexp.accumulate(self._log_mass)

    def log_density(self, u: Floats) -> Floats:
        return self._a * u - (self._a + self._b) * np.logaddexp(0, u)

    def log_mass_below(self, u: Floats) -> Floats:
        return np.interp(u, self._ends, self._log_cumulative, left=-np.inf)

    def mean_below(self, positive: Floats, u: Floats) -> Floats:
        """The mean of a positive function, given at `self.u`, over the values below each `u`."""
        log_sums = np.logaddexp.accumulate(self._log_mass + np.log(positive))
        return np.interp(u, self._ends, np.exp(log_sums - self._log_cumulative))


class Posterior:
    """Equation 21, from the log-likelihood of θ and the numbers of drawn and decisive matches."""

    def __init__(self, log_likelihood: Callable[[Floats], Floats], draws: int, decisive: int) -> None:
        self._draws = _DrawRate(draws, decisive)
        coarse = np.geomspace(_MIN_THETA, MAX_THETA, 400)
        # Dividing by θ² keeps whatever matters to the second moment.
        relevance = self._log_weights(log_likelihood, coarse) - 2 * np.log(coarse)
        kept = np.flatnonzero(relevance > relevance.max() - _NEGLIGIBLE)
        first, last = max(kept[0] - 1, 0), min(kept[-1] + 1, len(coarse) - 1)
        self.theta = np.geomspace(coarse[first], coarse[last], max(8 * (last - first), 400))
        log_weights = self._log_weights(log_likelihood, self.theta)
        weights = np.exp(log_weights - log_weights.max())
        self._weights = weights / weights.sum()
        self._ceiling = _u_at(1.0, self.theta)
        self._log_allowed = self._draws.log_mass_below(self._ceiling)

    def _log_weights(self, log_likelihood: Callable[[Floats], Floats], theta: Floats) -> Floats:
        log_prior = np.log(theta) + theta - 2 * np.logaddexp(0, theta)  # dp = p (1 − p) θ d(log θ)
        return log_likelihood(theta) + log_prior + self._draws.log_mass_below(_u_at(1.0, theta))

    @cached_property
    def xi(self) -> Xi:
        low, median, high = (self._quantile(level) for level in _LEVELS)
        moments = self._moments(0)
        stable = np.allclose(moments, self._moments(_SMALL_THETA), rtol=0, atol=_STABLE)
        mean, sd = moments if stable else (None, None)
        return Xi(mean, sd, median, low, high)

    @cached_property
    def probabilities(self) -> tuple[float, float, float]:
        """The posterior means of q_win, q_draw and q_loss."""
        draw = self._draws.mean_below(1 / (1 + np.exp(-self._draws.u)), self._ceiling)
        q_win = float(self._weights @ ((1 - draw) / (1 + np.exp(-self.theta))))
        q_draw = float(self._weights @ draw)
        return q_win, q_draw, 1 - q_win - q_draw

    def density(self, xi: float) -> float:
        if xi > 1:
            return 0.0
        given_theta = np.exp(self._draws.log_density(_u_at(xi, self.theta)) - self._log_allowed)
        return float(self._weights @ (self.theta * given_theta))

    def quantile_shifts(self, errors: Floats) -> Floats:
        """How far each column of small errors in the log-likelihood moves low, median and high."""
        return np.array(
            [
                (self._weights * (level - self._share_below(xi))) @ errors / self.density(xi)
                for level, xi in zip(_LEVELS, (self.xi.low, self.xi.median, self.xi.high), strict=True)
            ]
        )

    def _share_below(self, xi: float) -> Floats:
        return np.exp(self._draws.log_mass_below(_u_at(xi, self.theta)) - self._log_allowed)

    def _quantile(self, level: float) -> float:
        below, above = -1e6, 1.0
        while above - below > 1e-7:
            middle = (below + above) / 2
            if self._weights @ self._share_below(middle) < level:
                below = middle
            else:
                above = middle
        return below

    def _moments(self, min_theta: float) -> tuple[float, float]:
        """Equations 22 and 24, with θ held above `min_theta` in the denominator of ξ."""
        u = -self._draws.mean_below(-self._draws.u, self._ceiling)
        u_variance = np.maximum(self._draws.mean_below(self._draws.u**2, self._ceiling) - u**2, 0)
        theta = np.maximum(self.theta, min_theta)
        xi = (u + np.logaddexp(0, self.theta)) / theta
        mean = float(self._weights @ xi)
        return mean, sqrt(self._weights @ ((xi - mean) ** 2 + u_variance / theta**2))


def _u_at(xi: float, theta: Floats) -> Floats:
    """Equation 23, solved for u."""
    return xi * theta - np.logaddexp(0, theta)
