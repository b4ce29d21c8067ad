"""`formline backtest`"""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from .inputs import Inputs, file_inputs
from .output import json_option, print_json, print_table, progress, remark

if TYPE_CHECKING:
    from ..models.betting.evaluation import Summary


def _writable(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
    if path and not path.parent.is_dir():
        raise click.BadParameter(f"there is no folder {path.parent}")
    return path


_OUTPUT = click.Path(dir_okay=False, writable=True, path_type=Path)


@click.command("backtest")
@click.option(
    "--from",
    "start",
    type=click.DateTime(["%Y-%m-%d"]),
    metavar="DATE",
    help="Score matches from this day (UTC) on. Earlier ones only train.",
)
@click.option(
    "--forecasts", type=_OUTPUT, callback=_writable, metavar="OUT.csv", help="Write every forecast."
)
@click.option("--bets", type=_OUTPUT, callback=_writable, metavar="OUT.csv", help="Write every bet.")
@click.option(
    "--report", type=_OUTPUT, callback=_writable, metavar="OUT.html", help="Write a page with charts."
)
@json_option
@file_inputs
def command(
    inputs: Inputs,
    start: datetime | None,
    forecasts: Path | None,
    bets: Path | None,
    report: Path | None,
    as_json: bool,
) -> None:
    """Replay files through the live engine, and score its forecasts and bets."""
    from ..feeds.writing import write_csv
    from ..models.betting.evaluation import BetRow, ForecastRow
    from ..models.betting.settings import BettingSettings
    from ..settings import SettingError, from_environment, rating_parameters
    from ..state.backtest import backtest

    try:
        parameters, betting = rating_parameters(), from_environment(BettingSettings)
    except SettingError as error:
        raise click.ClickException(str(error)) from None
    day = start.date() if start else None
    run = backtest(
        inputs.events(), day, parameters, betting, progress=lambda steps: progress(steps, "Replaying")
    )
    if not run.summary.finished:
        raise click.ClickException("no finished match to score" + (f" from {day} on" if day else ""))
    if as_json:
        print_json(run.summary)
    else:
        _print(run.summary)
    try:
        if forecasts:
            write_csv(forecasts, ForecastRow._fields, run.forecasts)
        if bets:
            write_csv(bets, BetRow._fields, run.bets)
        if report:
            from .report import page

            report.write_text(page(run), encoding="utf-8")
            remark(f"Wrote {report}")
    except OSError as error:
        raise click.ClickException(f"cannot write {error.filename or 'a file'}: {error.strerror}") from None


def _print(summary: "Summary") -> None:
    from .scoreboard import caveats, tables

    for table in tables(summary):
        print_table(*table)
    for caveat in caveats(summary):
        click.echo(caveat)
