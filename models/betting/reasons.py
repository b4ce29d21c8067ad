"""Why a strategy has no signal on a match."""

from enum import IntEnum


class Why(IntEnum):
    """Compiled code holds these numbers, so add new ones at the end."""

    NO_QUOTES = 0
    OPEN = 1
    STALE = 2
    PLACEHOLDER = 3
    NO_OFFER = 4
    NO_OPINION = 5
    NO_FORECAST = 6
    NO_EDGE = 7
    IMPLAUSIBLE = 8
    REVERSED = 9
    UNKNOWN_TEAM = 10
    STARTED = 11
    FINISHED = 12
    OFF = 13
    DISABLED = 14
    MERGED = 15

    @property
    def code(self) -> str:
        return self.name.lower()


TEXT = {
    Why.NO_QUOTES: "No quote from before kick-off is held for this match.",
    Why.OPEN: "A signal is open.",
    Why.STALE: "Every quote is older than FORMLINE_MAX_QUOTE_AGE.",
    Why.PLACEHOLDER: "Every recent quote holds a placeholder price of 1.01 or less.",
    Why.NO_OFFER: "Only the average price is quoted, and it cannot be bet.",
    Why.NO_OPINION: "No second bookmaker has a recent price to check the offer against.",
    Why.NO_FORECAST: "The pool has too few results to fill the paper's bins.",
    Why.NO_EDGE: "No price is high enough.",
    Why.IMPLAUSIBLE: "The price is too good to be true, and is probably a mistake.",
    Why.REVERSED: "Home and away seem to be the wrong way round.",
    Why.UNKNOWN_TEAM: "A team has no rated match.",
    Why.STARTED: "The match has kicked off.",
    Why.FINISHED: "The match is finished.",
    Why.OFF: "The match is postponed, abandoned, void, awarded or moved to another day.",
    Why.DISABLED: "FORMLINE_STRATEGIES leaves this strategy out.",
    Why.MERGED: "An alias made this match one with another.",
}
