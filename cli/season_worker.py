"""`formline season-worker`"""

import click


@click.command("season-worker")
def command() -> None:
    """Analyse each season as it ends, store it in Redis and announce it."""
    import asyncio
    import os
    import signal
    from contextlib import suppress

    from ..settings import Settings, from_environment
    from ..streams import logs, seasons

    settings = from_environment(Settings)
    logs.style(settings.log_format)

    async def work() -> None:
        job = asyncio.create_task(seasons.run(settings))
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, job.cancel)
        try:
            with suppress(asyncio.CancelledError):
                await job
        except Exception as error:
            logs.die(error)
        os._exit(0)  # without waiting for a spectrum, which the next worker will compute

    asyncio.run(work())
