"""`formline season`: standings, Slater spectra and the value of a draw, with no broker."""

import os
import re
from collections.abc import Collection, Sequence
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING

import click

from .inputs import Inputs, file_inputs
from .output import json_option, print_json, progress, remark

if TYPE_CHECKING:
    from ..state.history import Season

ESTIMATED = "estimated"
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")


def _kappa(_: click.Context, __: click.Parameter, text: str | None) -> float | str | None:
    from ..models.season.standings import check_kappa

    if text is None or text == ESTIMATED:
        return text
    try:
        kappa = float(text)
    except ValueError:
        raise click.BadParameter(f'"{text}" is neither a number, such as 4.9, nor "{ESTIMATED}"') from None
    try:
        check_kappa(kappa)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None
    return kappa


def _first_year(season: str) -> int | None:
    from ..feeds.seasons import stated

    found = _YEAR.search(stated(season))
    return int(found[0]) if found else None


def _year(_: click.Context, __: click.Parameter, text: str | None) -> int | None:
    if text is None:
        return None
    if (year := _first_year(text)) is None:
        raise click.BadParameter(f'"{text}" is not a season such as 2002-03, or a year')
    return year


def _gigabytes(_: click.Context, __: click.Parameter, size: float | None) -> int | None:
    if size is not None and not 0 <= size <= 1e6:
        raise click.BadParameter(f"{size:g} is not a number of gigabytes")
    return None if size is None else int(size * 1e9)


@click.command("season")
@file_inputs
@click.option(
    "--kappa",
    metavar="K",
    callback=_kappa,
    help=f'Points for a win: a number, or "{ESTIMATED}". [default: 3]',
)
@click.option("--from", "first", metavar="SEASON", callback=_year, help="Leave out earlier seasons.")
@click.option("--to", "last", metavar="SEASON", callback=_year, help="Leave out later seasons.")
@click.option(
    "--only", multiple=True, metavar="NAME", help="Keep a competition, a season or COMPETITION:SEASON."
)
@click.option(
    "--skip", multiple=True, metavar="NAME", help="Leave out a competition, a season or COMPETITION:SEASON."
)
@click.option(
    "--top", type=click.IntRange(1), default=6, show_default=True, help="How many top places matter."
)
@click.option(
    "--bottom", type=click.IntRange(1), default=3, show_default=True, help="How many teams go down."
)
@click.option("--standings", is_flag=True, help="Print every season's standings, not only a single season's.")
@click.option(
    "--memory",
    type=float,
    metavar="GB",
    callback=_gigabytes,
    help="The most memory for exact spectra. [default: 4]",
)
@json_option
def command(
    inputs: Inputs,
    kappa: float | str | None,
    first: int | None,
    last: int | None,
    only: Sequence[str],
    skip: Sequence[str],
    top: int,
    bottom: int,
    standings: bool,
    memory: int | None,
    as_json: bool,
) -> None:
    """Standings, Slater spectra and what a draw is worth (ξ), for each season and for all together."""
    from ..models.season.analysis import pool
    from ..models.season.batch import analyse_all
    from ..models.season.standings import USUAL_KAPPA
    from ..models.season.summary import summarise
    from ..state.history import History
    from ..state.memory import memory_budget
    from .season_tables import print_seasons

    seasons = History.of(inputs.events(odds=False)).seasons()
    if not seasons:
        raise click.ClickException("the files hold no finished match")
    chosen = [seasons[season] for season in _select(seasons, first, last, only, skip)]
    work = analyse_all(chosen, memory_budget=memory_budget(memory), threads=os.cpu_count() or 1)
    analyses = list(progress(work, "Analysing", len(chosen)))
    pooled = pool(analyses)
    points = pooled.kappa if isinstance(kappa, str) else kappa
    if kappa == ESTIMATED and points is None:
        remark(
            "These matches do not show that a draw is worth anything, so they give no κ. A win gets 3 points."
        )
    summary = summarise(analyses, pooled, points or USUAL_KAPPA, top, bottom)
    if as_json:
        print_json(summary)
    else:
        print_seasons(summary, top, bottom, with_standings=standings or kappa is not None or len(chosen) == 1)


def _select(
    seasons: "Collection[Season]",
    first: int | None,
    last: int | None,
    only: Sequence[str],
    skip: Sequence[str],
) -> "list[Season]":
    chosen = (_named(seasons, only, "--only") if only else set(seasons)) - _named(seasons, skip, "--skip")
    if first is not None or last is not None:
        for season in sorted(chosen):
            if (year := _first_year(season.season)) is None:
                raise click.UsageError(
                    f'--from and --to go by year, and {season.competition} "{season.season}" names none; '
                    "leave it out with --skip"
                )
            if not (first or year) <= year <= (last or year):
                chosen.remove(season)
    if not chosen:
        raise click.UsageError(f"no season is left; the files hold {_describe(seasons)}")
    return sorted(chosen)


def _named(seasons: "Collection[Season]", names: Sequence[str], option: str) -> "set[Season]":
    from ..feeds.seasons import stated

    def key(text: str) -> str:
        return stated(text.strip()).casefold()

    named: set[Season] = set()
    for name in names:
        competition, _, label = name.rpartition(":")
        found = {
            season
            for season in seasons
            if key(name) in (key(season.competition), key(season.season))
            or (key(competition), key(label)) == (key(season.competition), key(season.season))
        }
        if not found:
            raise click.UsageError(f'{option} "{name}" matches nothing; the files hold {_describe(seasons)}')
        named |= found
    return named


def _describe(seasons: "Collection[Season]") -> str:
    spans = []
    for competition, group in groupby(sorted(seasons), attrgetter("competition")):
        first, *later = (season.season for season in group)
        spans.append(f"{competition} {first}" + (f" to {later[-1]}" if later else ""))
    return ", ".join(spans[:10]) + (", …" if spans[10:] else "")
