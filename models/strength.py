"""The `results` and `informed` systems: one filter on team strength, without and with earlier odds.

Strength is on the scale of log goals: a team one unit stronger expects e times its opponent's goals.
What belongs to a league (its goal rate, home advantage, draw rate and level) is carried in each team's
row and averaged between opponents, since a match may change only two rows. See docs/models.md.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numba import njit

from .system import UNKNOWN, Floats, Matches, RatingSystem

STRENGTH, VARIANCE, USUAL, LEVEL, TEMPO, HOME, DRAW, DAY, PLAYED, LEAGUE, TIES = range(11)
WIDTH = 11

BREAK_DAYS = 40.0  # longer than a winter break
ABSENCE_DAYS = 300.0  # a club that has missed a season
REGULAR = 20.0  # the TIES of a team that plays mostly in one competition
UNDECIDED = -4.0  # its TIES after a break: so many matches may pass before its league is known
PROVISIONAL_MATCHES = 10


class Parameters(NamedTuple):
    """Fitted by benchmarks/fit_forecasts.py on matches before July 2012."""

    new_variance: float = 0.262
    new_deficit: float = 0.283
    drift: float = 0.021
    match_drift: float = 0.000469
    break_variance: float = 0.0066
    move_variance: float = 0.00763
    break_shrink: float = 0.488
    move_shrink: float = 0.149
    absence_shrink: float = 0.113
    form_decay: float = 0.00938
    usual_rate: float = 0.0612
    level_rate: float = 0.306
    outlier: float = 9.84
    win_weight: float = 0.0917
    tempo_rate: float = 0.018
    tempo_mixing: float = 0.0167
    home_rate: float = 0.0112
    home_mixing: float = 0.14
    draw_rate: float = 0.00275
    draw_mixing: float = 0.25
    early_rate: float = 0.0661
    slope: float = 1.24
    caution: float = 0.661
    tempo_draws: float = 0.484
    gap_draws: float = 0.0401
    market_weight: float = 0.0
    market_drift: float = 0.000485
    market_scale: float = 0.962
    market_goals: float = 0.0129
    market_home_rate: float = 0.0428
    market_draw_rate: float = 0.133
    market_tempo_rate: float = 0.0157
    market_break: float = 0.00859
    market_usual: float = 0.0331


def check(parameters: Parameters) -> None:
    for name, value in parameters._asdict().items():
        if not 0 <= value <= 10000:
            raise ValueError(f"{name} must be from 0 to 10000")


@njit(cache=True, error_model="numpy")
def _age(table: Floats, team: int, opponent: int, match: Any, p: Parameters) -> None:
    """Brings a team's row up to the day of a match."""
    if table[team, PLAYED] == 0:
        if table[opponent, PLAYED] > 0:
            table[team, LEVEL] = table[opponent, LEVEL]
            deficit = p.new_deficit * min(table[opponent, PLAYED] / REGULAR, 1.0)
            table[team, STRENGTH] = table[team, USUAL] = table[team, LEVEL] - deficit
        return
    days = max(match["day"] - table[team, DAY], 0.0)
    table[team, VARIANCE] += p.drift * days / 365 + p.match_drift
    table[team, STRENGTH] += p.form_decay * (table[team, USUAL] - table[team, STRENGTH])
    if days > BREAK_DAYS and table[team, TIES] == REGULAR:
        table[team, TIES] = UNDECIDED
        table[team, VARIANCE] += p.break_variance
        table[team, STRENGTH] += p.break_shrink * (table[team, USUAL] - table[team, STRENGTH])
    if table[team, TIES] < 0:
        competition = match["competition"]
        moved = competition != UNKNOWN and table[team, LEAGUE] != competition == table[opponent, LEAGUE]
        if moved or days > ABSENCE_DAYS:
            level = table[opponent, LEVEL]
            shrink, target = (
                (p.absence_shrink, level - p.new_deficit) if days > ABSENCE_DAYS else (p.move_shrink, level)
            )
            table[team, STRENGTH] += shrink * (target - table[team, STRENGTH])
            table[team, USUAL] += shrink * (target - table[team, USUAL])
            table[team, VARIANCE] += p.move_variance
            table[team, LEVEL], table[team, PLAYED] = level, 1
            table[team, LEAGUE], table[team, TIES] = competition, REGULAR
    table[team, VARIANCE] = min(table[team, VARIANCE], p.new_variance)


@njit(cache=True, error_model="numpy")
def _meet(table: Floats, host: int, guest: int, match: Any, p: Parameters) -> None:
    """Ages both rows, each against the other as it stood, and gives a new team its opponent's league."""
    first, second = (host, guest) if table[host, DAY] >= table[guest, DAY] else (guest, host)
    _age(table, first, second, match, p)
    _age(table, second, first, match, p)
    if table[second, PLAYED] == 0:
        for column in (TEMPO, HOME, DRAW):
            table[second, column] = table[first, column]


@njit(cache=True, error_model="numpy")
def _expect(table: Floats, host: int, guest: int, neutral: bool, p: Parameters) -> tuple[float, ...]:
    advantage = 0.0 if neutral else (table[host, HOME] + table[guest, HOME]) / 2
    gap = table[host, STRENGTH] - table[guest, STRENGTH] + advantage
    tempo = (table[host, TEMPO] + table[guest, TEMPO]) / 2
    pace, ratio = math.exp(tempo / 2), math.exp(min(max(gap, -6.0), 6.0) / 2)
    slope = p.slope * pace / math.sqrt(1 + p.caution * (table[host, VARIANCE] + table[guest, VARIANCE]))
    width = math.exp(
        (table[host, DRAW] + table[guest, DRAW]) / 2
        - p.tempo_draws * tempo
        + p.gap_draws * min(gap * gap, 4.0)
    )
    return gap, slope, width, pace * pace * ratio, pace * pace / ratio


@njit(cache=True, error_model="numpy")
def _outcomes(lead: float, width: float) -> tuple[float, float, float]:
    odds, band = math.exp(min(max(lead, -9.0), 9.0)), math.exp(width)
    home, away = odds / (odds + band), 1 / (1 + odds * band)
    return home, 1 - home - away, away


@njit(cache=True, error_model="numpy")
def _shift(table: Floats, host: int, guest: int, surprise: float, information: float) -> None:
    """The Kalman update for evidence on the gap, given its log-likelihood's slope and curvature."""
    damping = 1 / (1 + information * (table[host, VARIANCE] + table[guest, VARIANCE]))
    for team, sign in ((host, 1.0), (guest, -1.0)):
        gain = table[team, VARIANCE] * damping
        table[team, STRENGTH] += sign * gain * surprise
        table[team, VARIANCE] *= 1 - gain * information


@njit(cache=True, error_model="numpy")
def _share(table: Floats, host: int, guest: int, column: int, step: float, mixing: float) -> None:
    pull = mixing * (table[guest, column] - table[host, column])
    table[host, column] += step + pull
    table[guest, column] += step - pull


@njit(cache=True, nogil=True, error_model="numpy")
def fold(table: Floats, matches: Matches, before: Floats, parameters: tuple[float, ...]) -> None:
    p = Parameters(*parameters)
    for i in range(len(matches)):
        match = matches[i]
        host, guest, neutral = match["home"], match["away"], match["neutral"]
        if len(before):
            for column in range(WIDTH):
                before[i, 0, column], before[i, 1, column] = table[host, column], table[guest, column]
        _meet(table, host, guest, match, p)
        gap, slope, width, host_goals, guest_goals = _expect(table, host, guest, neutral, p)
        early = p.early_rate / (10 + table[host, PLAYED] + table[guest, PLAYED])
        home_step = draw_step = tempo_step = 0.0
        usual_rate = p.usual_rate
        home, away = match["market_home"], match["market_away"]
        quoted = p.market_weight > 0 and home > 0 and away > 0 and home + away < 1
        if quoted:
            home, away = math.log(home / (1 - home)), math.log(away / (1 - away))
            error = p.market_scale * (home - away) / 2 / slope - gap
            for team in (host, guest):
                table[team, VARIANCE] += p.market_drift + (p.market_break if table[team, TIES] < 0 else 0.0)
            _shift(table, host, guest, error * p.market_weight, p.market_weight)
            home_step = (
                p.market_home_rate * error / (1 + 50 * (table[host, VARIANCE] + table[guest, VARIANCE]))
            )
            wider = min(max(-(home + away) / 2 / width - 1, -0.5), 0.5)
            draw_step, tempo_step = p.market_draw_rate * wider, -p.market_tempo_rate * wider
            usual_rate = p.market_usual
            gap, slope, width, host_goals, guest_goals = _expect(table, host, guest, neutral, p)
        home, draw, away = _outcomes(gap * slope, width)
        margin = match["home_goals"] - match["away_goals"]
        total = host_goals + guest_goals
        error = margin - (host_goals - guest_goals)
        error /= math.sqrt(1 + error * error / (total * p.outlier**2))
        error += p.win_weight * (np.sign(margin) - (home - away))
        _shift(table, host, guest, error / 2, total / 4)
        if quoted:
            table[host, STRENGTH] += p.market_goals * error
            table[guest, STRENGTH] -= p.market_goals * error
        goals = min((match["home_goals"] + match["away_goals"]) / total - 1, 2.0)
        _share(table, host, guest, TEMPO, tempo_step + (p.tempo_rate + early) * goals, p.tempo_mixing)
        _share(
            table,
            host,
            guest,
            DRAW,
            draw_step + (p.draw_rate + early) * ((margin == 0) - draw),
            p.draw_mixing,
        )
        if not neutral:
            _share(
                table, host, guest, HOME, home_step + (p.home_rate + early) * error * 2 / total, p.home_mixing
            )
        middle = (
            table[host, STRENGTH] + table[guest, STRENGTH] - table[host, LEVEL] - table[guest, LEVEL]
        ) / 2
        _share(table, host, guest, LEVEL, p.level_rate * middle, 0.5)
        for team in (host, guest):
            table[team, PLAYED] += 1
            table[team, DAY] = match["day"]
            table[team, USUAL] += max(usual_rate, 1 / (table[team, PLAYED] + 1)) * (
                table[team, STRENGTH] - table[team, USUAL]
            )
            ties = table[team, TIES]
            if table[team, LEAGUE] == match["competition"]:
                table[team, TIES] = REGULAR if ties < 0 else min(ties + 1, REGULAR)
            elif ties == 0:
                table[team, LEAGUE], table[team, TIES] = match["competition"], 1
            else:
                table[team, TIES] -= np.sign(ties)


@njit(cache=True, nogil=True, error_model="numpy")
def _foresee(pairs: Floats, matches: Matches, parameters: tuple[float, ...], out: Floats) -> None:
    p = Parameters(*parameters)
    for i in range(len(matches)):
        host, guest = i, i + len(matches)
        _meet(pairs, host, guest, matches[i], p)
        gap, slope, width, out[i, 3], out[i, 4] = _expect(pairs, host, guest, matches[i]["neutral"], p)
        out[i, 0], out[i, 1], out[i, 2] = _outcomes(gap * slope, width)


def outlook(hosts: Floats, guests: Floats, matches: Matches, parameters: tuple[float, ...]) -> Floats:
    """For each coming match: the chances of H, D and A, then each side's expected goals."""
    out = np.empty((len(matches), 5))
    _foresee(np.concatenate((hosts, guests)), matches, parameters, out)
    return out


def forecast(hosts: Floats, guests: Floats, matches: Matches, parameters: tuple[float, ...]) -> Floats:
    return np.ascontiguousarray(outlook(hosts, guests, matches, parameters)[:, :3])


def _start(parameters: Parameters) -> tuple[float, ...]:
    return (0.0, parameters.new_variance, 0.0, 0.0, 0.25, 0.3, -0.4, -1e6, 0.0, UNKNOWN - 1.0, 0.0)


def _system(name: str, defaults: Parameters, *extra: str) -> RatingSystem:
    published = (name, f"{name}_sd", *extra)

    def publish(rows: Floats) -> Floats:
        columns = rows[:, STRENGTH], np.sqrt(rows[:, VARIANCE]), rows[:, PLAYED] < PROVISIONAL_MATCHES
        return np.column_stack(columns[: len(published)])

    return RatingSystem(name, defaults, _start, fold, published, publish, {name: forecast}, check)


RESULTS = _system("results", Parameters(), "provisional")
INFORMED = _system("informed", Parameters(market_weight=160.0))
