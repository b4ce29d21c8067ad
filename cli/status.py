"""`formline status`"""

import click

from .output import json_option, print_json, print_table
from .running import with_broker


@click.command("status")
@json_option
def command(as_json: bool) -> None:
    """Show topics, lag, the ledger's size, the last result and the seasons that await analysis."""
    from ..streams.inspecting import status

    now = with_broker(status)
    if as_json:
        print_json(now)
    else:
        rows = [
            (t.topic, t.partitions or "missing", f"{t.records:,}", "" if t.lag is None else f"{t.lag:,}")
            for t in now.topics
        ]
        print_table("Topics", ["topic", "partitions", "records", "lag"], rows)
        click.echo(f"Ledger: {now.ledger_records:,} records, {now.matches:,} matches")
        if last := now.last_result:
            score = f"{last.home} {last.home_goals}-{last.away_goals} {last.away}"
            click.echo(f"Last result: {score} ({last.competition}, {last.kickoff:%Y-%m-%d %H:%M} UTC)")
        if now.pending_seasons is not None:
            pending = [f"{season['competition']} {season['season']}" for season in now.pending_seasons]
            click.echo(f"Pending seasons: {', '.join(pending) or 'none'}")
    if now.redis_error:
        raise click.ClickException(now.redis_error)
