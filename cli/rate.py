"""`formline rate`"""

from collections.abc import Sequence
from datetime import datetime
from itertools import product
from typing import TYPE_CHECKING

import click

from .inputs import Inputs, file_inputs
from .output import json_option, print_json, print_table

if TYPE_CHECKING:
    from ..models.updates import TeamRatings


@click.command("rate")
@click.option(
    "--as-of",
    type=click.DateTime(["%Y-%m-%d"]),
    metavar="DATE",
    help="Use matches up to the end of this day (UTC).",
)
@click.option("--odds", is_flag=True, help="Read prices too, and add `informed`, which learns from them.")
@json_option
@file_inputs
def command(inputs: Inputs, as_of: datetime | None, odds: bool, as_json: bool) -> None:
    """Rate the teams in files, with no broker."""
    from ..api import League
    from ..models.strength import INFORMED

    teams = League(inputs.events(odds=odds)).teams(as_of and as_of.date())
    if not odds:
        for team, name in product(teams, INFORMED.published):
            del team.ratings[name]
    if as_json:
        print_json(teams)
        return
    if not teams:
        raise click.ClickException(
            "no finished match to rate" + (f" up to {as_of:%Y-%m-%d}" if as_of else "")
        )
    print_ratings(teams)


def print_ratings(teams: "Sequence[TeamRatings]") -> None:
    names = [name for name in teams[0].ratings if not name.endswith("_sd")]
    for pool in dict.fromkeys(team.pool for team in teams):
        rows = (
            [
                team.team + " *" * team.provisional,
                team.matches,
                *(format(team.ratings[name], ".0f" if name.startswith("elo") else "+.3f") for name in names),
            ]
            for team in teams
            if team.pool == pool
        )
        print_table(f"Ratings in pool {pool} (* provisional)", ["team", "matches", *names], rows)
