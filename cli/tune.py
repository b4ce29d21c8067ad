"""`formline tune`"""

from datetime import datetime
from typing import TYPE_CHECKING

import click

from .inputs import Inputs, file_inputs
from .output import json_option, print_json, remark

if TYPE_CHECKING:
    from ..models.tuning import Surface

_MODELS = ("pi", "elo_b", "elo_g")
#: A cell's shade, by how far its error is above the least.
_SHADES = ((0.001, "█"), (0.003, "▓"), (0.01, "▒"), (0.03, "░"))
_FEW_MATCHES = 1000
_DAY = click.DateTime(["%Y-%m-%d"])
_EPOCH = datetime(1970, 1, 1)


@click.command("tune")
@file_inputs
@click.option(
    "--from",
    "start",
    type=_DAY,
    metavar="DATE",
    help="Score matches from this day; earlier ones only build ratings. [default: after the first quarter]",
)
@click.option("--to", "end", type=_DAY, metavar="DATE", help="Use no match after this day.")
@click.option("--model", "models", multiple=True, type=click.Choice(_MODELS), help="Tune only this model.")
@json_option
def command(
    inputs: Inputs, start: datetime | None, end: datetime | None, models: tuple[str, ...], as_json: bool
) -> None:
    """Search for the best learning rates of pi and Elo.

    To judge the result fairly, stop with --to and backtest on what follows.
    """
    from ..models.tuning import SEARCHES, tune
    from ..settings import rating_parameters
    from ..state.engine import Engine
    from ..state.history import moment

    parameters = rating_parameters()
    timeline = Engine.of(inputs.events(odds=False), parameters).ratings.timeline
    if not len(timeline):
        raise click.ClickException("the files hold no finished match")
    days = [moment(day * 86400).date() for day in timeline.matches["day"][[0, -1]]]
    stop = timeline.first_on_or_after((end - _EPOCH).days + 1) if end else len(timeline)
    warm_up = timeline.first_on_or_after((start - _EPOCH).days) if start else stop // 4
    if warm_up >= stop:
        raise click.ClickException(f"no match lies in that period; the files run from {days[0]} to {days[1]}")
    first, last = (moment(day * 86400).date() for day in timeline.matches["day"][[warm_up, stop - 1]])
    if stop - warm_up < _FEW_MATCHES:
        remark(f"With under {_FEW_MATCHES:,} matches to score, the best settings are largely chance.")

    surfaces, settings = {}, {}
    for model in dict.fromkeys(models or _MODELS):
        system = SEARCHES[model].system.name
        surfaces[model] = surface = tune(model, timeline.matches[:stop], warm_up, parameters[system])
        chosen = min(surface.current, surface.best, key=lambda cell: cell.error)
        settings |= {f"FORMLINE_{system}_{name}".upper(): value for name, value in chosen.parameters.items()}
    if as_json:
        period = {"from": first, "to": last, "matches": stop - warm_up, "warm_up": warm_up}
        print_json(period | {"models": surfaces, "settings": settings})
        return
    click.echo(f"Scored on {stop - warm_up:,} matches from {first} to {last}, after {warm_up:,} to warm up.")
    for model, surface in surfaces.items():
        click.secho(f"\n{model}: mean squared error of the goal difference", bold=True)
        click.echo("\n".join(_drawing(surface) + _summary(surface)))
    legend = "  ".join(f"{shade} {limit:.1%}" for limit, shade in _SHADES)
    click.echo(f"\n* least error; within {legend}  · more\n\nSettings to use:")
    for name, value in settings.items():
        click.echo(f"export {name}={value:g}")


def _drawing(surface: "Surface") -> list[str]:
    """The surface with its last axis across the page."""
    *down, (across, values) = surface.axes.items()
    rows = surface.errors if down else [[row[0] for row in surface.errors]]
    labels = [f"{value:g}" for value in down[0][1]] if down else [""]
    width, least = 60 // len(values), surface.best.error

    def shade(error: float) -> str:
        if error == least:
            return "*".center(width)
        return next((shade * width for limit, shade in _SHADES if error <= least * (1 + limit)), "·" * width)

    every = -(-5 // width)
    ticks = "".join(f"{value:<{every * width}g}" for value in values[::every])
    return [
        f"{'':7}{across} →" + (f"   {down[0][0]} ↓" if down else ""),
        f"{'':7}{ticks}".rstrip(),
        *(f"{label:<6} " + "".join(map(shade, row)) for label, row in zip(labels, rows, strict=True)),
    ]


def _summary(surface: "Surface") -> list[str]:
    lines = [
        f"{label:<8}{cell.error:#.5g} at " + ", ".join(f"{name} {x:g}" for name, x in cell.parameters.items())
        for label, cell in (("best", surface.best), ("current", surface.current))
    ]
    for name, values in surface.axes.items():
        if surface.best.parameters[name] in (values[0], values[-1]):
            lines.append(f"The best {name} is at the edge of the grid.")
    return lines
