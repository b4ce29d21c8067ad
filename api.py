"""formline from Python, with no broker: the engine behind `rate`, `predict`, `season` and `backtest`."""

import os
from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta
from functools import cached_property
from typing import TYPE_CHECKING, Any

from .feeds import read
from .models.betting.settings import BettingSettings
from .models.events import DEFAULT_POOL, Event, Result
from .models.ledger import Parameters
from .models.updates import TeamRatings
from .settings import from_environment, rating_parameters
from .state.careers import career
from .state.engine import Engine
from .state.prediction import Prediction, known_team, predict

if TYPE_CHECKING:
    from .models.season.summary import Summary
    from .state.backtest import Backtest

__all__ = ["League", "read"]

Row = dict[str, Any]


class League:
    """Everything that follows from some events. Rows are flat dicts, ready for pandas or Polars.

    `parameters`, such as `{"pi": {"learning_rate": 0.05}}`, and `betting` override the FORMLINE_* settings.
    """

    def __init__(
        self,
        events: Iterable[Event],
        parameters: Parameters | None = None,
        betting: BettingSettings | None = None,
    ) -> None:
        self.events = list(events)
        self._parameters = rating_parameters(parameters)
        self._betting = betting or from_environment(BettingSettings)

    @classmethod
    def read(cls, *sources: Any, **options: Any) -> "League":
        """From files, folders or data frames, with the options of `formline.feeds.read`."""
        return cls(read(*sources, **options))

    @cached_property
    def _engine(self) -> Engine:
        return Engine.of(self.events, self._parameters, self._betting)

    def teams(self, as_of: date | None = None) -> list[TeamRatings]:
        """Every team, best first: now, or at the end of a day (UTC)."""
        end = as_of and datetime.combine(as_of, time(), UTC).timestamp() + timedelta(days=1).total_seconds()
        return self._engine.ratings.standings(end)

    def ratings(self, as_of: date | None = None) -> list[Row]:
        """`teams`, as rows."""
        return [
            {"pool": team.pool, "team": team.team, "matches": team.matches, "provisional": team.provisional}
            | team.ratings
            for team in self.teams(as_of)
        ]

    def history(self, team: str | None = None, pool: str = DEFAULT_POOL) -> list[Row]:
        """A row for each match of one team, or of every team, with its ratings afterwards."""
        ratings = self._engine.ratings
        teams = ratings.rated().tolist() if team is None else [known_team(ratings, pool, team)]
        names = ratings.history.teams.names
        return [
            {"team": names[one]} | _flat(each.match) | each.ratings
            for one in teams
            for each in career(ratings, one)
        ]

    def predict(self, home: str, away: str, neutral: bool = False, pool: str = DEFAULT_POOL) -> Prediction:
        """A match just after the last one. An unknown team raises ValueError, with suggestions."""
        return predict(self._engine.ratings, home, away, pool=pool, neutral=neutral)

    def seasons(self, kappa: float = 3.0) -> "Summary":
        """What `formline season --json` prints."""
        from .models.season.analysis import pool
        from .models.season.batch import analyse_all
        from .models.season.summary import summarise
        from .state.history import History
        from .state.memory import memory_budget

        seasons = list(History.of(self.events).seasons().values())
        analyses = list(analyse_all(seasons, memory_budget=memory_budget(), threads=os.cpu_count() or 1))
        return summarise(analyses, pool(analyses), kappa)

    def backtest(self, start: date | None = None) -> "Backtest":
        """`forecasts` and `bets` are rows; `summary` is what `formline backtest --json` prints."""
        from .state.backtest import backtest

        return backtest(self.events, start, self._parameters, self._betting)


def _flat(match: Result) -> Row:
    names = (
        "pool",
        "competition",
        "season",
        "kickoff",
        "home",
        "away",
        "home_goals",
        "away_goals",
        "neutral",
    )
    return {name: getattr(match, name) for name in names}
