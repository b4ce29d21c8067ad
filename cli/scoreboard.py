"""A backtest's summary as tables of text, for the terminal and the report alike."""

from typing import NamedTuple

from ..models.betting.evaluation import Returns, Summary

_RETURNS = ["bets", "profit", "return", "95% interval", "closing-line value", "drawdown"]


class Table(NamedTuple):
    title: str
    columns: list[str]
    rows: list[list[str]]


def _percent(value: float | None) -> str:
    return "–" if value is None else f"{value:+.1%}"


def _cells(one: Returns) -> list[str]:
    interval = f"{_percent(one.roi_low)} to {_percent(one.roi_high)}" if one.bets else "–"
    return [
        f"{one.bets:,}",
        f"{one.profit:+,.1f}",
        _percent(one.roi),
        interval,
        _percent(one.clv),
        f"{one.drawdown:,.1f}",
    ]


def forecasts(summary: Summary) -> Table:
    market = summary.models.get("market")
    return Table(
        f"Forecasts of the same {summary.matches:,} matches (lower is better)",
        ["model", "RPS", "against the market", "log-loss", "calibration error"],
        [
            [
                name,
                f"{score.rps:.4f}",
                f"{score.rps - market.rps:+.4f}" if market and score is not market else "–",
                f"{score.log_loss:.4f}",
                f"{score.calibration_error:.2%}",
            ]
            for name, score in summary.models.items()
        ],
    )


def strategies(summary: Summary) -> Table:
    rows = [[name, *_cells(score)] for name, score in summary.strategies.items()]
    return Table("Bets of one unit at the best price", ["strategy", *_RETURNS], rows)


def breakdowns(summary: Summary, controls: bool) -> list[Table]:
    return [
        Table(f"{name} by {label}", [label, *_RETURNS], [[part, *_cells(one)] for part, one in parts.items()])
        for name, score in summary.strategies.items()
        for label, parts in (("season", score.seasons), ("competition", score.competitions))
        if len(parts) > 1 and (controls or not name.startswith("control"))
    ]


def has_bets(summary: Summary) -> bool:
    return any(score.bets for score in summary.strategies.values())


def tables(summary: Summary) -> list[Table]:
    """The totals come last, where a terminal leaves them in view."""
    betting = [strategies(summary)] if has_bets(summary) else []
    return [*breakdowns(summary, controls=False), forecasts(summary), *betting]


def caveats(summary: Summary) -> list[str]:
    notes = []
    if left_out := summary.finished - summary.matches:
        notes.append(
            f"{left_out:,} matches are not scored, since a model or the market had no forecast for them."
        )
    if not has_bets(summary):
        return [*notes, "No bet was placed. Bets need prices from before kick-off."]
    notes += [
        "The controls use no ratings and learn nothing: one backs every favourite, and the other any price "
        "that beats the average by the minimum edge.",
        "The best listed price cannot always be had. An interval that spans zero shows no edge.",
    ]
    if all(score.clv is None for score in summary.strategies.values()):
        notes.append("There is no closing-line value, since no match has prices from after its bet.")
    else:
        notes.append(
            "Closing-line value is what the bets were worth if the closing line was right. It is not profit."
        )
    return notes
