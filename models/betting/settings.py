"""How bets are chosen and sized."""

from typing import Literal, get_args

from msgspec import Struct

from ..names import name_key

Strategy = Literal["paper", "market"]
STRATEGIES: tuple[Strategy, ...] = get_args(Strategy)


class BettingSettings(Struct, frozen=True):
    """Field `x` is the setting FORMLINE_X. docs/signals.md lists them."""

    strategies: str = "paper,market"
    #: The least expected profit on a stake of 1, net of commission, that `market` signals.
    min_edge: float = 0.02
    #: A price that beats the other bookmakers' opinion by more than this is taken for a mistake.
    max_edge: float = 0.3
    kelly_fraction: float = 0.25
    max_stake: float = 0.02
    #: Seconds for which a quote can be bet, and counts as an opinion.
    max_quote_age: float = 1800.0
    #: The bookmaker whose closing prices grade bets, where it has any.
    benchmark: str = "pinnacle"

    def __post_init__(self) -> None:
        if not set(self.chosen) <= set(STRATEGIES):
            raise ValueError(f'FORMLINE_STRATEGIES is "{self.strategies}"; write paper, market or both')
        if not 0 <= self.min_edge < self.max_edge:
            raise ValueError(
                f"FORMLINE_MIN_EDGE is {self.min_edge}; it must be a fraction, such as 0.02, "
                f"from 0 to below FORMLINE_MAX_EDGE ({self.max_edge})"
            )
        for name in ("kelly_fraction", "max_stake"):
            if not 0 <= (value := getattr(self, name)) <= 1:
                raise ValueError(f"FORMLINE_{name.upper()} is {value}; it must be a fraction from 0 to 1")
        if not self.max_quote_age > 0:
            raise ValueError(f"FORMLINE_MAX_QUOTE_AGE is {self.max_quote_age}; it must be above 0 seconds")
        try:
            name_key(self.benchmark)
        except ValueError as error:
            raise ValueError(f"FORMLINE_BENCHMARK {error}") from None

    @property
    def chosen(self) -> list[str]:
        return [name.strip().lower() for name in self.strategies.split(",")]
