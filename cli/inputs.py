"""The FILE… argument and the reader options, for every command that reads files.

Exit status: 0 if every row was used, 3 if the command finished without some refused rows, and 1 if a
file could not be read or --strict met a refused row, in which case the command did nothing.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import wraps
from itertools import takewhile
from typing import TYPE_CHECKING, Any, cast

import click

from .output import progress, remark

if TYPE_CHECKING:
    from datetime import datetime

    from ..feeds import Report
    from ..models.diaries import Team
    from ..models.events import Alias, Event

ROWS_REFUSED = 3
_MAX_LISTED = 20
_MAX_PRICES_LISTED = 5

Command = Callable[..., Any]


@dataclass
class Inputs:
    """The files that a command was given, and how to read them."""

    files: Sequence[str]
    aliases: Sequence[str] = ()
    strict: bool = False
    #: Fields of `feeds.Options`.
    options: dict[str, Any] = field(default_factory=dict)
    #: What became of the rows, once `events` has run.
    report: "Report | None" = None

    @property
    def pool(self) -> str:
        """The pool that --pool names, or the default one."""
        from ..models.events import DEFAULT_POOL

        return self.options.get("pool", DEFAULT_POOL)

    def events(self, odds: bool = True, now: "datetime | None" = None, advise: bool = True) -> "list[Event]":
        """Reads everything, aliases first, and tells the user what was left out.

        `now` is the time of sending (see `feeds.Options`). `advise` also points out doubtful team names.
        """
        from ..feeds import FeedError, Options, Report
        from ..feeds.reading import find_sources, read_each
        from ..models.events import Alias

        try:
            options = Options(odds=odds, now=now, **self.options)
        except ValueError as error:
            raise click.UsageError(str(error)) from None
        self.report = report = Report()
        try:
            events = list(read_each(find_sources(self.aliases, report), replace(options, columns={}), report))
            if not all(type(event) is Alias for event in events):
                raise click.UsageError("--aliases takes a file of aliases, with the columns alias and team")
            events += read_each(progress(find_sources(self.files, report), "Reading"), options, report)
        except FeedError as error:
            raise click.ClickException(str(error)) from None
        if Alias in set(map(type, events)):
            events.sort(key=lambda event: type(event) is not Alias)
        self._tell(report)
        if advise:
            _advise(events)
        return events

    def _tell(self, report: "Report") -> None:
        for lines, limit in (
            (report.notes, _MAX_LISTED),
            (report.bad_prices, _MAX_PRICES_LISTED),
            (report.refused, len(report.refused) if self.strict else _MAX_LISTED),
        ):
            for line in lines[:limit]:
                remark(str(line))
            if len(lines) > limit:
                hint = " (--strict lists them all)" if lines is report.refused else ""
                remark(f"… and {len(lines) - limit:,} more{hint}")
        if report.files:
            remark(report.summary())
        if report.refused and self.strict:
            raise click.ClickException("rows were refused and --strict is set, so nothing was done")
        if report.refused and not report.read:
            raise click.ClickException("every row was refused")


def named_teams(events: "Sequence[Event]") -> "tuple[list[Team], list[Alias]]":
    """The teams that `events` name, and the aliases in force among them."""
    from ..models.diaries import teams_in
    from ..models.events import Alias
    from ..state.teams import Teams

    names = Teams()
    for alias in takewhile(lambda event: type(event) is Alias, events):
        names.add_alias(cast(Alias, alias))
    names.resolve()
    return teams_in(
        events, lambda pool, name: names.names[names.team[names.add(pool, name)]]
    ), names.aliases()


def _advise(events: "Sequence[Event]") -> None:
    from ..models.events import Quote
    from ..models.proposals import propose

    teams, _ = named_teams(events)
    remarks = []
    if doubles := [f'"{p.alias}" and "{p.team}"' for p in propose(teams, unlike_names=False) if p.sure]:
        remarks.append(f"These look like one team under two names: {_some(doubles)}.")
    unrated = [team for team in teams if not team.has_results]
    # With no results at all this is a feed of odds, whose teams only the worker can know.
    quoted = [f'"{t.name}"' for t in unrated if any(type(event) is Quote for event in t.events)]
    if quoted and len(unrated) < len(teams):
        remarks.append(f"Quotes name teams that have no results here: {_some(quoted)}.")
    if remarks:
        remark(
            "\n".join(
                [*remarks, "`formline teams FILE… --output aliases.csv` proposes aliases for --aliases."]
            )
        )


def _some(items: Sequence[str]) -> str:
    return "; ".join(items[:3]) + (f"; and {len(items) - 3} more" if items[3:] else "")


def _columns(_: click.Context, __: click.Parameter, pairs: Sequence[str]) -> dict[str, str]:
    if not all("=" in pair for pair in pairs):
        raise click.BadParameter("write it as ROLE=HEADER, such as home=Hosts")
    split = (pair.partition("=") for pair in pairs)
    return {role.strip().lower().replace("-", "_"): header for role, _, header in split}


_PATH = click.Path(allow_dash=True, readable=False)
_READER_OPTIONS = (
    click.option(
        "--aliases",
        multiple=True,
        type=_PATH,
        metavar="FILE",
        help="Team aliases, as `formline teams` writes.",
    ),
    click.option("--strict", is_flag=True, help="Do nothing if any row is refused."),
    click.option(
        "--date-order",
        type=click.Choice(["dmy", "mdy", "ymd"], case_sensitive=False),
        help="How to read dates such as 01/02/03.",
    ),
    click.option(
        "--column",
        "columns",
        multiple=True,
        metavar="ROLE=HEADER",
        callback=_columns,
        help="Name a column: date, time, home, away, score, home_goals, away_goals, …",
    ),
    click.option(
        "--timezone", metavar="ZONE", help="The zone of local kick-off times, such as Europe/Madrid."
    ),
    click.option("--pool", metavar="NAME", help="The pool of these teams, such as women."),
    click.option("--competition", metavar="NAME", help="The competition, in place of what the files say."),
    click.option("--season", metavar="NAME", help="The season, in place of what the files say."),
)
_PASSED_ON = ("date_order", "columns", "timezone", "pool", "competition", "season")


def _with_inputs(command: Command, *file_parameters: Callable[[Command], Command]) -> Command:
    @wraps(command)
    def run(*args: Any, files: Sequence[str], aliases: Sequence[str], strict: bool, **kwargs: Any) -> None:
        options = {name: value for name in _PASSED_ON if (value := kwargs.pop(name))}
        inputs = Inputs([*files, *kwargs.pop("more_files", ())], aliases, strict, options)
        command(*args, inputs=inputs, **kwargs)
        if inputs.report and inputs.report.refused:
            raise click.exceptions.Exit(ROWS_REFUSED)

    for parameter in reversed((*file_parameters, *_READER_OPTIONS)):
        parameter(run)
    return run


def file_inputs(command: Command) -> Command:
    """Adds FILE… and the reader options, and passes them to the command as `inputs`."""
    return _with_inputs(
        command, click.argument("files", nargs=-1, required=True, type=_PATH, metavar="FILE…")
    )


def optional_file_inputs(command: Command) -> Command:
    """As `file_inputs`, but `inputs.files` may be empty. The command may then set it."""
    return _with_inputs(command, click.argument("files", nargs=-1, type=_PATH, metavar="[FILE…]"))


def option_file_inputs(flag: str, help: str, required: bool = True) -> Callable[[Command], Command]:
    """As `file_inputs`, for `--history FILE…`. Put it below the command's own arguments.

    A click option takes one value, so the files after the first arrive as trailing arguments.
    """
    return lambda command: _with_inputs(
        command,
        click.option(flag, "files", multiple=True, required=required, type=_PATH, metavar="FILE…", help=help),
        click.argument("more_files", nargs=-1, type=_PATH, metavar=""),
    )
