"""A backtest as one HTML page that needs no network."""

from collections import Counter
from html import escape
from itertools import cycle

import numpy as np
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from ..models.system import Floats
from ..state.backtest import Backtest
from ..state.fixtures import DAY
from ..state.ratings import NAMES, published
from ..state.timeline import sides
from . import scoreboard

_COLOURS = ("#c2410c", "#1d4ed8", "#0f766e", "#a21caf", "#ca8a04", "#111827", "#0891b2", "#65a30d")
_GREYS = ("#9ca3af", "#4b5563")
_POINTS, _TEAMS_SHOWN, _COMPETITIONS_SHOWN = 1500, 6, 12
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #111827; max-width: 68rem; margin: auto; padding: 1rem }
h1 { margin-bottom: 0 } h2 { margin: 2.5rem 0 .5rem } p { color: #4b5563; margin: .4rem 0; max-width: 50rem }
.table { overflow-x: auto; margin: .8rem 0 } table { border-collapse: collapse; width: 100% }
caption { text-align: left; font-weight: 600; padding: .3rem 0 } summary { cursor: pointer; padding: .2rem 0 }
th, td { padding: .3rem .6rem; text-align: right; border-bottom: 1px solid #e5e7eb; white-space: nowrap }
th { color: #4b5563; font-weight: 500 } td { font-variant-numeric: tabular-nums }
th:first-child, td:first-child { text-align: left; padding-left: 0 } details caption { display: none }
"""


def page(run: Backtest) -> str:
    summary = run.summary
    days = run.forecasts[0].date, run.forecasts[-1].date
    parts = [
        "<h1>Backtest</h1>",
        f"<p>{summary.finished:,} matches from {days[0]} to {days[1]}, replayed through the live engine.</p>",
        *(f"<p>{escape(caveat)}</p>" for caveat in scoreboard.caveats(summary)),
    ]
    if scoreboard.has_bets(summary):
        parts += ["<h2>Profit</h2>", _table(scoreboard.strategies(summary)), _html(_profit(run))]
        parts += [
            f"<details><summary>{escape(table.title)}</summary>{_table(table)}</details>"
            for table in scoreboard.breakdowns(summary, controls=True)
        ]
    parts += [
        "<h2>Forecasts</h2>",
        _table(scoreboard.forecasts(summary)),
        "<p>Calibration: outcomes should come as often as was forecast. Bars are 95% intervals.</p>",
        _html(_calibration(run)),
        "<h2>Ratings</h2><p>The best-rated teams of each competition's latest season.</p>",
        _html(_ratings(run, float(np.datetime64(days[0], "D").astype(float)))),
    ]
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>formline backtest</title>'
        '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">'
        f"<style>{_STYLE}</style><script>{get_plotlyjs()}</script><body>{''.join(parts)}</body></html>"
    )


def _table(table: scoreboard.Table) -> str:
    head = "".join(f"<th>{escape(column)}</th>" for column in table.columns)
    body = "".join(f"<tr>{''.join(f'<td>{escape(cell)}</td>' for cell in row)}</tr>" for row in table.rows)
    caption = f"<caption>{escape(table.title)}</caption>"
    return f'<div class="table"><table>{caption}<tr>{head}</tr>{body}</table></div>'


def _label(text: str) -> str:
    """Plotly reads some tags in a label as markup, and entities as the characters they stand for."""
    return escape(text, quote=False)


def _html(figure: go.Figure) -> str:
    figure.update_layout(
        template="plotly_white",
        font={"family": "system-ui, sans-serif"},
        height=430,
        margin={"l": 10, "r": 10, "t": 40, "b": 10},
        legend={"orientation": "h", "y": -0.18},
        hoverlabel={"namelength": -1},
    )
    return figure.to_html(full_html=False, include_plotlyjs=False, config={"displayModeBar": False})


def _line(days: Floats, values: Floats, name: str, colour: str, dash: str = "solid") -> go.Scatter:
    kept = np.unique(np.linspace(0, len(days) - 1, min(_POINTS, len(days))).astype(int))
    style = {"color": colour, "width": 1.6, "dash": dash}
    return go.Scatter(
        x=days[kept] * DAY * 1000, y=values[kept].round(3), name=_label(name), mode="lines", line=style
    )


def _profit(run: Backtest) -> go.Figure:
    figure = go.Figure(layout={"xaxis": {"type": "date"}, "yaxis": {"title": "Running profit, in units"}})
    colours, greys = cycle(_COLOURS), cycle(_GREYS)
    for name in run.summary.strategies:
        is_control = name.startswith("control")
        colour = next(greys if is_control else colours)
        if rows := [
            (bet.kickoff.timestamp(), bet.profit, bet.clv or 0.0) for bet in run.bets if bet.strategy == name
        ]:
            seconds, profit, clv = np.array(rows).T
            figure.add_trace(_line(seconds / DAY, profit.cumsum(), name, colour))
            if clv.any() and not is_control:
                figure.add_trace(
                    _line(seconds / DAY, clv.cumsum(), f"{name}, by the closing line", colour, "dot")
                )
    return figure


def _calibration(run: Backtest) -> go.Figure:
    x_axis = {"title": "Forecast", "tickformat": ".0%", "range": [0, 1]}
    figure = go.Figure(
        layout={"xaxis": x_axis, "yaxis": {"title": "Observed less forecast", "tickformat": "+.0%"}}
    )
    figure.add_hline(0, line={"color": _GREYS[0], "width": 1})
    for (name, score), colour in zip(run.summary.models.items(), cycle(_COLOURS)):
        # A handful of forecasts would set the scale, and say nothing.
        least = min(100, max(one.count for one in score.calibration) / 10)
        rows = [(one.forecast, one.observed, one.count) for one in score.calibration if one.count >= least]
        said, came, count = np.array(rows).T
        bars = {"array": 1.96 * np.sqrt(said * (1 - said) / count), "thickness": 0.7, "width": 0}
        figure.add_scatter(
            x=said,
            y=came - said,
            error_y=bars,
            name=name,
            mode="lines+markers",
            line={"color": colour, "width": 1.6},
            visible="legendonly" if name.startswith("elo") else True,
        )
    return figure


def _ratings(run: Backtest, first_day: float) -> go.Figure:
    ratings, history = run.engine.ratings, run.engine.history
    start = ratings.timeline.first_on_or_after(first_day)
    matches, before = ratings.timeline.matches[start:], ratings.timeline.before[start:]
    teams, figure, views = sides(matches), go.Figure(layout={"xaxis": {"type": "date"}}), []
    for competition, _ in sorted(Counter(matches["competition"].tolist()).most_common(_COMPETITIONS_SHOWN)):
        season = matches["season"][matches["competition"] == competition][-1]
        members = np.unique(sides(matches[matches["season"] == season]))
        best = members[np.argsort(-published(ratings.table[members])[:, NAMES.index("pi")])[:_TEAMS_SHOWN]]
        for rating in ("pi", "informed"):
            for team, colour in zip(best.tolist(), _COLOURS, strict=False):
                own = np.flatnonzero(teams == team)
                after = np.concatenate((before[own[1:] // 2, own[1:] % 2], ratings.table[[team]]))
                values = published(after)[:, NAMES.index(rating)]
                figure.add_trace(_line(matches["day"][own // 2], values, history.teams.names[team], colour))
            views += [f"{history.competitions.values[competition][1]}: {rating}"] * len(best)
    buttons = [
        {"label": _label(view), "method": "restyle", "args": [{"visible": [one == view for one in views]}]}
        for view in dict.fromkeys(views)
    ]
    figure.plotly_restyle({"visible": [view == views[0] for view in views]})
    return figure.update_layout(updatemenus=[{"buttons": buttons, "x": 0, "xanchor": "left", "y": 1.12}])
