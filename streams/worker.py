"""The Faust app: its tables and agents."""

import asyncio
import gc
from contextlib import suppress
from typing import Any

import uvloop
from faust import StreamT
from mode import Service

from ..settings import SettingError, Settings, from_environment
from . import logs, web
from .processor import Processor
from .tables import COLUMNS
from .topics import Groups, Topics, ensure
from .workarounds import FAUST_LOG, App, Inlet

asyncio.set_event_loop_policy(uvloop.EventLoopPolicy())
# A batch is tens of thousands of short-lived objects, which the default would have swept many times over.
gc.set_threshold(100_000)

try:
    settings = from_environment(Settings)
    app = App(Groups(settings).workers, settings)
    processor = Processor(settings, lambda: app.holds(Topics(settings).changelog("pi")))
except SettingError as error:
    raise SystemExit(f"formline: {error}") from None

tables = {name: app.Table(name, partitions=1, help=f"Published {name} ratings") for name in COLUMNS}
inlets = {name: Inlet(app) for name in ("results", "quotes", "ledger", "prices")}


@app.agent(inlets["results"])
async def keep_ledger(stream: StreamT[Any]) -> None:
    """matches.results, teams.aliases, seasons.ended -> the ledger"""
    async for batch in Inlet.batches(stream):
        written = await processor.intake.record(await processor.intake.validate(batch))
        if written and written[0].offset == processor.rater.applied:
            inlets["ledger"].offer(written)  # it is safe and it is next, so it need not wait to be fetched


@app.agent(inlets["ledger"])
async def rate(stream: StreamT[Any]) -> None:
    """the ledger -> ratings.updated, bets.settled, the tables"""
    async for batch in Inlet.batches(stream):
        await processor.rater.rate(batch)
        await processor.pricer.price()


@app.agent(inlets["quotes"])
async def gather_quotes(stream: StreamT[Any]) -> None:
    """odds.quotes -> the prices topic, where a match's quotes meet whichever partitions they came on"""
    async for batch in Inlet.batches(stream):
        await processor.pricer.gather(await processor.intake.validate(batch))


@app.agent(inlets["prices"])
async def price(stream: StreamT[Any]) -> None:
    """the prices topic -> bets.signals"""
    async for batch in Inlet.batches(stream):
        processor.pricer.take(batch)
        await processor.pricer.price()


class Preparation(Service):
    """Checks the topics and opens the web port, before anything is consumed."""

    logger = FAUST_LOG
    _web: Any = None

    async def on_start(self) -> None:
        try:
            if app.conf.web_enabled:
                self._web = await web.serve(processor, app.conf.web_bind, app.conf.web_port)
            await ensure(settings, processor.topics.specs(tables))
        except SettingError as error:
            logs.die(error)
        running.begin()

    async def on_stop(self) -> None:
        if self._web:
            await self._web.cleanup()


class Running(Service):
    """The processor catches up while Faust joins its group, and stops before the agents do."""

    logger = FAUST_LOG
    _task: asyncio.Task[None] | None = None

    def begin(self) -> None:
        self._task = asyncio.create_task(self._run())

    async def _run(self) -> None:
        try:
            await processor.run(tables, {name: inlet.offer for name, inlet in inlets.items()})
        except Exception as error:
            logs.die(error)

    async def on_stop(self) -> None:
        if self._task:
            self._task.cancel()
            with suppress(asyncio.CancelledError, TimeoutError):
                await asyncio.wait_for(self._task, settings.session_timeout)


running = Running()
app.first.append(Preparation())
app.last.append(running)
