"""`formline predict`"""

from datetime import datetime
from typing import TYPE_CHECKING

import click

from .inputs import Inputs, option_file_inputs
from .output import json_option, print_json, print_table, remark

if TYPE_CHECKING:
    from ..state.prediction import Prediction


@click.command("predict")
@click.argument("home")
@click.argument("away")
@option_file_inputs("--history", "The results, and any odds, to learn from.")
@click.option("--neutral", is_flag=True, help="The match is at a neutral venue.")
@click.option(
    "--model",
    "models",
    multiple=True,
    type=click.Choice(["pi", "elo_b", "elo_g", "results", "informed"]),
    help="Show only this model.",
)
@click.option(
    "--date",
    "day",
    type=click.DateTime(["%Y-%m-%d"]),
    metavar="DATE",
    help="The day of the match; only earlier days are learnt from. [default: just after the history]",
)
@json_option
def command(
    home: str,
    away: str,
    inputs: Inputs,
    neutral: bool,
    models: tuple[str, ...],
    day: datetime | None,
    as_json: bool,
) -> None:
    """Forecast a match: probabilities, fair odds, expected goals and likely scores."""
    from ..models.events import Result
    from ..settings import rating_parameters
    from ..state.engine import Engine
    from ..state.prediction import predict
    from ..state.ratings import MODELS

    parameters, events = rating_parameters(), inputs.events(odds=not models or "informed" in models)
    if day:
        events = [event for event in events if type(event) is not Result or event.kickoff.date() < day.date()]
    ratings = Engine.of(events, parameters).ratings
    if not len(ratings.timeline):
        raise click.ClickException(
            "no finished match to learn from" + (f" before {day:%Y-%m-%d}" if day else "")
        )
    pools = [pool for pool in ratings.history.teams.pools.values if ratings.find(pool, home) is not None]
    pool = pools[0] if len(pools) == 1 and "pool" not in inputs.options else inputs.pool
    try:
        prediction = predict(
            ratings, home, away, day and day.date(), pool=pool, neutral=neutral, models=models or MODELS
        )
    except ValueError as error:
        raise click.ClickException(str(error)) from None
    if as_json:
        print_json(prediction)
    else:
        _show(prediction)


def _show(prediction: "Prediction") -> None:
    from msgspec.structs import astuple

    rows, scores = [], []
    for model, forecast in prediction.models.items():
        if forecast is None:
            remark(f"{model} has seen too few matches to say.")
            continue
        goals = forecast.expected_goals
        rows.append(
            [
                model,
                *(f"{chance:.1%}" for chance in astuple(forecast.probabilities)),
                " / ".join(f"{price:.2f}" for price in astuple(forecast.fair_odds)),
                f"{goals.home:.2f} - {goals.away:.2f}" if goals else "",
            ]
        )
        if forecast.likely_scores:
            scores.append(
                [model, *(f"{s.home}-{s.away} {s.probability:.0%}" for s in forecast.likely_scores)]
            )
    home, away = prediction.home, prediction.away
    title = (
        f"{home.team} v {away.team}, {prediction.kickoff:%Y-%m-%d}" + ", neutral venue" * prediction.neutral
    )
    if rows:
        print_table(title, ["model", "home", "draw", "away", "fair odds", "expected goals"], rows)
    if scores:
        print_table("Likely scores", ["model", *map(str, range(1, len(scores[0])))], scores)
    for team in (home, away):
        if team.provisional:
            remark(f"{team.team} is new to its league, so its rating is provisional.")
