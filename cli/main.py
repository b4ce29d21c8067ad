"""The command group. A command's module imports what it computes with only when it runs."""

import atexit
import gc
from importlib import import_module
from typing import Any

import click

from ..settings import SettingError

COMMANDS = (
    "demo",
    "publish",
    "watch",
    "status",
    "export",
    "season-worker",
    "rate",
    "predict",
    "season",
    "backtest",
    "tune",
    "teams",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return import_module(f".{cmd_name.replace('-', '_')}", __package__).command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except SettingError as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="formline")
def main() -> None:
    """Football ratings, value-bet signals and season analysis."""
    # Commands build a great many objects and hardly a cycle. Sweeping them, not least at exit, is wasted.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
