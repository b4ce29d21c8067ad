"""The output topics as server-sent events."""

import asyncio
from contextlib import suppress
from typing import Annotated

from aiohttp import web
from msgspec import Meta

from .replies import Query, Refusal
from .site import Site

MAX_LISTENERS = 100
#: Seconds between comments, which keep proxies from closing the stream and show when a client has gone.
HEARTBEAT = 2.0
#: Seconds to wait for Kafka, and for a client that has stopped reading.
PATIENCE = 30.0


class EventsQuery(Query, kw_only=True):
    topics: Annotated[str, Meta(description="Output topics, separated by commas. All by default.")] = ""


async def stream(site: Site, query: EventsQuery, request: web.Request) -> web.StreamResponse:
    """An event is named after its topic, and its data is the message. Nothing published after the event
    `ready` is missed, unless a `gap` says so: a client that falls behind loses what was waiting for it.
    """
    known = [topic.removeprefix(site.processor.settings.prefix) for topic in site.processor.topics.outputs]
    topics = [topic.strip() for topic in query.topics.split(",")] if query.topics else known
    if unknown := [topic for topic in topics if topic not in known]:
        raise Refusal(400, f'there is no output topic "{unknown[0]}"', known)
    if len(site.broadcast.listeners) >= MAX_LISTENERS:
        raise Refusal(503, f"this worker has {MAX_LISTENERS} listeners already; consume the topics instead")
    with site.broadcast.listen(topics) as listener:
        try:
            await asyncio.wait_for(site.broadcast.following.wait(), PATIENCE)
        except TimeoutError:
            raise Refusal(503, "no contact with Kafka") from None
        response = web.StreamResponse(
            headers={"Content-Type": "text/event-stream", "X-Accel-Buffering": "no"}
        )
        frames = b"retry: 1000\nevent: ready\ndata: {}\n\n"
        with suppress(ConnectionError, TimeoutError):
            await response.prepare(request)
            while True:
                async with asyncio.timeout(PATIENCE):
                    await response.write(frames or b":\n\n")
                frames = await listener.take(HEARTBEAT)
    if request.transport:
        request.transport.abort()
    return response
