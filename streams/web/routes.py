"""Every route. The server and the OpenAPI document are both made from this table."""

from typing import Annotated

from aiohttp import web
from msgspec import Meta

from . import betting, documents, events, health, ratings, seasons
from .replies import Query, Refusal, as_json
from .route import Route
from .site import Site


class SchemaQuery(Query, kw_only=True):
    topic: Annotated[str, Meta(extra_json_schema={"enum": list(documents.TOPICS)})]


async def _openapi(site: Site, _: Query, request: web.Request) -> web.Response:
    return as_json(documents.openapi(ROUTES))


async def _asyncapi(site: Site, _: Query, request: web.Request) -> web.Response:
    return as_json(documents.asyncapi(site.processor.settings.prefix))


async def _schema(site: Site, query: SchemaQuery, request: web.Request) -> web.Response:
    if query.topic not in documents.TOPICS:
        raise Refusal(404, f'there is no topic "{query.topic}"', list(documents.TOPICS))
    return as_json(documents.json_schema(query.topic))


_JSON, _TEXT = "application/json", "text/plain"

ROUTES = (
    Route("/api/competitions", ratings.competitions, "Every pool's competitions"),
    Route("/api/ratings", ratings.table, "The ratings table, now or as of a date"),
    Route("/api/results", ratings.results, "The rated matches, newest first"),
    Route("/api/history", ratings.history, "A team's matches and how each changed its ratings, newest first"),
    Route("/api/series", ratings.series, "A team's ratings over time"),
    Route("/api/forecast", ratings.forecast, "Every model's forecast for two teams"),
    Route("/api/signals", betting.signals, "The open signals, by kick-off"),
    Route("/api/settled", betting.settled, "The settled bets, newest first"),
    Route("/api/strategies", betting.strategies, "Each strategy's record and profit curve"),
    Route("/api/why", betting.why, "Why a match has no signal"),
    Route("/api/unmatched", betting.unmatched, "The most quoted names that no rated team goes by"),
    Route("/api/seasons", seasons.analysed, "The seasons that have an analysis"),
    Route("/api/season", seasons.analysis, "A season's spectrum, ξ and standings"),
    Route("/api/xi", seasons.xi, "The posterior of ξ for a season or a competition"),
    Route("/api/rejections", health.rejections, "The latest rejected inputs, newest first"),
    Route("/api/rates", health.rates, "Messages a second on each topic"),
    Route("/api/health", health.health, "This worker's role, clock and lag"),
    Route("/api/events", events.stream, "The output topics as server-sent events", "text/event-stream"),
    Route("/openapi.json", _openapi, "This API as an OpenAPI 3.1 document", _JSON),
    Route("/asyncapi.json", _asyncapi, "The topics as an AsyncAPI 3.0 document", _JSON),
    Route("/schemas/{topic}.json", _schema, "The JSON Schema of a topic's messages", _JSON),
    Route("/metrics", health.metrics, "Metrics for Prometheus", _TEXT),
    Route("/healthz", health.alive, "Answers while the worker lives", _TEXT, is_probe=True),
    Route(
        "/readyz", health.ready, "Answers 200 once caught up and in contact with Kafka", _TEXT, is_probe=True
    ),
)
