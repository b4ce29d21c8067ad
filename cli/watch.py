"""`formline watch`"""

from contextlib import suppress
from typing import TYPE_CHECKING

import click

from .lines import DESCRIBERS, line
from .output import remark
from .running import with_broker

if TYPE_CHECKING:
    from ..settings import Settings


@click.command("watch")
@click.argument("topic", type=click.Choice(list(DESCRIBERS)), default="ratings.updated", metavar="[TOPIC]")
@click.option(
    "--last",
    type=click.IntRange(0),
    default=20,
    show_default=True,
    help="Begin this many messages back in each partition.",
)
@click.option("--from-start", is_flag=True, help="Begin at the first message.")
@click.option("--exit", "stop", is_flag=True, help="Stop at the topic's present end.")
@click.option("--json", "as_json", is_flag=True, help="Print the messages themselves, as JSON Lines.")
def command(topic: str, last: int, from_start: bool, stop: bool, as_json: bool) -> None:
    """Print ratings.updated, or bets.signals, bets.settled, seasons.analysed or events.rejected."""
    with suppress(KeyboardInterrupt):
        with_broker(lambda settings: _watch(settings, topic, None if from_start else last, stop, as_json))


async def _watch(settings: "Settings", topic: str, last: int | None, stop: bool, as_json: bool) -> None:
    import msgspec

    from ..streams.reading import Reader, spans

    name = settings.prefix + topic
    if not (held := await spans(settings, [name])):
        raise click.ClickException(f"topic {name} does not exist at {settings.broker}; start a worker first")
    starts = {
        p: span.start if last is None else max(span.start, span.stop - last) for p, span in held.items()
    }
    async with Reader.at(settings, starts) as reader:
        async for batch in reader.batches({p: span.stop for p, span in held.items()} if stop else None):
            for message in batch:
                try:
                    text = line(topic, msgspec.json.decode(message.value or b""))
                except (msgspec.DecodeError, KeyError, TypeError, ValueError):
                    remark(f"{name}[{message.partition}]@{message.offset} is not a formline message")
                else:
                    click.echo(message.value if as_json else text)
