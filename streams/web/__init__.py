"""The worker's HTTP server: the query API, its documents and the dashboard. docs/http.md describes it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from difflib import get_close_matches
from functools import partial

from aiohttp import web
from aiohttp.typedefs import Handler

from ...settings import SettingError
from ...state.prediction import UnknownTeam
from .. import logs
from ..processor import Processor
from . import access, assets
from .replies import Refusal
from .routes import ROUTES
from .site import Site


@web.middleware
async def _errors_as_json(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except Refusal as refusal:
        return refusal.response()
    except UnknownTeam as error:
        return Refusal(404, str(error), error.suggestions).response()
    except web.HTTPNotFound:
        similar = get_close_matches(request.path[:100], [route.path for route in ROUTES])
        return Refusal(404, "there is no such path; /openapi.json lists them", similar).response()


async def serve(processor: Processor, host: str, port: int) -> web.AppRunner:
    probes = [route.path for route in ROUTES if route.is_probe]
    guard, site = access.guard(host, processor.settings.web_token, probes), Site(processor)

    async def run_site() -> None:
        try:
            await site.run()
        except Exception as error:
            logs.die(error)

    async def lifetime(_: web.Application) -> AsyncIterator[None]:
        task = asyncio.create_task(run_site())
        yield
        task.cancel()
        with suppress(asyncio.CancelledError, TimeoutError):
            await asyncio.wait_for(task, 1)

    application = web.Application(middlewares=[_errors_as_json, guard], client_max_size=16_384)
    for route in ROUTES:
        is_endless = route.media_type == "text/event-stream"
        application.router.add_get(route.path, partial(route.answer, site), allow_head=not is_endless)
    application.add_routes([web.get("/", assets.asset), web.get("/static/{name}", assets.asset)])
    application.on_response_prepare.append(access.add_headers)
    application.cleanup_ctx.append(lifetime)
    runner = web.AppRunner(application, access_log=None, shutdown_timeout=0.25)
    await runner.setup()
    try:
        await web.TCPSite(runner, host, port).start()
    except OSError as error:
        raise SettingError(
            f"cannot listen on {host}:{port} ({error.strerror}); check FORMLINE_WEB_PORT"
        ) from None
    return runner
