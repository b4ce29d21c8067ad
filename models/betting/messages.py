"""The messages on `bets.signals` and `bets.settled`, and the answers to questions about them."""

from datetime import datetime
from typing import Literal, get_args

from msgspec import Struct

from .settings import Strategy

Outcome = Literal["home", "draw", "away"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
#: `unsettled` takes a settlement back, as when a postponed match goes ahead after all.
Verdict = Literal["unsettled", "won", "lost", "void"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)


class Match(Struct, frozen=True, gc=False):
    pool: str
    home: str
    away: str
    kickoff: datetime
    neutral: bool
    competition: str | None


class StrategyRecord(Struct, frozen=True, gc=False):
    """The bets won or lost so far, at one unit each. Returns are fractions, and null without a bet."""

    bets: int = 0
    won: int = 0
    profit: float = 0.0
    roi: float | None = None
    #: The 95% interval of `roi`.
    roi_low: float | None = None
    roi_high: float | None = None
    #: The mean closing-line value of the `clv_bets` bets that had a later line.
    clv: float | None = None
    clv_bets: int = 0


class _AboutABet(Struct, kw_only=True, gc=False):
    schema: int = 1
    signal_id: str
    version: int
    strategy: Strategy
    match: Match
    # The same as in `match`, for consumers that want flat rows.
    pool: str
    home: str
    away: str
    kickoff: datetime
    outcome: Outcome
    bookmaker: str
    odds: float
    commission: float
    #: The strategy's chance of `outcome`.
    probability: float
    #: The expected profit on a stake of 1 at that chance, net of commission.
    edge: float
    #: A fraction of the bankroll.
    stake: float
    record: StrategyRecord


class Signal(_AboutABet, kw_only=True, gc=False):
    """A value bet, opened, changed or withdrawn. Keep each `signal_id`'s highest `version`."""

    status: Literal["open", "withdrawn"]
    #: Why it was withdrawn.
    reason: str | None = None
    #: The lowest price, at the same commission, that the strategy would still take.
    min_odds: float
    #: The chance behind `stake`; null when no other bookmaker has an opinion.
    pooled_probability: float | None
    at: datetime
    expires_at: datetime
    #: "home" and "away" -> that team's ratings.
    ratings: dict[str, dict[str, float]]
    #: Whether either team is new or newly promoted.
    provisional: bool


class Settlement(_AboutABet, kw_only=True, gc=False):
    """How a signal ended, at the price at which it opened. Keep each `signal_id`'s highest `version`."""

    status: Verdict
    #: On a stake of 1, net of commission.
    profit: float
    home_goals: int | None
    away_goals: int | None
    #: The closing line's margin-free chance of `outcome`; null when no later price was seen.
    closing_probability: float | None
    #: The price net of commission, times that chance, less 1.
    clv: float | None


class ProfitPoint(Struct, gc=False):
    """A strategy's total after its bets on matches up to this kick-off, at one unit each."""

    kickoff: datetime
    bets: int
    profit: float
    #: What the closing lines say that the bets they graded were worth.
    expected: float


class Reason(Struct, frozen=True, gc=False):
    """`code` is `open` when the strategy has a signal."""

    code: str
    text: str
    signal: Signal | None = None


class Explanation(Struct):
    pool: str
    home: str
    away: str
    kickoff: datetime | None
    strategies: dict[Strategy, Reason]


class UnmatchedName(Struct):
    """A team that quotes name and no result does."""

    pool: str
    name: str
    quotes: int
    suggestions: list[str]
