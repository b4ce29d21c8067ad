"""`formline demo`"""

import os
import signal
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import click

from .inputs import Inputs, optional_file_inputs
from .output import remark
from .running import with_broker

_STOPS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@click.command("demo")
@click.option("--exit", "stop", is_flag=True, help="Replay at full speed and stop, leaving no dashboard.")
@optional_file_inputs
def command(inputs: Inputs, stop: bool) -> None:
    """Start a throwaway broker and both workers, and replay the Premier League, or FILE…, through them."""
    from tempfile import TemporaryDirectory

    from ..settings import Settings
    from . import embedded
    from .showing import Show, programme

    for number in _STOPS:
        signal.signal(number, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        history, live, simulated = programme(inputs)
        folder = Path(
            stack.enter_context(TemporaryDirectory(prefix="formline-demo-", ignore_cleanup_errors=True))
        )
        broker, address, redis = stack.enter_context(embedded.broker(folder))
        chosen = {"broker": address, "redis": redis, "web_port": embedded.free_ports(1)[0], "clock": "event"}
        # Rating and betting settings carry over. Those of a real installation must not.
        infrastructure = {f"FORMLINE_{name.upper()}" for name in Settings.__struct_fields__}
        environment = {name: value for name, value in os.environ.items() if name not in infrastructure}
        environment |= {f"FORMLINE_{name.upper()}": str(value) for name, value in chosen.items()}
        programs = {
            "processor": ("faust", "-A", "formline.streams", "worker"),
            "season worker": ("formline", "season-worker"),
        }
        workers = [
            stack.enter_context(embedded.Child(name, [*embedded.LAUNCHER, *program], folder, environment))
            for name, program in programs.items()
        ]
        stack.callback(_ignore_interrupts)
        remark(
            "Starting the broker and both workers. The first run compiles the models, which takes a while."
        )
        embedded.pause_idle_consumers()
        show = Show(
            history,
            live,
            simulated,
            [broker, *workers],
            linger=not stop,
            browse=not stop and sys.stdout.isatty(),
        )
        with_broker(show.run, Settings(**chosen))


def _ignore_interrupts() -> None:
    """A second Ctrl-C must not cut the cleaning up short."""
    for number in _STOPS:
        signal.signal(number, signal.SIG_IGN)
