"""A route: a handler whose annotations say what it takes and what it gives."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, get_type_hints

from aiohttp import web

from .replies import Query, Refusal, as_json, parse
from .site import Site


@dataclass(frozen=True)
class Route:
    path: str
    #: (site, query) -> a value to send as JSON. Its docstring is published.
    handler: Callable[..., Awaitable[Any]]
    summary: str
    #: Given for a handler that also takes the request, and makes its own response.
    media_type: str | None = None
    #: Needs no token.
    is_probe: bool = False

    @cached_property
    def query(self) -> type[Query]:
        return list(get_type_hints(self.handler).values())[1]

    @property
    def reply(self) -> Any:
        return None if self.media_type else get_type_hints(self.handler)["return"]

    @property
    def needs_state(self) -> bool:
        return self.path.startswith("/api/")

    async def answer(self, site: Site, request: web.Request) -> web.StreamResponse:
        if self.needs_state and site.processor.not_ready == "starting":
            raise Refusal(503, "the worker is still catching up")
        # Monitors add parameters of their own to probes.
        query = parse(self.query, request, strictly=self.needs_state)
        if self.media_type:
            return await self.handler(site, query, request)
        return as_json(await self.handler(site, query))
