"""Output messages as one line each, for people."""

from typing import Any

Message = dict[str, Any]


def _score(match: Message) -> str:
    if match.get("status", "finished") != "finished":
        return f"{match['home']} v {match['away']} {match['status']}"
    return f"{match['home']} {match['home_goals']}-{match['away_goals']} {match['away']}"


def _rating(update: Message) -> str:
    if update["merged_into"]:
        return f"{update['team']} is now {update['merged_into']}"
    ratings, change, match = update["ratings"], update["change"], update["match"]
    cause = "" if update["cause"] == "result" else "correction: " if match else "correction"
    return (
        f"{update['team']:<28} pi {ratings['pi']:+.3f} ({change['pi']:+.3f})  "
        f"Elo {ratings['elo_g']:4.0f} ({change['elo_g']:+3.0f})  {cause}{_score(match) if match else ''}"
    )


def _bet(bet: Message) -> str:
    return "{strategy}: {home} v {away}, {outcome} at {odds:.2f} ({bookmaker})".format_map(bet)


def _signal(signal: Message) -> str:
    if signal["status"] != "open":
        return f"{_bet(signal)} withdrawn: {signal['reason']}"
    return f"{_bet(signal)}, edge {signal['edge']:+.1%}, stake {signal['stake']:.1%}"


def _settlement(bet: Message) -> str:
    value = "" if bet["clv"] is None else f", closing-line value {bet['clv']:+.1%}"
    return f"{_bet(bet)} {bet['status']}, profit {bet['profit']:+.2f}{value}"


def interval(xi: Message) -> str:
    return f"ξ {xi['median']:.3f} (95% from {xi['low']:.3f} to {xi['high']:.3f})"


def _season(season: Message) -> str:
    name = f"{season['competition']} {season['season']}: {season['teams']} teams, {season['matches']} matches"
    if not (xi := season["xi"]):
        return f"{name}, {season['reason']}"
    return f"{name}, {interval(xi)}"


def _rejection(rejection: Message) -> str:
    return f"{rejection['topic']}[{rejection['partition']}]@{rejection['offset']}: {rejection['reason']}"


DESCRIBERS = {
    "ratings.updated": _rating,
    "bets.signals": _signal,
    "bets.settled": _settlement,
    "seasons.analysed": _season,
    "events.rejected": _rejection,
}


def line(topic: str, message: Message) -> str:
    """`topic` is a name without the prefix. Control characters never reach the terminal."""
    return "".join(c if c.isprintable() else "\ufffd" for c in DESCRIBERS[topic](message))
