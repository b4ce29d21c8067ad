"""Which changes to a pick are worth a message."""

from typing import Any

import numpy as np
from numba import njit

from ..system import Floats, Ints
from .reasons import Why
from .strategies import PICK, Picks

#: A better price or another chance is worth a message from this relative change, and a stake from this step.
NOTABLE, NOTABLE_STAKE = 0.01, 0.002
#: A signal is renewed when this part of a quote's life is left to it.
RENEW_AT = 1 / 3
_OPEN = Why.OPEN.value


@njit(cache=True)
def review(
    numbers: Ints,
    picks: Picks,
    ages: Floats,
    kickoffs: Floats,
    shown: Picks,
    wake: Floats,
    now: float,
    notice: float,
) -> tuple[Ints, Picks]:
    """Finds the picks that consumers must hear of, as (index, strategy), and sets when to look again."""
    news, changed, count = np.empty((picks.size, 2), np.int64), np.empty(picks.size, PICK), 0
    for i in range(len(numbers)):
        due = min(ages[i], kickoffs[i])
        for strategy in range(2):
            new, old = picks[i, strategy], shown[numbers[i], strategy]
            new["expires"] = min(new["expires"], kickoffs[i])
            is_news = (new["why"] == _OPEN) != (old["why"] == _OPEN)
            if new["why"] == _OPEN and not is_news:
                is_news = _differs(new, old)
                if new["expires"] > old["expires"] and not is_news:
                    is_news = old["expires"] - notice <= now
                    due = due if is_news else min(due, old["expires"] - notice)
            if is_news:
                shown[numbers[i], strategy] = changed[count] = new
                news[count, 0], news[count, 1], count = i, strategy, count + 1
        wake[numbers[i]] = due
    return news[:count], changed[:count]


@njit(cache=True)
def _differs(new: Any, old: Any) -> bool:
    return (
        new["outcome"] != old["outcome"]
        or new["book"] != old["book"]
        or new["commission"] != old["commission"]
        or not old["odds"] <= new["odds"] < old["odds"] * (1 + NOTABLE)
        or abs(new["probability"] - old["probability"]) >= NOTABLE * old["probability"]
        or abs(new["stake"] - old["stake"]) >= NOTABLE_STAKE
        or (new["stake"] > 0) != (old["stake"] > 0)
        or new["expires"] < old["expires"]
    )
