"""The worker's HTTP server."""

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from ...settings import SettingError
from ..processor import Processor


async def serve(processor: Processor, host: str, port: int) -> web.AppRunner:
    async def alive(_: web.Request) -> web.Response:
        return web.Response(text="ok\n")

    async def ready(_: web.Request) -> web.Response:
        return web.Response(
            text=f"{processor.not_ready or 'ok'}\n", status=503 if processor.not_ready else 200
        )

    async def metrics(_: web.Request) -> web.Response:
        return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})

    application = web.Application()
    application.add_routes(
        [web.get("/healthz", alive), web.get("/readyz", ready), web.get("/metrics", metrics)]
    )
    runner = web.AppRunner(application, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        await web.TCPSite(runner, host, port).start()
    except OSError as error:
        raise SettingError(
            f"cannot listen on {host}:{port} ({error.strerror}); check FORMLINE_WEB_PORT"
        ) from None
    return runner
