"""Endpoints for ratings, histories and forecasts."""

from datetime import UTC, date, datetime, time
from difflib import get_close_matches
from typing import Annotated, Literal

from msgspec import Meta

from ...models.events import DEFAULT_POOL, Result
from ...state import careers, leaderboard
from ...state.careers import Appearance, Series
from ...state.fixtures import DAY
from ...state.history import History
from ...state.leaderboard import SORTS, Competition, Leaderboard, Placing, Scope
from ...state.prediction import Prediction, UnknownTeam, known_team, predict
from .replies import InPool, Name, Page, Paging, Pool, Refusal, Team
from .site import Site

MAX_POINTS = 5000


class ScopeQuery(Paging, kw_only=True):
    pool: Pool = DEFAULT_POOL
    competition: Name | None = None
    as_of: Annotated[date | None, Meta(description="Use matches up to the end of this day (UTC).")] = None


class TableQuery(ScopeQuery, kw_only=True):
    sort: Annotated[str, Meta(extra_json_schema={"enum": list(SORTS)})] = "pi"
    order: Annotated[
        Literal["asc", "desc"] | None, Meta(description="By default, highest first, or names from A.")
    ] = None
    search: Annotated[Name, Meta(description="Keep the teams with this in their names.")] = ""


class HistoryQuery(Paging, kw_only=True):
    team: Team
    pool: Pool = DEFAULT_POOL


class SeriesQuery(InPool, kw_only=True):
    team: Team
    points: Annotated[int, Meta(ge=1, le=MAX_POINTS, description="Longer histories are thinned.")] = 2000


class ForecastQuery(InPool, kw_only=True):
    home: Team
    away: Team
    neutral: bool = False
    competition: Name | None = None
    day: Annotated[date | None, Meta(description="By default, the day after the last rated match.")] = None


def competition_label(history: History, pool: str, name: str) -> int:
    if (label := history.competition(pool, name)) is None:
        known = [competition for own, competition in history.competitions.values if own == pool]
        raise Refusal(
            404, f'pool "{pool}" has no competition "{name}"', get_close_matches(name, known, 3, 0.4)
        )
    return label


def _scope(history: History, query: ScopeQuery) -> Scope:
    pools = history.teams.pools
    # Before the first result the default pool is empty, not unknown.
    if query.pool not in pools.numbers and query.pool != DEFAULT_POOL:
        raise Refusal(
            404, f'there is no pool "{query.pool}"', get_close_matches(query.pool, pools.values, 3, 0)
        )
    return Scope(
        pools.numbers.get(query.pool, -1),
        competition_label(history, query.pool, query.competition) if query.competition else None,
        datetime.combine(query.as_of, time(), UTC).timestamp() + DAY if query.as_of else None,
    )


async def competitions(site: Site, query: Paging) -> Page[Competition]:
    return query.page_of(await site.read(lambda: leaderboard.competitions(site.engine.ratings)))


async def table(site: Site, query: TableQuery) -> Page[Placing]:
    """A competition's teams are those that have played in the season of its latest match. `rank` goes by
    the rating in `sort`, or else by pi. `form` is oldest first, and `change` comes from the last match.
    """
    if query.sort not in SORTS:
        raise Refusal(400, f'cannot sort by "{query.sort}"', list(SORTS))
    descending = query.order == "desc" if query.order else query.sort != "team"
    scope = _scope(site.engine.history, query)
    return query.page(
        *await site.read(
            lambda: Leaderboard(site.engine.ratings, scope).page(
                query.sort, descending, query.search, query.part
            )
        )
    )


async def results(site: Site, query: ScopeQuery) -> Page[Result]:
    scope = _scope(site.engine.history, query)
    return query.page(
        *await site.read(lambda: leaderboard.latest_results(site.engine.ratings, scope, query.part))
    )


async def history(site: Site, query: HistoryQuery) -> Page[Appearance]:
    ratings = site.engine.ratings

    def look() -> Page[Appearance]:
        team = known_team(ratings, query.pool, query.team)
        newest_first = slice(-1 - query.offset, -1 - query.offset - query.limit, -1)
        return query.page(int(ratings.played[team]), careers.career(ratings, team, newest_first))

    return await site.read(look)


async def series(site: Site, query: SeriesQuery) -> Series:
    ratings = site.engine.ratings
    return await site.read(
        lambda: careers.series(ratings, known_team(ratings, query.pool, query.team), query.points)
    )


async def forecast(site: Site, query: ForecastQuery) -> Prediction:
    ratings = site.engine.ratings

    def look() -> Prediction:
        if query.competition:
            competition_label(ratings.history, query.pool, query.competition)
        try:
            return predict(
                ratings,
                query.home,
                query.away,
                query.day,
                pool=query.pool,
                neutral=query.neutral,
                competition=query.competition,
            )
        except UnknownTeam:
            raise
        except ValueError as error:
            raise Refusal(400, str(error)) from None

    return await site.read(look)
