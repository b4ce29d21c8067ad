"""What the demo replays, and what it prints as the workers answer."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any

import aiohttp
import click
import msgspec

from ..feeds import read
from ..feeds.simulated import simulated_quotes
from ..models.events import Alias, Event, Quote, Result, SeasonEnded
from ..models.season.analysis import digest
from ..models.updates import RatingUpdate
from ..settings import Settings
from ..state.history import History, Season
from ..streams.publishing import Lockstep, Publisher, replaying
from ..streams.reading import Reader, spans
from ..streams.redis_store import new_store
from .embedded import Child
from .inputs import Inputs
from .lines import interval, line
from .output import print_table
from .rate import print_ratings

#: How many of the last matches are played one kick-off at a time. Earlier ones are loaded in one go.
LIVE_MATCHES = {"sample": 100, "files": 380}
#: Seconds between steps when a person is watching.
PACE = 0.15


def programme(inputs: Inputs) -> tuple[list[Event], list[Event], bool]:
    """The events to load, the events to replay, and whether the odds are simulated."""
    events = inputs.events() if inputs.files else list(read(str(files("formline.feeds") / "samples")))
    results = [result for result in History.of(events).results() if result.status in ("finished", "awarded")]
    if not results:
        raise click.ClickException("the files hold no finished match to replay")
    first_live = results[-LIVE_MATCHES["files" if inputs.files else "sample"] :][0].kickoff
    quotes = [e for e in events if type(e) is Quote] if inputs.files else simulated_quotes(results)
    history: list[Event] = [event for event in events if type(event) is Alias]
    history += [result for result in results if result.kickoff < first_live]
    live: list[Event] = [event for event in (*results, *quotes) if event.kickoff >= first_live]
    return history, live, not inputs.files


@dataclass
class Show:
    history: list[Event]
    live: list[Event]
    simulated: bool
    children: Sequence[Child]
    linger: bool
    browse: bool
    _ratings: dict[tuple[str, str], RatingUpdate] = field(default_factory=dict)
    _records: dict[str, dict[str, Any]] = field(default_factory=dict)

    async def run(self, settings: Settings) -> None:
        playing = asyncio.create_task(self._play(settings))
        while not playing.done():
            for child in self.children:
                child.check()
            await asyncio.wait([playing], timeout=0.1)
        playing.result()

    async def _play(self, settings: Settings) -> None:
        dashboard = f"http://127.0.0.1:{settings.web_port}/"
        await _wait_for(dashboard + "readyz")
        if self.linger:
            click.secho(f"Dashboard: {dashboard}", bold=True)
        if self.browse:
            click.launch(dashboard)
        topics = ["ratings.updated", "bets.signals", "bets.settled", "events.rejected"]
        starts = dict.fromkeys(await spans(settings, topics), 0)
        async with Publisher.open(settings) as publisher, Reader.at(settings, starts) as outputs:
            loaded = sum([count async for count in publisher.send(self.history)])
            async with Lockstep.open(settings) as workers:
                await workers.wait()
            await self._follow(outputs, aloud=False)
            odds = "SIMULATED odds" if self.simulated else "the odds in your files"
            click.secho(
                f"Loaded {loaded:,} earlier events. Replaying the last matches with {odds}.", bold=True
            )
            async for _ in replaying(publisher, settings, self.live):
                await self._follow(outputs, aloud=True)
                await asyncio.sleep(PACE * self.linger)
            self._summarise(odds)
            await self._end_season(publisher, settings)
        if self.linger:
            click.secho(
                f"\nThe dashboard is at {dashboard}. Ctrl-C stops everything. To send your own events:",
                bold=True,
            )
            click.echo(f"  export FORMLINE_BROKER={settings.broker} FORMLINE_REDIS={settings.redis}")
            await asyncio.Event().wait()

    async def _follow(self, outputs: Reader, aloud: bool) -> None:
        async for batch in outputs.batches(await outputs.ends()):
            for record in batch:
                message = msgspec.json.decode(record.value or b"")
                if record.topic == "ratings.updated":
                    self._ratings[message["pool"], message["team"]] = msgspec.convert(message, RatingUpdate)
                elif record.topic == "bets.settled":
                    self._records[message["strategy"]] = message["record"]
                if aloud:
                    click.echo(f"{record.topic:<16} {line(record.topic, message)}")

    def _summarise(self, odds: str) -> None:
        playing = {(e.pool, team) for e in self.live if type(e) is Result for team in (e.home, e.away)}
        teams = [update for team, update in self._ratings.items() if team in playing]
        click.echo()
        print_ratings(sorted(teams, key=lambda team: -team.ratings["pi"]))
        shown = ("roi", "roi_low", "roi_high", "clv")
        rows = [
            [
                strategy,
                record["bets"],
                *("" if record[name] is None else f"{record[name]:+.1%}" for name in shown),
            ]
            for strategy, record in sorted(self._records.items())
        ]
        if rows:
            columns = ["strategy", "bets", "return", "95% from", "to", "closing-line value"]
            print_table(
                f"Bets at {odds}" + ", which say nothing about real ones" * self.simulated, columns, rows
            )

    async def _end_season(self, publisher: Publisher, settings: Settings) -> None:
        last = next(event for event in reversed(self.live) if type(event) is Result)
        season, store = Season(last.pool, last.competition, last.season), new_store(settings)
        wanted = digest(History.of(self.history + self.live).seasons()[season])
        async for _ in publisher.send([SeasonEnded(last.competition, last.season, last.pool)]):
            pass
        while not (stored := await asyncio.to_thread(store.get, *season)) or stored.digest != wanted:
            await asyncio.sleep(0.1)
        click.echo("The draw value, read back from Redis. Three points for a win make a draw worth ξ = 1/3.")
        click.echo("  " + line("seasons.analysed", msgspec.to_builtins(stored)))
        if (pooled := store.pooled(last.pool, last.competition)) and pooled.xi and pooled.seasons > 1:
            click.echo(f"  {pooled.seasons} seasons together: {interval(msgspec.to_builtins(pooled.xi))}")


async def _wait_for(url: str) -> None:
    async with aiohttp.ClientSession() as session:
        while True:
            with suppress(aiohttp.ClientError):
                async with session.get(url) as response:
                    if response.ok:
                        return
            await asyncio.sleep(0.1)
