"""Why a match has no signal, by the same rules that would have raised one."""

import math

import numpy as np

from ...models.betting.messages import OUTCOMES, Explanation, Reason
from ...models.betting.reasons import TEXT, Why
from ...models.betting.settings import STRATEGIES
from ..fixtures import same_day
from ..history import moment
from ..ratings import Ratings
from .board import Board, Quoted
from .outlooks import Outlooks, obstacle
from .signalling import Signaller
from .unmatched import suggestions


class Explainer:
    def __init__(self, board: Board, outlooks: Outlooks, signaller: Signaller, ratings: Ratings) -> None:
        self._board, self._outlooks, self._signaller, self._ratings = board, outlooks, signaller, ratings

    def explain(self, pool: str, home: str, away: str, now: float, time: float | None) -> Explanation:
        """About these teams' match near `time`, or else their next."""
        names = self._ratings.history.teams
        teams = names.find(pool, home), names.find(pool, away)
        home, away = (
            name if team is None else names.names[team]
            for team, name in zip(teams, (home, away), strict=True)
        )
        matches = self._candidates(pool, home, away, time)
        if own := [match for match, is_reversed in matches if not is_reversed]:
            match = min(own, key=lambda match: (match.kickoff <= now, abs(match.kickoff - now)))
            kickoff, reasons = self._price(match, now)
        else:
            when = time if time is not None else now if math.isfinite(now) else 0.0
            if (why := obstacle(self._ratings, *teams, when, False)) == Why.OPEN:
                has_passed = time is not None and time <= now
                why = Why.REVERSED if matches and time else Why.STARTED if has_passed else Why.NO_QUOTES
            kickoff, reasons = None, [Reason(why.code, TEXT[why])] * len(STRATEGIES)
        if Why.UNKNOWN_TEAM.code in (reason.code for reason in reasons):
            text = " ".join(
                self._unknown(pool, name) for name in (home, away) if self._ratings.find(pool, name) is None
            )
            reasons = [Reason(Why.UNKNOWN_TEAM.code, text or "Both names are one team's.")] * len(STRATEGIES)
        when = None if kickoff is None else moment(kickoff)
        return Explanation(pool, home, away, when, dict(zip(STRATEGIES, reasons, strict=True)))

    def _candidates(self, pool: str, home: str, away: str, time: float | None) -> list[tuple[Quoted, bool]]:
        try:
            sides = self._board.key_of(pool, home), self._board.key_of(pool, away)
        except ValueError:
            return []
        return [
            (match, match.sides != sides and not match.neutral)
            for match in self._board.between(pool, sides)
            if time is None or same_day(match.kickoff, time)
        ]

    def _price(self, match: Quoted, now: float) -> tuple[float, list[Reason]]:
        numbers = np.array([match.number])
        gathered = self._board.gather(numbers)
        picks, _ = self._outlooks.picks(numbers, gathered, self._signaller.shown[numbers], now)
        reasons = []
        for strategy, pick in enumerate(picks[0]):
            why = Why(pick["why"])
            text, signal = TEXT[why], self._signaller.open.get((match.number, strategy))
            if why == Why.NO_EDGE:
                text += (
                    f" The nearest is {OUTCOMES[pick['outcome']]} at {pick['odds']:g} with "
                    f"{self._board.books.names[pick['book']]}, which would need {pick['min_odds']:.2f}."
                )
            reasons.append(Reason(why.code, text, signal if why == Why.OPEN else None))
        return float(gathered.kickoffs[0]), reasons

    def _unknown(self, pool: str, name: str) -> str:
        similar = suggestions(self._ratings, pool, name)
        return f'"{name}" has no rated match' + (f'; is it "{similar[0]}"?' if similar else ".")
