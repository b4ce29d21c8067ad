"""Endpoints for how the system is doing."""

from datetime import datetime
from itertools import pairwise
from typing import Literal

from aiohttp import web
from msgspec import Struct
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from ...models.updates import Rejection
from ...state.history import moment
from .following import SAMPLE_EVERY
from .replies import Page, Paging, Query
from .site import Site

RATE_SECONDS = 60


class Health(Struct):
    """One worker's state. `version` is its place in the ledger, and `lag` the records that wait for it."""

    worker: str
    leads: bool
    leader: str | None
    not_ready: str | None
    redis_error: str | None
    clock: Literal["wall", "event"]
    now: datetime | None
    version: int
    matches: int
    teams: int
    lag: dict[str, int]
    listeners: int


class Traffic(Struct):
    """`per_second` is over the last minute, and `recent` has a rate for each of `Rates.times`."""

    topic: str
    messages: int
    per_second: float | None
    recent: list[float]


class Rates(Struct):
    """Messages on the public topics, from all producers. An input message may hold many events."""

    times: list[datetime]
    topics: list[Traffic]


async def health(site: Site, _: Query) -> Health:
    processor, engine, now = site.processor, site.engine, site.processor.pricer.now()
    rated = engine.ratings.rated()
    return Health(
        worker=processor.name,
        leads=processor.rater.leads,
        leader=engine.leader,
        not_ready=processor.not_ready,
        redis_error=site.shelf.error,
        clock=processor.settings.clock,
        now=moment(now) if now > 0 else None,
        version=engine.history.position,
        matches=int(engine.ratings.played[rated].sum()) // 2,
        teams=len(rated),
        lag={topic.removeprefix(processor.settings.prefix): lag for topic, lag in processor.lag().items()},
        listeners=len(site.broadcast.listeners),
    )


async def rates(site: Site, _: Query) -> Rates:
    samples = list(site.activity.samples)
    steps, minute = list(pairwise(samples)), samples[-1 - int(RATE_SECONDS / SAMPLE_EVERY) :]

    def traffic(topic: str) -> Traffic:
        def rate(first: tuple[float, dict[str, int]], last: tuple[float, dict[str, int]]) -> float:
            return round(max((last[1][topic] - first[1][topic]) / (last[0] - first[0]), 0.0), 3)

        return Traffic(
            topic.removeprefix(site.processor.settings.prefix),
            samples[-1][1][topic] if samples else 0,
            rate(minute[0], minute[-1]) if steps else None,
            [rate(*step) for step in steps],
        )

    return Rates([moment(time) for time, _ in samples[1:]], list(map(traffic, site.activity.topics)))


async def rejections(site: Site, query: Paging) -> Page[Rejection]:
    """The topic `events.rejected` has the older ones."""
    return query.page_of(site.activity.rejections())


async def alive(site: Site, _: Query, request: web.Request) -> web.Response:
    return web.Response(text="ok\n")


async def ready(site: Site, _: Query, request: web.Request) -> web.Response:
    not_ready = site.processor.not_ready
    return web.Response(text=f"{not_ready or 'ok'}\n", status=503 if not_ready else 200)


async def metrics(site: Site, _: Query, request: web.Request) -> web.Response:
    return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})
