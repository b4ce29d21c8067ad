"""Endpoints for the season analyses in Redis."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import Annotated

from msgspec import Meta, Struct

from ...models.events import DEFAULT_POOL
from ...models.names import tidy
from ...models.season.analysis import Pooled, SeasonAnalysis, rescore, xi_density
from ...models.season.posterior import Xi
from ...models.season.standings import MAX_KAPPA
from ...state.history import History, Season
from ...state.season_index import IndexedStore
from .ratings import competition_label
from .replies import InPool, Name, Page, Paging, Pool, Refusal
from .site import Site

DENSITY_POINTS, REMEMBERED_DENSITIES = 120, 256


class SeasonsQuery(Paging, kw_only=True):
    pool: Pool = DEFAULT_POOL
    competition: Name | None = None


class SeasonQuery(InPool, kw_only=True):
    competition: Name
    season: Name
    kappa: Annotated[
        Annotated[float, Meta(ge=1, le=MAX_KAPPA)] | None,
        Meta(description="Score the standings as if a win were worth this many draws."),
    ] = None


class XiQuery(InPool, kw_only=True):
    competition: Name
    season: Annotated[Name | None, Meta(description="Without it, all analysed seasons together.")] = None


class SeasonName(Struct):
    pool: str
    competition: str
    season: str


class SeasonXi(Struct):
    season: str
    xi: Xi | None


class XiPosterior(Struct):
    """What seasons say a draw is worth. `density[i]` is at `values[i]`; `pooled` is null for one `season`."""

    values: list[float]
    density: list[float]
    seasons: list[SeasonXi]
    pooled: Pooled | None


_Curve = tuple[list[float], list[float]]
_densities: dict[tuple[str, ...], _Curve] = {}


def _seasons(history: History, pool: str, competition: str | None) -> list[Season]:
    label = competition_label(history, pool, competition) if competition else None
    return sorted(
        season
        for season, own in zip(history.season_labels.values, history.competition_of, strict=True)
        if season.pool == pool and label in (None, own)
    )


def _analyses(store: IndexedStore, seasons: Sequence[Season], name: str | None) -> list[SeasonAnalysis]:
    chosen = [season for season in seasons if name is None or season.season == tidy(name)]
    if found := [analysis for season in chosen if (analysis := store.get(*season))]:
        return found
    if chosen:
        raise Refusal(404, "no analysis yet; `formline season-worker` makes one when a season has ended")
    known = [season.season for season in store.held(seasons)]
    raise Refusal(404, f'the competition has no season "{name}"', get_close_matches(name or "", known, 3, 0))


async def analysed(site: Site, query: SeasonsQuery) -> Page[SeasonName]:
    seasons = _seasons(site.engine.history, query.pool, query.competition)
    return query.page_of(
        [SeasonName(*held) for held in await site.shelf.read(lambda store: store.held(seasons))]
    )


async def analysis(site: Site, query: SeasonQuery) -> SeasonAnalysis:
    seasons = _seasons(site.engine.history, query.pool, query.competition)
    (found,) = await site.shelf.read(lambda store: _analyses(store, seasons, query.season))
    return rescore(found, query.kappa) if query.kappa else found


def _density(analyses: list[SeasonAnalysis]) -> _Curve:
    key = tuple(analysis.digest for analysis in analyses)
    if (curve := _densities.get(key)) is None:
        if len(_densities) >= REMEMBERED_DENSITIES:
            _densities.clear()
        curve = _densities[key] = xi_density(analyses, DENSITY_POINTS)
    return curve


async def xi(site: Site, query: XiQuery) -> XiPosterior:
    seasons = _seasons(site.engine.history, query.pool, query.competition)

    def look(store: IndexedStore) -> XiPosterior:
        analyses = _analyses(store, seasons, query.season)
        pooled = None if query.season else store.pooled(*seasons[0][:2])
        return XiPosterior(*_density(analyses), [SeasonXi(one.season, one.xi) for one in analyses], pooled)

    return await site.shelf.read(look)
