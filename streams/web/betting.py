"""Endpoints for signals and bets. Quotes change the desk on the event loop, so it is read only there."""

import time
from datetime import date
from functools import lru_cache
from typing import Annotated

from msgspec import Meta, Struct

from ...models.betting.messages import (
    Explanation,
    ProfitPoint,
    Settlement,
    Signal,
    StrategyRecord,
    UnmatchedName,
)
from ...models.betting.settings import STRATEGIES, Strategy
from ...state.betting.bets import Bets
from .replies import InPool, Page, Paging, Query, Team
from .site import Site

MAX_UNMATCHED = 20


class BetsQuery(Paging, kw_only=True):
    strategy: Strategy | None = None


class CurvesQuery(Query, kw_only=True):
    points: Annotated[int, Meta(ge=1, le=2000, description="Longer curves are thinned.")] = 400


class WhyQuery(InPool, kw_only=True):
    home: Team
    away: Team
    day: Annotated[date | None, Meta(description="The day of the match. By default, their next.")] = None


class Performance(Struct):
    """How a strategy has done at one unit a bet. `curve[i].expected` is what the closing lines foretold."""

    strategy: Strategy
    record: StrategyRecord
    curve: list[ProfitPoint]


async def signals(site: Site, query: BetsQuery) -> Page[Signal]:
    """Only the leader's carry the published `version`."""
    found = site.engine.desk.open_signals()
    return query.page_of([signal for signal in found if query.strategy in (None, signal.strategy)])


async def settled(site: Site, query: BetsQuery) -> Page[Settlement]:
    bets, strategy = site.engine.bets, query.strategy
    return await site.read(
        lambda: query.page(bets.count(strategy), bets.settled(strategy, query.offset, query.limit))
    )


@lru_cache(maxsize=8)
def _performance(bets: Bets, strategy: Strategy, points: int, position: int) -> Performance:
    """Bets change only with the ledger's `position`."""
    return Performance(strategy, bets.records[strategy], bets.curve(strategy, points))


async def strategies(site: Site, query: CurvesQuery) -> list[Performance]:
    bets, history = site.engine.bets, site.engine.history
    return await site.read(
        lambda: [_performance(bets, name, query.points, history.position) for name in STRATEGIES]
    )


async def why(site: Site, query: WhyQuery) -> Explanation:
    """An unknown team is one of the reasons, and not an error."""
    async with site.standstill():
        return site.engine.desk.why(
            query.pool, query.home, query.away, site.processor.pricer.now(), query.day
        )


async def unmatched(site: Site, query: Paging) -> Page[UnmatchedName]:
    """Among thousands of teams, a new name can take some seconds to appear."""
    async with site.standstill():
        if (start := time.monotonic()) >= site.unmatched_until:
            site.unmatched = site.engine.desk.unmatched(MAX_UNMATCHED)
            # Suggestions are slow to find, so however often it is asked, this takes 1% of the time.
            site.unmatched_until = start + 100 * (time.monotonic() - start)
    return query.page_of(
        [one for one in site.unmatched if site.engine.ratings.find(one.pool, one.name) is None]
    )
