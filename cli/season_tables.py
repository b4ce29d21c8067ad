"""`formline season` for people."""

import click

from ..models.events import DEFAULT_POOL
from ..models.season.analysis import Pooled, SeasonAnalysis
from ..models.season.standings import Swap
from ..models.season.summary import Summary
from .output import print_table

_XI_COLUMNS = ("Matches", "ξ", "95% interval", "Mean ± 2σ", "κ")


def print_seasons(summary: Summary, top: int, bottom: int, with_standings: bool) -> None:
    places = ("Champion", f"Top {top}", f"Bottom {bottom}", f"Bottom {bottom} by κl + d")
    if with_standings:
        for season in summary.seasons:
            _print_standings(season)
            _print_changes(season, places)
    print_table(
        "What a draw is worth: ξ of a win, so a win is worth κ = 1/ξ draws",
        ("Season", "Teams", *_XI_COLUMNS),
        [(_name(season), season.teams, *_xi_cells(season)) for season in summary.seasons],
    )
    for season in summary.seasons:
        for note in _notes(season, with_standings):
            click.echo(f"{_name(season)}: {note}")
    if len(summary.seasons) > 1:
        click.echo()
        print_table(
            "Teams that lose their place in the three-point table, over all seasons",
            ("κ", *places),
            [(f"{c.kappa:.3g}", c.champion, c.top, c.bottom, c.bottom_by_worst) for c in summary.changes],
        )
        _print_pooled(summary)
        if not with_standings:
            click.echo("--standings prints each season's table.")


def _print_standings(season: SeasonAnalysis) -> None:
    digits = 0 if float(season.standings_kappa).is_integer() else 1
    print_table(
        f"{_name(season)}, with κ = {season.standings_kappa:.3g} points for a win",
        ("#", "Team", "W-D-L", "Goals", "κw + d", "κl + d", "# by κl + d", "# by wins", "# by losses"),
        [
            (
                row.position,
                row.team,
                f"{row.won}-{row.drawn}-{row.lost}",
                f"{row.goals_for}:{row.goals_against}",
                f"{row.points:.{digits}f}",
                f"{row.worst_points:.{digits}f}",
                row.worst_position,
                row.position_by_wins,
                row.position_by_losses,
            )
            for row in season.standings
        ],
        left=2,
    )


def _print_changes(season: SeasonAnalysis, places: tuple[str, ...]) -> None:
    def cell(swap: Swap) -> str:
        return f"{', '.join(swap.enter)} for {', '.join(swap.leave)}" if swap.leave else "-"

    print_table(
        "Places that change from the three-point table",
        ("κ", *places),
        [
            (f"{c.kappa:.3g}", *map(cell, (c.champion, c.top, c.bottom, c.bottom_by_worst)))
            for c in season.changes
        ],
        left=1 + len(places),
    )


def _print_pooled(summary: Summary) -> None:
    rows = [(_competition(c.pool, c.competition), c.pooled) for c in summary.competitions]
    if len(rows) > 1:
        rows.append(("All", summary.pooled))
    print_table(
        "Seasons pooled, with the chance that the better team wins, draws and loses",
        ("Competition", "Seasons", *_XI_COLUMNS, "Win", "Draw", "Loss"),
        [
            (name, p.seasons, *_xi_cells(p), *(_number(q, 2) for q in (p.q_win, p.q_draw, p.q_loss)))
            for name, p in rows
        ],
    )


def _xi_cells(estimate: SeasonAnalysis | Pooled) -> tuple[object, ...]:
    if (xi := estimate.xi) is None:
        return estimate.matches, "-", "-", "-", "-"
    moments = "-" if xi.sd is None else f"{xi.mean:.3f} ± {2 * xi.sd:.3f}"
    return (
        estimate.matches,
        f"{xi.median:.3f}",
        f"{xi.low:.3f} to {xi.high:.3f}",
        moments,
        _number(estimate.kappa, 1),
    )


def _notes(season: SeasonAnalysis, with_order: bool) -> list[str]:
    notes = []
    if not season.balanced:
        fewest, most = season.meetings
        times = f"{fewest} to {most} times" if fewest < most else "once" if most == 1 else f"{most} times"
        notes.append(f"unbalanced: two teams met {times}, not twice")
    if season.reason:
        notes.append(
            season.reason + ("" if season.error is None else f"; Monte Carlo error {season.error:.4f}")
        )
    if with_order and season.best_order:
        agreeing = f"{season.best_consistency} of the {season.matches - season.draws} wins"
        found = (
            f"at best {agreeing} agree with an order; {int(season.optimal_orders):,} reach that, such as"
            if season.optimal_orders
            else f"{agreeing} agree with the best order found:"
        )
        notes.append(f"{found} {', '.join(season.best_order)}")
    return notes


def _name(season: SeasonAnalysis) -> str:
    return f"{_competition(season.pool, season.competition)} {season.season}"


def _competition(pool: str, competition: str) -> str:
    return competition if pool == DEFAULT_POOL else f"{pool}/{competition}"


def _number(value: float | None, digits: int) -> str:
    return "-" if value is None else f"{value:.{digits}f}"
