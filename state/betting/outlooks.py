"""What the ledger says about each coming match: its teams, its forecasts, and whether it may be bet on."""

import numpy as np

from ...models.betting.reasons import Why
from ...models.betting.settings import STRATEGIES, BettingSettings
from ...models.betting.strategies import Picks, choose
from ...models.system import MATCH, UNKNOWN, Floats, Ints
from ..fixtures import DAY, same_day
from ..history import Changes
from ..ratings import Ratings
from ..timeline import with_room
from .board import Board, Gathered, Quoted
from .markets import POOLED_MODEL, Markets

_OBSTACLES = {"scheduled": Why.OPEN, "live": Why.STARTED, "finished": Why.FINISHED}
_OUTLOOK = np.dtype(
    [
        ("match", MATCH),  # its teams are -1 while they have no number
        ("forecasts", "f8", (2, 3)),
        ("kickoff", "f8"),  # as it was looked up; NaN when it must be looked up again
        ("obstacle", "i2"),
        ("has_forecasts", "?"),
        ("has_prices", "?"),  # that were recent at the last pricing
    ],
    align=True,
)


def obstacle(ratings: Ratings, home: int | None, away: int | None, time: float, neutral: bool) -> Why:
    """What the ledger has against a bet on a match; OPEN if nothing."""
    if home is None or away is None or home == away or not (ratings.played[home] and ratings.played[away]):
        return Why.UNKNOWN_TEAM
    if (report := ratings.history.match(home, away, time, neutral)) is None:
        return Why.REVERSED if ratings.history.match(away, home, time, False) else Why.OPEN
    if not same_day(report.time, time) or report.pair() != {home, away}:
        return Why.OFF
    if report.home != home and not (neutral or report.neutral):
        return Why.REVERSED
    return _OBSTACLES.get(report.status, Why.OFF)


class Outlooks:
    """Kept for each match on the board until the ledger changes it, so that a quote costs no look-up."""

    def __init__(self, board: Board, ratings: Ratings, markets: Markets, settings: BettingSettings) -> None:
        self._board, self._ratings, self._markets = board, ratings, markets
        self._teams = ratings.history.teams
        rules = settings.min_edge, settings.max_edge, settings.kelly_fraction, settings.max_stake
        self._max_age = float(settings.max_quote_age)
        self._rules = (*map(float, rules), self._max_age)
        self._disabled = [index for index, name in enumerate(STRATEGIES) if name not in settings.chosen]
        self.rows = np.empty(0, _OUTLOOK)
        #: The matches that are also quoted the other way round.
        self._contested: set[int] = set()
        self._weights, self._edition = np.empty(0), -1
        self._team_count = 0

    def refresh(self, now: float) -> None:
        """Takes in the board's new listings. Call before reading the board's `wake`."""
        board = self._board
        if board.fresh:
            self.rows = with_room(self.rows, len(self.rows), len(board.wake))
            self.rows["kickoff"][[match.number for match in board.fresh]] = np.nan
            for match in board.fresh:
                if match.kickoff > now - DAY and (rivals := self._rivals(match)):
                    self._contested.update(one.number for one in (match, *rivals))
            board.fresh.clear()
        if self._contested:
            self._contested &= board.matches.keys()
            for number in [number for number in self._contested if board.wake[number] <= now]:
                match = board.matches[number]
                self.look_again(np.array([one.number for one in (match, *self._rivals(match))]))

    def _rivals(self, match: Quoted) -> list[Quoted]:
        others = self._board.between(match.listing.pool, match.sides)
        return [one for one in others if one.sides != match.sides and same_day(one.kickoff, match.kickoff)]

    def look_again(self, numbers: Ints) -> None:
        self.rows["kickoff"][numbers] = np.nan
        self._board.rouse(numbers)

    def ledger_changed(self, coming: Ints, changes: Changes) -> None:
        """Marks the coming matches that a change of the standing reports can reach."""
        if not (changes.fallen or changes.risen) and len(self._teams) == self._team_count:
            return
        is_reached = np.zeros(len(self._teams) + 1, bool)
        is_reached[-1], self._team_count = len(self._teams) > self._team_count, len(self._teams)
        for report in changes.fallen + changes.risen:
            is_reached[report.home] = is_reached[report.away] = True
        self.look_again(self._playing(coming, is_reached))

    def _playing(self, numbers: Ints, is_chosen: np.ndarray) -> Ints:
        """The matches of the chosen teams. The last of `is_chosen` stands for teams without a number."""
        matches = self.rows["match"]
        return numbers[is_chosen[matches["home"][numbers]] | is_chosen[matches["away"][numbers]]]

    def ratings_changed(self, coming: Ints, teams: Ints, everything: bool) -> None:
        if everything:
            self.look_again(coming)
        has_changed = np.zeros(len(self._teams) + 1, bool)
        has_changed[teams] = True
        self.forecast_again(self._playing(coming, has_changed))

    def forecast_again(self, numbers: Ints) -> None:
        self.rows["has_forecasts"][numbers] = False
        self._board.rouse(numbers[self.rows["has_prices"][numbers]])

    def picks(self, numbers: Ints, gathered: Gathered, shown: Picks, now: float) -> tuple[Picks, Floats]:
        """Each strategy's pick on these matches, and when each match's first price grows too old."""
        rows, kickoffs = self.rows, gathered.kickoffs
        for i in np.flatnonzero(rows["kickoff"][numbers] != kickoffs).tolist():
            self._look_up(self._board.matches[int(numbers[i])], float(kickoffs[i]), now)
        obstacles = rows["obstacle"][numbers]
        is_clear = (obstacles == Why.OPEN.value) & (kickoffs > now)
        if len(wanting := numbers[is_clear & ~rows["has_forecasts"][numbers]]):
            matches = rows["match"][wanting]
            for strategy, model in enumerate(("pi", POOLED_MODEL)):
                rows["forecasts"][wanting, strategy] = self._ratings.forecast(model, matches)
            rows["has_forecasts"][wanting] = True
        picks, ages = choose(
            gathered.prices,
            gathered.starts,
            rows["forecasts"][numbers],
            self._book_weights(),
            self._markets.model_weight,
            shown,
            now,
            self._rules,
        )
        if not is_clear.all():
            obstacles[obstacles == Why.OPEN.value] = Why.STARTED.value
            picks["why"][~is_clear] = obstacles[~is_clear, None]
        for strategy in self._disabled:
            picks["why"][:, strategy] = Why.DISABLED
        return picks, ages

    def _book_weights(self) -> Floats:
        keys = self._board.books.keys
        if self._edition != self._markets.edition or len(self._weights) != len(keys):
            weights, self._edition = self._markets.weights(), self._markets.edition
            self._weights = np.array([weights.get(key, 0.0) for key in keys])
        return self._weights

    def _look_up(self, match: Quoted, kickoff: float, now: float) -> None:
        listing, history = match.listing, self._ratings.history
        home, away = (
            self._teams.find(listing.pool, listing.home),
            self._teams.find(listing.pool, listing.away),
        )
        why = obstacle(self._ratings, home, away, kickoff, match.neutral)
        row = self.rows[match.number]
        row["kickoff"], row["has_forecasts"], row["forecasts"] = kickoff, False, np.nan
        if home is None or away is None:
            row["match"]["home"], row["match"]["away"] = (
                -1 if team is None else team for team in (home, away)
            )
        else:
            report = history.match(home, away, kickoff, match.neutral)
            if report:
                neutral, competition = match.neutral or report.neutral, history.competition_of[report.season]
            else:
                neutral = match.neutral
                competition = (
                    history.competition(listing.pool, match.competition) if match.competition else None
                )
                if why == Why.OPEN and match.number in self._contested and self._is_outvoted(match, now):
                    why = Why.REVERSED
            label = UNKNOWN if competition is None else competition
            row["match"] = self._ratings.coming(home, away, kickoff, neutral, label)[0]
        row["obstacle"] = why

    def _is_outvoted(self, match: Quoted, now: float) -> bool:
        """Whether as many bookmakers have the match the other way round."""
        prices, starts, _ = self._board.gather(
            np.array([one.number for one in (match, *self._rivals(match))])
        )
        own, *others = np.diff(np.append(0, np.cumsum(prices["at"] > now - self._max_age))[starts])
        return sum(others) >= max(own, 1)
