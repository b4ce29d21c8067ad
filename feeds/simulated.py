"""Simulated odds for the demo, since real ones may not be redistributed."""

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import timedelta

from ..models.events import Odds, Quote, Result

#: Each simulated bookmaker's margin, and the spread of its errors.
BOOKMAKERS = {
    "simulated-sharp": (0.025, 0.04),
    "simulated-high-street": (0.05, 0.12),
    "simulated-soft": (0.06, 0.16),
}
_HOME_ADVANTAGE, _DRAW_BAND, _FORM_RATE = 0.25, 0.58, 0.04


def _odds(supremacy: float, margin: float) -> Odds:
    home, away = (1 / (1 + math.exp(_DRAW_BAND - side * supremacy)) for side in (1, -1))
    return Odds(*(max(round(1 / (p * (1 + margin)), 2), 1.02) for p in (home, 1 - home - away, away)))


def simulated_quotes(results: Iterable[Result], seed: int = 0) -> Iterator[Quote]:
    """Pre-match and closing prices for finished matches in kick-off order, from earlier form alone."""
    noise, form = random.Random(seed), defaultdict[str, float](float)
    for result in results:
        supremacy = _HOME_ADVANTAGE + form[result.home] - form[result.away]
        for bookmaker, (margin, error) in BOOKMAKERS.items():
            for closing in (False, True):
                at = result.kickoff - timedelta(hours=0 if closing else 3)
                odds = _odds(supremacy + noise.gauss(0, error / 2 if closing else error), margin)
                yield Quote(result.home, result.away, result.kickoff, bookmaker, at, odds, closing=closing)
        surprise = (result.home_goals or 0) - (result.away_goals or 0) - supremacy
        form[result.home] += _FORM_RATE * surprise
        form[result.away] -= _FORM_RATE * surprise
