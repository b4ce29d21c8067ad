"""The chances of exact scores."""

import numpy as np

from .system import Floats


def _poisson(mean: float, goals: Floats) -> Floats:
    log_factorials = np.cumsum(np.log(np.maximum(goals, 1)))
    return np.exp(goals * np.log(mean) - mean - log_factorials)


def score_chances(outcomes: Floats, home_goals: float, away_goals: float) -> Floats:
    """The chance of each score, by [home goals, away goals], given H/D/A and each side's goal rate.

    Scores are independent Poisson counts, reweighted so that wins, draws and defeats add up to `outcomes`.

    >>> chances = score_chances(np.array([0.45, 0.28, 0.27]), 1.5, 1.1)
    >>> round(float(chances.trace()), 6), round(float(chances.sum()), 6)
    (0.28, 1.0)
    """
    goals = np.arange(int(2 * max(home_goals, away_goals)) + 15.0)
    chances = np.outer(_poisson(home_goals, goals), _poisson(away_goals, goals))
    outcome = (1 - np.sign(goals[:, None] - goals)).astype(np.intp)
    return chances * (outcomes / np.bincount(outcome.ravel(), chances.ravel()))[outcome]


def expected_goals(chances: Floats) -> tuple[float, float]:
    goals = np.arange(len(chances))
    return float(chances.sum(axis=1) @ goals), float(chances.sum(axis=0) @ goals)


def likeliest(chances: Floats, count: int) -> list[tuple[int, int, float]]:
    """(home goals, away goals, chance), likeliest first."""
    order = np.argsort(-chances, axis=None, kind="stable")[:count].tolist()
    return [(index // len(chances), index % len(chances), float(chances.flat[index])) for index in order]
