"""OpenAPI, AsyncAPI and JSON Schema documents, generated from the types that are sent and read."""

from collections.abc import Sequence
from functools import cache, partial
from importlib.metadata import version
from typing import Annotated, Any, NamedTuple

from msgspec import Meta
from msgspec.json import schema, schema_components

from ...models.betting.messages import Settlement, Signal
from ...models.events import Alias, Quote, Result, SeasonEnded
from ...models.season.analysis import SeasonAnalysis
from ...models.updates import RatingUpdate, Rejection
from ...models.wire import MAX_EVENTS
from .replies import Problem
from .route import Route

Document = dict[str, Any]
_components = partial(schema_components, ref_template="#/components/schemas/{name}")


class Topic(NamedTuple):
    event: Any
    #: What an output message is keyed by. No input depends on its key.
    key: str | None = None

    @property
    def message(self) -> Any:
        return (
            self.event if self.key else self.event | Annotated[list[self.event], Meta(max_length=MAX_EVENTS)]
        )


TOPICS = {
    "matches.results": Topic(Result),
    "odds.quotes": Topic(Quote),
    "seasons.ended": Topic(SeasonEnded),
    "teams.aliases": Topic(Alias),
    "ratings.updated": Topic(RatingUpdate, "`<pool>/<team>`"),
    "bets.signals": Topic(Signal, "`signal_id`"),
    "bets.settled": Topic(Settlement, "`signal_id`"),
    "seasons.analysed": Topic(SeasonAnalysis, "`<pool>/<competition>/<season>`"),
    "events.rejected": Topic(Rejection, "the input's topic"),
}


@cache
def json_schema(topic: str) -> Document:
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, "title": topic, **schema(TOPICS[topic].message)}


def _info(description: str) -> Document:
    return {"title": "formline", "version": version("formline"), "description": description}


@cache
def openapi(routes: Sequence[Route]) -> Document:
    typed = [route for route in routes if route.reply]
    (problem, *replies), components = _components([Problem, *(route.reply for route in typed)])
    reply_of = dict(zip(typed, replies, strict=True))
    return {
        "openapi": "3.1.0",
        "info": _info("Football ratings, signals and season analyses. Read-only; any worker answers."),
        "security": [{}, {"token": []}],
        "paths": {route.path: {"get": _operation(route, reply_of.get(route), problem)} for route in routes},
        "components": {
            "schemas": components,
            "securitySchemes": {
                "token": {
                    "type": "http",
                    "scheme": "bearer",
                    "description": "FORMLINE_WEB_TOKEN, if it is set.",
                }
            },
        },
    }


def _operation(route: Route, reply: Document | None, problem: Document) -> Document:
    media_type = route.media_type or "application/json"
    body = reply or {"type": "object" if media_type == "application/json" else "string"}
    operation = {
        "operationId": route.path.removeprefix("/api").split("/")[1].removesuffix(".json"),
        "summary": route.summary,
        "description": " ".join((route.handler.__doc__ or "").split()),
        "parameters": _parameters(route),
        "responses": {"200": {"description": route.summary, "content": {media_type: {"schema": body}}}},
    }
    if route.is_probe:
        return operation | {"security": []}
    operation["responses"]["default"] = {
        "description": "400 a bad parameter, 401 no token, 404 an unknown name, 503 starting, or no Redis",
        "content": {"application/json": {"schema": problem}},
    }
    return operation


def _parameters(route: Route) -> list[Document]:
    query, parameters = schema_components([route.query])[1][route.query.__name__], []
    for name, field in query["properties"].items():
        # In a query string, a parameter is absent and never null.
        choices = [choice for choice in field.pop("anyOf", ()) if choice != {"type": "null"}]
        field = {key: value for key, value in (field | dict(*choices)).items() if value is not None}
        parameters.append(
            {
                "name": name,
                "in": "path" if f"{{{name}}}" in route.path else "query",
                "required": name in query["required"],
                "description": field.pop("description", ""),
                "schema": field,
            }
        )
    return parameters


@cache
def asyncapi(prefix: str) -> Document:
    payloads, components = _components([topic.message for topic in TOPICS.values()])
    channels, operations = {}, {}
    for (name, topic), payload in zip(TOPICS.items(), payloads, strict=True):
        label, kind = name.replace(".", "_"), topic.event.__name__
        summary = f"Keyed by {topic.key}." if topic.key else "One event or an array of them, under any key."
        channels[label] = {
            "address": prefix + name,
            "messages": {kind: {"name": kind, "summary": summary, "payload": payload}},
        }
        action = "send" if topic.key else "receive"
        operations[f"{action}_{label}"] = {"action": action, "channel": {"$ref": f"#/channels/{label}"}}
    return {
        "asyncapi": "3.0.0",
        "info": _info("The Kafka topics that formline reads and writes."),
        "defaultContentType": "application/json",
        "channels": channels,
        "operations": operations,
        "components": {"schemas": _in_draft_7(components)},
    }


def _in_draft_7(part: Any) -> Any:
    """AsyncAPI's schemas are of an older draft, which has other words for a tuple."""
    if isinstance(part, list):
        return list(map(_in_draft_7, part))
    if not isinstance(part, dict):
        return part
    older = {"prefixItems": "items", "items": "additionalItems"} if "prefixItems" in part else {}
    return {older.get(key, key): _in_draft_7(value) for key, value in part.items()}
