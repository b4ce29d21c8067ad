"""The filter on team strength behind `results` and `informed`.

Strength is in log goals: a team one unit stronger expects about e times its opponent's goals. A match may
change only two rows, so what belongs to a league (its level, goal rate and home advantage) is carried
in each team's row and averaged between opponents. docs/models.md gives the reasoning.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numba import njit

from .system import IMAGINED, Floats, Matches

WIDTH = 13
(
    STRENGTH,
    VARIANCE,  # of the strength
    USUAL,  # the team's settled strength, to which its form returns
    STATURE,  # its strength over years, which tells of its means
    LEVEL,  # the mean strength of its league
    TEMPO,  # the log of a side's goals in its even matches
    HOME,  # home advantage
    DAY,  # of its last match
    OPENED,  # the day of its season's first match
    POINTS,  # its league points a match since then
    PLAYED,  # matches since it appeared, changed league or came back
    LEAGUE,  # the label of the competition that it mostly plays in
    TIES,  # its matches in LEAGUE less its others, since its last break; negative just after one
) = range(WIDTH)

REGULAR, MOST_TIES = 8.0, 16.0  # the TIES that make a team a league side, and their cap
UNDECIDED = -4.0  # after a break, so many cup ties may pass before a league side's league is known
BREAK_DAYS, SUMMER_DAYS, ABSENCE_DAYS = 40.0, 80.0, 300.0
SEASON_DAYS, DAYS_A_MATCH = 280.0, 6.5
WINTER_DAYS = 75.0  # a shorter break in the middle of a season does not end it
#: The points a match of a team that fights relegation and of one with nothing to play for, and their spread.
THREATENED, SAFE, POINTS_SPREAD = 1.06, 1.3, 0.14
DIVISION_GAP = 0.5  # the usual difference in strength between neighbouring divisions
MEAN_SHORTFALL = 0.05  # every team pays back `rebuilding` on this much, so that ratings do not inflate
PROVISIONAL_MATCHES = 10


class Parameters(NamedTuple):
    """Fitted by benchmarks/fit_forecasts.py, on matches before July 2012."""

    new_variance: float = 0.0659  # of a new team
    max_variance: float = 0.846  # also of a new team whose first opponent is in no league
    new_deficit: float = 0.209  # how far below its opponent's league a new team starts
    match_variance: float = 0.000768  # added by each match
    year_variance: float = 0.0192  # added by a year outside league football
    break_variance: float = 0.00284  # added by a summer
    move_variance: float = 0.0039  # added by a change of league, or an absence
    shock: float = 0.576  # how far a surprising score raises the variance
    match_shrink: float = 0.0195  # the share of form that a match takes back
    break_shrink: float = 0.969  # and a summer
    rebuilding: float = 0.293  # how far a summer lifts a weak team towards its league's level
    absence_shrink: float = 0.303  # how far a team that comes back is taken for a new one
    move_caution: float = 0.36  # the share of DIVISION_GAP assumed between leagues not yet told apart
    usual_rate: float = 0.18
    stature_rate: float = 0.00975
    stature_pull: float = 0.0767  # how far a summer takes a team back towards its stature
    stature_move: float = 0.678  # and a change of league
    urgency: float = 0.144  # what a fight against relegation adds to strength, at the end of a season
    comfort: float = 0.225  # what mid-table takes away
    level_rate: float = 0.181
    tempo_rate: float = 0.0161
    tempo_mixing: float = 0.0147
    home_rate: float = 0.0103
    home_mixing: float = 0.144
    win_weight: float = 0.346  # what a win counts for beyond its goals
    open_discount: float = 0.129  # how much less a margin counts in a match of many goals
    dominance: float = 0.221  # how much faster than strength the gap grows at the top of a league
    early_home: float = 0.0356  # the home advantage that is missing early in a season
    draw_width: float = 0.683
    gap_draws: float = 0.053  # how the draw's band widens in a mismatch
    slope: float = 1.37  # log-odds for a unit of strength
    caution: float = 1.35  # how far uncertainty flattens a forecast
    outlier: float = 9.28  # the most that a score can count for, in standard deviations


class Market(NamedTuple):
    """What `informed` adds to Parameters. They act only on matches that had prices."""

    market_weight: float = 155.0  # 1 / the variance of the market's error on the gap
    market_scale: float = 0.974  # how much of the market's gap is believed
    market_motivation: float = 0.456  # how much of the teams' motivation the prices allow for
    market_variance: float = 0.000337  # added before each price
    market_goals: float = 0.0261  # what a score still teaches after the price
    market_home_rate: float = 0.0924
    market_tempo_rate: float = 0.0287
    market_usual_rate: float = 0.0451


# Steps are called only from `fold` and `foresee`, and cached inside them. Without wrappers for Python
# they compile much sooner.
_UNWRAPPED: Any = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_step = njit(error_model="numpy", **_UNWRAPPED)


@_step
def _in_league(ties: float) -> bool:
    return ties < 0 or ties >= REGULAR


@_step
def _age(table: Floats, team: int, opponent: tuple[float, ...], match: Any, p: Parameters) -> None:
    """Brings a team's row up to a match: its debut, or the time since its last one."""
    row = table[team]
    level, tempo, home, played, league, ties = opponent
    if row[PLAYED] == 0:
        row[LEVEL], row[TEMPO], row[HOME] = level, tempo, home
        established = played >= PROVISIONAL_MATCHES
        row[OPENED] = row[DAY] = match["day"]
        row[STRENGTH] = row[USUAL] = row[STATURE] = level - established * p.new_deficit
        if established and not _in_league(ties):
            row[VARIANCE] = p.max_variance
        return
    days = max(match["day"] - row[DAY], 0.0)
    is_winter = days < WINTER_DAYS and 0.3 < (row[DAY] - row[OPENED]) / SEASON_DAYS < 0.7
    if days > BREAK_DAYS and not is_winter:
        row[OPENED] = match["day"]
    variance, shrink, step, summers = p.match_variance, p.match_shrink, 0.0, 0.0
    if not _in_league(row[TIES]):
        variance += p.year_variance * days / 365
        if days > BREAK_DAYS:
            row[TIES] = 0
    elif days > BREAK_DAYS:
        row[TIES], summers = UNDECIDED, min(days / SUMMER_DAYS, 1.0)
        variance += p.break_variance * math.sqrt(days / SUMMER_DAYS)
        shrink = p.break_shrink * summers
    moved = row[LEAGUE] != league == match["competition"] and _in_league(ties)
    if row[TIES] < 0 and (moved or days > ABSENCE_DAYS):
        if days > ABSENCE_DAYS:
            step = p.absence_shrink * (level - p.new_deficit - row[USUAL])
        else:
            # A team leaves a league by the top or the bottom, so its place says which way it went.
            # Until earlier moves have set the two leagues apart, assume some of the usual gap.
            up = np.sign(row[STRENGTH] - row[LEVEL])
            step = -up * p.move_caution * max(DIVISION_GAP - up * (level - row[LEVEL]), 0.0)
        step += p.stature_move * (row[STATURE] - row[USUAL])
        variance, shrink = variance + p.move_variance, 1.0  # form does not survive a move
        row[LEVEL], row[TEMPO], row[PLAYED], row[LEAGUE], row[TIES] = level, tempo, 0, league, REGULAR
    else:
        step = summers * p.rebuilding * max(row[LEVEL] - row[USUAL], 0.0)
        step += summers * p.stature_pull * (row[STATURE] - row[USUAL])
    step -= summers * p.rebuilding * MEAN_SHORTFALL
    row[STRENGTH] += shrink * (row[USUAL] - row[STRENGTH]) + step
    row[USUAL] += step
    row[VARIANCE] = min(row[VARIANCE] + variance, p.max_variance)
    row[DAY] = match["day"]


@_step
def _as_opponent(table: Floats, team: int) -> tuple[float, ...]:
    row = table[team]
    return row[LEVEL], row[TEMPO], row[HOME], row[PLAYED], row[LEAGUE], row[TIES]


@_step
def _meet(table: Floats, host: int, guest: int, match: Any, p: Parameters) -> None:
    hosts, guests = _as_opponent(table, host), _as_opponent(table, guest)
    _age(table, host, guests, match, p)
    _age(table, guest, hosts, match, p)


@_step
def _motivation(table: Floats, team: int, p: Parameters) -> float:
    """Through a season's second half, teams near relegation do better and those in mid-table worse."""
    progress = (table[team, DAY] - table[team, OPENED]) / SEASON_DAYS
    if not (0.5 < progress < 1.15 and table[team, TIES] >= REGULAR):
        return 0.0
    threatened = math.exp(-(((table[team, POINTS] - THREATENED) / POINTS_SPREAD) ** 2))
    safe = math.exp(-(((table[team, POINTS] - SAFE) / POINTS_SPREAD) ** 2))
    return min(2 * progress - 1, 1.0) * (p.urgency * threatened - p.comfort * safe)


@_step
def _force(table: Floats, team: int, p: Parameters) -> float:
    """Strength as it tells in a match. Teams differ more at the top of a league than at the bottom."""
    distance = min(abs(table[team, STRENGTH] - table[team, LEVEL]), 1.0) * _in_league(table[team, TIES])
    return table[team, STRENGTH] + p.dominance * distance * distance + _motivation(table, team, p)


@_step
def _expect(table: Floats, host: int, guest: int, neutral: bool, p: Parameters) -> tuple[float, ...]:
    """The gap in strength, the ordered logit's slope and draw width, and each side's expected goals."""
    is_early = _in_league(table[host, TIES]) and table[host, TIES] < MOST_TIES
    advantage = 0.0 if neutral else (table[host, HOME] + table[guest, HOME]) / 2 - is_early * p.early_home
    gap = min(max(_force(table, host, p) - _force(table, guest, p) + advantage, -6.0), 6.0)
    # Between Poisson scores, a lead's worth grows and a draw's chance falls with the root of the rate.
    root, ratio = math.exp((table[host, TEMPO] + table[guest, TEMPO]) / 4), math.exp(gap / 2)
    slope = p.slope * root / math.sqrt(1 + p.caution * (table[host, VARIANCE] + table[guest, VARIANCE]))
    width = p.draw_width / root * (1 + p.gap_draws * gap * gap)
    return gap, slope, width, root * root * ratio, root * root / ratio


@_step
def _outcomes(lead: float, width: float) -> tuple[float, float, float]:
    odds, band = math.exp(min(max(lead, -9.0), 9.0)), math.exp(min(width, 5.0))
    home, away = odds / (odds + band), 1 / (1 + odds * band)
    return home, 1 - home - away, away


@_step
def _observe(table: Floats, host: int, guest: int, score: float, information: float, extra: float) -> float:
    """The Kalman update for evidence on the gap, from its log-likelihood's slope and curvature.

    Returns the share of the error that the two strengths leave unexplained.
    """
    damping = 1 / (1 + information * (table[host, VARIANCE] + table[guest, VARIANCE]))
    for team, sign in ((host, 1.0), (guest, -1.0)):
        gain = table[team, VARIANCE] * damping
        table[team, STRENGTH] += sign * (gain + extra) * score
        table[team, VARIANCE] *= 1 - gain * information
    return damping


@_step
def _share(table: Floats, host: int, guest: int, column: int, step: float, mixing: float) -> None:
    """Moves both teams' values by `step`, and towards each other."""
    pull = mixing * (table[guest, column] - table[host, column])
    table[host, column] += step + pull
    table[guest, column] += step - pull


@_step
def _learn_from_prices(table: Floats, host: int, guest: int, match: Any, p: Parameters, m: Market) -> None:
    gap, slope, width, _, _ = _expect(table, host, guest, match["neutral"], p)
    home = math.log(match["market_home"] / (1 - match["market_home"]))
    away = math.log(match["market_away"] / (1 - match["market_away"]))
    gap -= (1 - m.market_motivation) * (_motivation(table, host, p) - _motivation(table, guest, p))
    error = min(max(m.market_scale * (home - away) / 2 / slope - gap, -2.0), 2.0)
    table[host, VARIANCE] += m.market_variance
    table[guest, VARIANCE] += m.market_variance
    unexplained = _observe(table, host, guest, m.market_weight * error, m.market_weight, 0.0)
    if not match["neutral"]:
        _share(table, host, guest, HOME, m.market_home_rate * error * unexplained, 0.0)
    wider = min(max(-(home + away) / 2 / width - 1, -0.5), 0.5)
    _share(table, host, guest, TEMPO, -m.market_tempo_rate * wider, 0.0)


@_step
def _learn_from_score(table: Floats, host: int, guest: int, match: Any, p: Parameters, extra: float) -> None:
    gap, slope, width, host_goals, guest_goals = _expect(table, host, guest, match["neutral"], p)
    home, _, away = _outcomes(gap * slope, width)
    margin, total = match["home_goals"] - match["away_goals"], host_goals + guest_goals
    error = margin - (host_goals - guest_goals)
    surprise = error * error / total
    for team in (host, guest):
        table[team, VARIANCE] *= max(1 + p.shock * table[team, VARIANCE] * (min(surprise, 10.0) - 1), 0.5)
    error /= math.sqrt(1 + surprise / (p.outlier * p.outlier))
    goals = match["home_goals"] + match["away_goals"]
    error *= ((total + 2) / (goals + 2)) ** p.open_discount
    error += p.win_weight * (1 - home if margin > 0 else away - 1 if margin < 0 else away - home)
    _observe(table, host, guest, error / 2, total / 4, extra)
    excess = min(goals / total - 1, 2.0)
    _share(table, host, guest, TEMPO, p.tempo_rate * excess, p.tempo_mixing)
    if not match["neutral"]:
        _share(table, host, guest, HOME, p.home_rate * error * 2 / total, p.home_mixing)


@_step
def _remember(
    table: Floats, team: int, match: Any, level: float, lead: int, usual_rate: float, p: Parameters
) -> None:
    table[team, PLAYED] += 1
    rate = max(usual_rate, 1 / (table[team, PLAYED] + 1))
    table[team, USUAL] += rate * (table[team, STRENGTH] - table[team, USUAL])
    table[team, STATURE] += p.stature_rate * (table[team, STRENGTH] - table[team, STATURE])
    ties, own = table[team, TIES], table[team, LEAGUE] == match["competition"]
    if own or not _in_league(ties):  # a cup tie says nothing of a league's level
        table[team, LEVEL] = level
    if own:
        table[team, TIES] = REGULAR + 1 if ties < 0 else min(ties + 1, MOST_TIES)
        rounds = 1 + (table[team, DAY] - table[team, OPENED]) / DAYS_A_MATCH
        table[team, POINTS] += (3 * (lead > 0) + (lead == 0) - table[team, POINTS]) / rounds
    elif ties == 0:
        table[team, LEAGUE], table[team, TIES] = match["competition"], 1
    else:
        table[team, TIES] -= np.sign(ties)


@njit(cache=True, nogil=True, error_model="numpy")
def fold(table: Floats, matches: Matches, before: Floats, parameters: Any, market: Any) -> None:
    p, m = Parameters(*parameters), Market(*market)
    for i in range(len(matches)):
        match = matches[i]
        host, guest = match["home"], match["away"]
        if len(before):
            for column in range(WIDTH):
                before[i, 0, column], before[i, 1, column] = table[host, column], table[guest, column]
        _meet(table, host, guest, match, p)
        priced = m.market_weight > 0 and 0 < match["market_home"] < 1 and 0 < match["market_away"] < 1
        if priced:
            _learn_from_prices(table, host, guest, match, p, m)
        _learn_from_score(table, host, guest, match, p, m.market_goals if priced else 0.0)
        level = (table[host, LEVEL] + table[guest, LEVEL]) / 2
        level += p.level_rate * ((table[host, STRENGTH] + table[guest, STRENGTH]) / 2 - level)
        lead = match["home_goals"] - match["away_goals"]
        for team, own in ((host, lead), (guest, -lead)):
            _remember(table, team, match, level, own, m.market_usual_rate if priced else p.usual_rate, p)


@njit(cache=True, nogil=True, error_model="numpy")
def foresee(pairs: Floats, matches: Matches, parameters: Any, out: Floats) -> None:
    """Fills `out` with H, D, A and expected goals. `pairs` is a copy of the home rows, then the away rows."""
    p = Parameters(*parameters)
    for host in range(len(matches)):
        match, guest = matches[host], host + len(matches)
        _meet(pairs, host, guest, match, p)
        if match["season"] == IMAGINED:
            pairs[host, OPENED] = pairs[guest, OPENED] = match["day"]
        gap, slope, width, out[host, 3], out[host, 4] = _expect(pairs, host, guest, match["neutral"], p)
        out[host, 0], out[host, 1], out[host, 2] = _outcomes(gap * slope, width)
