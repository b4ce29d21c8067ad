"""A season's analysis as it is printed and stored, and the estimate of ξ from any set of them."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b

import msgspec
import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from ..events import SCORED, Result
from ..names import name_key
from . import schedule
from .likelihood import (
    Estimate,
    Floats,
    estimated_log_likelihood,
    exact_log_likelihood,
    log_likelihood_errors,
)
from .posterior import Posterior, Xi
from .standings import (
    BOTTOM_PLACES,
    TOP_PLACES,
    USUAL_KAPPA,
    Changes,
    Record,
    Standing,
    changes,
    records,
    score_of,
    standings,
)

SCHEMA = 1
DEFAULT_MEMORY_BUDGET = 4_000_000_000
#: Past these a season gets standings and no ξ.
MAX_TEAMS = 100
MAX_MATCHES = 50_000
#: The values of a win that Table 2 compares.
TABLE_KAPPAS = (2.0, 3.0, 4.0, 5.0, 6.0)


class _DrawValue(Struct, frozen=True, kw_only=True):
    """The posterior of §4. All is None when there is nothing to estimate it from."""

    q_win: float | None = None
    q_draw: float | None = None
    q_loss: float | None = None
    xi: Xi | None = None
    kappa: float | None = None
    #: When a spectrum is estimated: the largest Monte Carlo standard error of ξ's low, median and high.
    error: float | None = None


class SeasonAnalysis(_DrawValue, frozen=True, kw_only=True):
    """One entry of `formline season --json`. docs/seasons.md describes the fields."""

    schema: int = SCHEMA
    version: int = 0
    pool: str
    competition: str
    season: str
    digest: str
    teams: int
    matches: int
    draws: int
    balanced: bool
    meetings: tuple[int, int]
    exact: bool = False
    reason: str | None = None
    spectrum: list[str] | None = None
    estimate: Estimate | None = None
    best_consistency: int | None = None
    optimal_orders: str | None = None
    best_order: list[str] | None = None
    standings_kappa: float = USUAL_KAPPA
    standings: list[Standing] = []
    changes: list[Changes] = []


class Pooled(_DrawValue, frozen=True, kw_only=True):
    """The posterior from several seasons together (equation 20). The counts leave out seasons without a ξ."""

    schema: int = SCHEMA
    seasons: int
    matches: int
    draws: int
    exact: bool


def digest(results: Iterable[Result]) -> str:
    """Changes when the analysis of `results` would, and not with their order."""
    scores = sorted((result.home, result.away, result.home_goals, result.away_goals) for result in results)
    return blake2b(msgspec.json.encode(scores), digest_size=16).hexdigest()


def analyse(
    results: Sequence[Result], *, memory_budget: int = DEFAULT_MEMORY_BUDGET, kappa: float = USUAL_KAPPA
) -> SeasonAnalysis:
    """Analyses one season's finished and awarded matches, each given once, with one name for each team.

    The spectrum is exact if that takes at most `memory_budget` bytes, and is estimated otherwise.
    """
    _check_one_season(results)
    teams = records(results)
    analysis = SeasonAnalysis(
        pool=results[0].pool,
        competition=results[0].competition,
        season=results[0].season,
        digest=digest(results),
        teams=len(teams),
        matches=len(results),
        draws=sum(record.drawn for record in teams) // 2,
        balanced=schedule.is_balanced(results),
        meetings=schedule.meetings(results),
        standings=standings(teams, kappa),
    )
    for count, limit, what in ((len(teams), MAX_TEAMS, "teams"), (len(results), MAX_MATCHES, "matches")):
        if count > limit:
            reason = f"no ξ: the season has {count} {what}, and ξ is estimated for at most {limit}"
            return rescore(replace(analysis, reason=reason), kappa)
    analysis = _with_spectrum(analysis, teams, win_matrix(results), memory_budget)
    return rescore(replace(analysis, **msgspec.structs.asdict(_draw_value([analysis]))), kappa)


def rescore(
    analysis: SeasonAnalysis, kappa: float, top: int = TOP_PLACES, bottom: int = BOTTOM_PLACES
) -> SeasonAnalysis:
    """The analysis with its standings for a win worth `kappa` draws, such as a pooled estimate."""
    kappas = sorted({*TABLE_KAPPAS, kappa, analysis.kappa or kappa})
    return replace(
        analysis,
        standings_kappa=kappa,
        standings=standings(analysis.standings, kappa),
        changes=[changes(analysis.standings, value, top, bottom) for value in kappas],
    )


def pool(analyses: Iterable[SeasonAnalysis]) -> Pooled:
    """ξ from any set of seasons, exact or estimated. Seasons without a ξ are left out."""
    usable = _usable(analyses)
    return Pooled(
        **msgspec.structs.asdict(_draw_value(usable) if usable else _DrawValue()),
        seasons=len(usable),
        matches=sum(analysis.matches for analysis in usable),
        draws=sum(analysis.draws for analysis in usable),
        exact=bool(usable) and all(analysis.exact for analysis in usable),
    )


def xi_density(analyses: Iterable[SeasonAnalysis], points: int = 200) -> tuple[list[float], list[float]]:
    """Values of ξ around the 95% interval, and the pooled posterior density at each; empty without a ξ."""
    if not (usable := _usable(analyses)):
        return [], []
    posterior = _posterior(usable)
    low, median, high = posterior.xi.low, posterior.xi.median, posterior.xi.high
    # Half the points on each side of the median, because one season's lower tail can be very long.
    steps = np.linspace(-1, 1, points)
    values = median + steps * np.where(steps < 0, 1.75 * (median - low), min(2 * (high - median), 1 - median))
    return values.tolist(), [posterior.density(xi) for xi in values]


def win_matrix(results: Sequence[Result]) -> NDArray[np.int64]:
    """W of §2, with the teams in the order of their names."""
    names = schedule.teams_of(results)
    index = {team: number for number, team in enumerate(names)}
    wins = np.zeros((len(names), len(names)), np.int64)
    for result in results:
        home, away = score_of(result)
        if home != away:
            winner, loser = (result.home, result.away) if home > away else (result.away, result.home)
            wins[index[winner], index[loser]] += 1
    return wins


def _check_one_season(results: Sequence[Result]) -> None:
    if not results:
        raise ValueError("a season needs at least one result")
    for result in results:
        if result.status not in SCORED:
            raise ValueError(
                f"{result.home} v {result.away} on {result.kickoff.date()} is {result.status}; "
                "only finished and awarded matches count"
            )
    seasons = {(name_key(r.pool), name_key(r.competition), name_key(r.season)): r for r in results}
    if len(seasons) > 1:
        first, second, *_ = (f"{r.competition} {r.season}" for r in seasons.values())
        raise ValueError(
            f"the results are from {len(seasons)} seasons, such as {first} and {second}, not one"
        )


def _with_spectrum(
    analysis: SeasonAnalysis, teams: list[Record], wins: NDArray[np.int64], memory_budget: int
) -> SeasonAnalysis:
    # Reading and pooling stored analyses should not cost Numba's import.
    from .spectrum import memory_needed, slater_spectrum

    needed = memory_needed(wins)
    if needed is not None and needed <= memory_budget:
        counts, order = slater_spectrum(wins)
        optimal = next(count for count in reversed(counts) if count)
        analysis = replace(analysis, exact=True, spectrum=list(map(str, counts)), optimal_orders=str(optimal))
    else:
        from .estimator import estimate_likelihood

        estimate, order = estimate_likelihood(wins, analysis.draws)
        reason = (
            f"estimated: {len(wins)} teams and {analysis.matches} matches are too many for an exact spectrum"
            if needed is None
            else f"estimated: an exact spectrum needs {needed / 1e6:.0f} MB, "
            f"and the budget is {memory_budget / 1e6:.0f} MB"
        )
        analysis = replace(analysis, estimate=estimate, reason=reason)
    return replace(
        analysis,
        best_consistency=int(np.triu(wins[np.ix_(order, order)]).sum()),
        best_order=[teams[index].team for index in order],
    )


def _usable(analyses: Iterable[SeasonAnalysis]) -> list[SeasonAnalysis]:
    # In a fixed order, so that the same seasons give the same bits.
    return sorted((analysis for analysis in analyses if analysis.xi), key=lambda analysis: analysis.digest)


def _posterior(analyses: Sequence[SeasonAnalysis]) -> Posterior:
    def log_likelihood(theta: Floats) -> Floats:
        total = np.zeros_like(theta)
        for season in analyses:
            if season.spectrum:
                total += exact_log_likelihood(list(map(int, season.spectrum)), theta)
            elif season.estimate:
                total += estimated_log_likelihood(season.estimate, season.matches - season.draws, theta)
        return total

    draws = sum(analysis.draws for analysis in analyses)
    return Posterior(log_likelihood, draws, sum(analysis.matches for analysis in analyses) - draws)


def _draw_value(analyses: Sequence[SeasonAnalysis]) -> _DrawValue:
    posterior = _posterior(analyses)
    variances = [
        (posterior.quantile_shifts(log_likelihood_errors(analysis.estimate, posterior.theta)) ** 2).sum(
            axis=1
        )
        for analysis in analyses
        if analysis.estimate
    ]
    q_win, q_draw, q_loss = posterior.probabilities
    error = float(np.sqrt(np.sum(variances, axis=0).max())) if variances else None
    xi = posterior.xi
    return _DrawValue(q_win=q_win, q_draw=q_draw, q_loss=q_loss, xi=xi, kappa=xi.kappa, error=error)
