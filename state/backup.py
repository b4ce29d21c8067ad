"""A history as the input events that would rebuild it."""

from collections.abc import Iterator

from ..models.events import AVERAGE_PRICE, MAX_ODDS, Event, Odds, Quote, SeasonEnded
from .history import History


def events(history: History, full: bool) -> Iterator[Event]:
    yield from history.teams.aliases()
    yield from history.results()
    if not full:
        return
    for label in sorted(history.ended):
        pool, competition, season = history.season_labels.values[label]
        yield SeasonEnded(competition, season, pool)
    for report in history.standing():
        if market := history.market(report):
            match, odds = history.result(report), Odds(*(min(1 / p, MAX_ODDS) for p in market))
            teams = match.home, match.away
            yield Quote(
                *teams,
                match.kickoff,
                AVERAGE_PRICE,
                match.kickoff,
                odds,
                closing=True,
                neutral=match.neutral,
                pool=match.pool,
            )
