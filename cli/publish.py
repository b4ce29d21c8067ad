"""`formline publish`"""

from datetime import UTC, datetime
from typing import TYPE_CHECKING

import click

from .inputs import Inputs, file_inputs
from .output import json_option, print_json, progress_bar, remark
from .running import with_broker

if TYPE_CHECKING:
    from ..models.events import Event
    from ..settings import Settings


@click.command("publish")
@click.option("--no-odds", is_flag=True, help="Send results only.")
@click.option("--end-seasons", is_flag=True, help="Also announce the end of every season in the files.")
@click.option(
    "--replay", is_flag=True, help="Send in event time, in step with workers run with FORMLINE_CLOCK=event."
)
@json_option
@file_inputs
def command(inputs: Inputs, no_odds: bool, end_seasons: bool, replay: bool, as_json: bool) -> None:
    """Send the results, odds and aliases in files to their topics. Sending twice changes nothing."""
    from collections import Counter

    from ..models.events import Alias, Quote, Result, SeasonEnded

    events = inputs.events(odds=not no_odds, now=None if replay else datetime.now(UTC))
    if end_seasons:
        seasons = dict.fromkeys((e.competition, e.season, e.pool) for e in events if type(e) is Result)
        events += [SeasonEnded(*season) for season in seasons]
    with_broker(lambda settings: _send(settings, events, replay))
    counts = Counter(map(type, events))
    names = {"results": Result, "quotes": Quote, "aliases": Alias, "season_ends": SeasonEnded}
    if as_json:
        print_json({name: counts[kind] for name, kind in names.items()})
    else:
        sent = [f"{name.replace('_', ' ')} {counts[kind]:,}" for name, kind in names.items() if counts[kind]]
        remark(f"Published {', '.join(sent) or 'nothing'}.")


async def _send(settings: "Settings", events: "list[Event]", replay: bool) -> None:
    from ..streams.publishing import Publisher, replaying

    with progress_bar("Publishing", len(events)) as advance:
        async with Publisher.open(settings) as publisher:
            async for count in replaying(publisher, settings, events) if replay else publisher.send(events):
                advance(count)
