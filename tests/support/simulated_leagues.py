"""Simulated leagues whose true strengths are known, as arrays for the rating systems."""

import numpy as np
from scipy.stats import skellam

from formline.models.system import MATCH


def match(day, home, away, home_goals=0, away_goals=0, competition=0, neutral=False, market=(np.nan,) * 3):
    row = np.zeros(1, MATCH)
    row["day"], row["home"], row["away"], row["competition"] = day, home, away, competition
    row["home_goals"], row["away_goals"], row["neutral"] = home_goals, away_goals, neutral
    row["market_home"], row["market_draw"], row["market_away"] = market
    return row


def season(strengths, teams=None, year=0, competition=0, advantage=0.3, rate=1.3, priced=False):
    """A double round robin, a round a week, with Poisson scores. A market, if any, knows the truth."""
    rng = np.random.default_rng([year, competition])
    teams = np.arange(len(strengths)) if teams is None else np.array(teams)
    half, rounds = len(teams) // 2, []
    for turn in range(len(teams) - 1):
        circle = np.append(teams[0], np.roll(teams[1:], turn))
        pairs = np.column_stack((circle[:half], circle[half:][::-1]))
        rounds.append(pairs[:, ::-1] if turn % 2 else pairs)
    home, away = np.concatenate(rounds + [pairs[:, ::-1] for pairs in rounds]).T
    matches = np.repeat(match(0, 0, 0, competition=competition), len(home))
    matches["day"] = 365 * year + 7 * (np.arange(len(home)) // half)
    matches["home"], matches["away"] = home, away
    gap = strengths[home] - strengths[away] + advantage
    means = rate * np.exp(gap / 2), rate * np.exp(-gap / 2)
    matches["home_goals"], matches["away_goals"] = rng.poisson(means)
    if priced:
        matches["market_home"], matches["market_draw"] = skellam.sf(0, *means), skellam.pmf(0, *means)
        matches["market_away"] = skellam.cdf(-1, *means)
    return matches


def together(*parts):
    matches = np.concatenate(parts, dtype=MATCH)
    return matches[np.argsort(matches["day"], kind="stable")]
