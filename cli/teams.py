"""`formline teams`: the teams in some files, and the aliases that would join their spellings."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from .inputs import Inputs, file_inputs, named_teams
from .output import json_option, print_json, print_table, remark

if TYPE_CHECKING:
    from ..models.diaries import Team
    from ..models.events import Alias
    from ..models.proposals import Proposal


@click.command("teams")
@file_inputs
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="OUT.csv",
    help="Write the aliases to a file to review, then pass it to --aliases.",
)
@json_option
def command(inputs: Inputs, output: Path | None, as_json: bool) -> None:
    """List the teams, and propose aliases for names that are one team's."""
    from ..models.proposals import propose

    if output and output.exists():
        raise click.ClickException(f"{output} exists and may hold your review; choose another name")
    teams, aliases = named_teams(inputs.events(advise=False))
    proposals = propose(teams)
    rows = [_row(team) for team in sorted(teams, key=lambda team: (team.pool, team.name.casefold()))]
    if output:
        _write(output, aliases, proposals)
    if as_json:
        print_json({"teams": rows, "proposals": [proposal._asdict() for proposal in proposals]})
    else:
        _print(rows, proposals)
    if output:
        remark(f'Wrote {output}. Check its "use" column, then pass --aliases {output}.')
    elif proposals:
        remark("Add --output aliases.csv to write the proposals to a file.")


def _row(team: "Team") -> dict:
    first, last = team.span
    return {
        "pool": team.pool,
        "team": team.name,
        "matches": team.played,
        "first": first.date(),
        "last": last.date(),
        "competitions": sorted(team.competitions),
    }


def _print(rows: list[dict], proposals: "list[Proposal]") -> None:
    pools = sorted({row["pool"] for row in rows})
    for pool in pools:
        where = f" in {pool}" if len(pools) > 1 else ""
        listed = (
            (row["team"], _some(row["competitions"]), row["first"], row["last"], row["matches"])
            for row in rows
            if row["pool"] == pool
        )
        print_table(f"Teams{where}", ("Team", "Competitions", "First", "Last", "Matches"), listed, left=4)
        found = [
            (p.alias, p.team, "yes" if p.sure else "no", p.evidence) for p in proposals if p.pool == pool
        ]
        if found:
            print_table(f"Proposed aliases{where}", ("Alias", "Team", "Use", "Evidence"), found, left=4)
    if not proposals:
        remark("No two names look like one team's.")


def _some(names: list[str]) -> str:
    return ", ".join(names[:4]) + (f" and {len(names) - 4} more" if names[4:] else "")


def _write(path: Path, aliases: "list[Alias]", proposals: "list[Proposal]") -> None:
    """The aliases in force come first, so that the new file can replace the old."""
    from ..feeds.writing import write_csv

    rows = [(a.alias, a.team, a.pool, "yes", "already in use") for a in aliases]
    rows += [(p.alias, p.team, p.pool, "yes" if p.sure else "no", p.evidence) for p in proposals]
    try:
        write_csv(path, ("alias", "team", "pool", "use", "evidence"), rows)
    except OSError as error:
        raise click.ClickException(f"{path}: {error.strerror}") from None
