"""`formline export`"""

from typing import BinaryIO

import click

from .running import with_broker


@click.command("export")
@click.option(
    "-o",
    "--output",
    type=click.File("wb", atomic=True, lazy=True),
    default="-",
    help="A file, in place of standard output.",
)
@click.option(
    "--full", is_flag=True, help="Add season ends, and each match's final market as a closing quote."
)
def command(output: BinaryIO, full: bool) -> None:
    """Write the aliases and standing results as JSON Lines that `publish` reads back."""
    import msgspec

    from ..state.backup import events
    from ..streams.inspecting import read_ledger

    history = with_broker(read_ledger).history
    output.write(msgspec.json.Encoder().encode_lines(list(events(history, full))))
