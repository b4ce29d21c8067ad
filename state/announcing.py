"""The rating updates that a refold calls for. They depend on the ledger alone, so every worker agrees."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numba import njit

from ..models.events import Result
from ..models.system import Floats, Ints
from ..models.updates import RatingUpdate
from .history import Changes
from .ratings import NAMES, Ratings, Refold, published
from .reports import Report
from .timeline import sides

_Why = tuple[int, Literal["result", "correction"], Result | None]


def updates(
    ratings: Ratings, changes: Changes, refold: Refold, first_version: int, last_version: int
) -> list[RatingUpdate]:
    """Call between `fold` and `commit`. Results that are their teams' latest get two updates each.
    Anything else rewrites the past, and gets one update for each team that ends up different."""
    if not len(refold.teams):
        return []
    if not (refold.removed or refold.parameters or changes.moved):
        matches = ratings.timeline.matches[refold.start :]
        teams = sides(matches)
        # Reports are numbered in ledger order, and one that rises while none falls may still be an old one.
        is_new = np.ones(len(teams), bool) if len(matches) == len(refold.added) else _among(matches, refold)
        if len(refold.added) <= last_version - first_version + 1 and _come_last(teams, is_new):
            return _match_by_match(ratings, refold, teams, np.flatnonzero(is_new), first_version)
    return _team_by_team(ratings, changes, refold, last_version)


def _among(matches: np.ndarray, refold: Refold) -> np.ndarray:
    return np.isin(matches["report"], refold.added["report"]).repeat(2)


def _come_last(teams: Ints, is_new: np.ndarray) -> bool:
    if is_new.all():
        return True
    order = np.argsort(teams, kind="stable")
    teams, is_new = teams[order], is_new[order]
    return not (is_new[:-1] & ~is_new[1:] & (teams[:-1] == teams[1:])).any()


def _match_by_match(
    ratings: Ratings, refold: Refold, teams: Ints, new: Ints, first_version: int
) -> list[RatingUpdate]:
    timeline, history = ratings.timeline, ratings.history
    after, played = timeline.after(refold.start, ratings.next_table, ratings.next_played, new)
    before = timeline.before[refold.start + new // 2, new % 2]
    numbers = timeline.matches["report"][refold.start + new[::2] // 2].tolist()
    why: list[_Why] = []
    for version, number in enumerate(numbers, first_version):
        both: _Why = version, "result", history.result(history.reports[number])
        why += both, both
    return _build(ratings, teams[new], before, after, played, why)


def _team_by_team(ratings: Ratings, changes: Changes, refold: Refold, version: int) -> list[RatingUpdate]:
    teams, history = refold.teams, ratings.history
    differs = (published(ratings.table[teams]) != published(ratings.next_table[teams])).any(axis=1)
    was, now = ratings.played[teams], ratings.next_played[teams]
    teams = teams[(differs & (now > 0)) | (was != now)]
    blame = _blame(ratings, changes, refold)
    first_results = _first_results(changes)
    why: list[_Why] = []
    for team in teams.tolist():
        report = None if blame[team] < 0 else history.reports[blame[team]]
        own_result = report is not None and report.number in first_results and team in report.pair()
        why.append((version, "result" if own_result else "correction", report and history.result(report)))
    return _build(
        ratings, teams, ratings.table[teams], ratings.next_table[teams], ratings.next_played[teams], why
    )


def _first_results(changes: Changes) -> set[int]:
    """The reports that give their match a score for the first time."""
    rated = {report.number for report in changes.fallen if report.status == "finished"}
    return {
        report.number
        for report in changes.risen
        if report.status == "finished"
        and rated.isdisjoint(other.number for other in report.group or (report,))
    }


def _blame(ratings: Ratings, changes: Changes, refold: Refold) -> Ints:
    """For each team, the number of a changed report that reached it, or -1."""
    blame = np.full(len(ratings.history.teams), -1, np.int64)
    if changes.moved or refold.parameters:
        return blame
    reports = ratings.history.reports
    for match in refold.taken_out:
        blame[[match["home"], match["away"]]] = _successor(reports[match["report"]]).number
    added = refold.added[np.argsort(refold.added["day"], kind="stable")]
    blame[sides(added)] = added["report"].repeat(2)
    _spread(blame, sides(ratings.timeline.matches[refold.start :]))
    return blame


def _successor(report: Report) -> Report:
    return next((other for other in report.group or () if other.stands), report)


@njit(cache=True, nogil=True)
def _spread(blame: Ints, teams: Ints) -> None:
    for i in range(len(teams)):
        if blame[teams[i]] < 0:
            blame[teams[i]] = blame[teams[i ^ 1]]


def restated(ratings: Ratings, teams: Ints, before: Floats, version: int) -> list[RatingUpdate]:
    """These teams' present ratings, as corrections to the published values `before`."""
    why: list[_Why] = [(version, "correction", None)] * len(teams)
    return _updates(ratings, teams, before, published(ratings.table[teams]), ratings.played[teams], why)


def _build(
    ratings: Ratings, teams: Ints, before: Floats, after: Floats, played: Ints, why: Sequence[_Why]
) -> list[RatingUpdate]:
    values = published(np.concatenate((before, after)))
    return _updates(ratings, teams, values[: len(teams)], values[len(teams) :], played, why)


def _updates(
    ratings: Ratings, teams: Ints, before: Floats, after: Floats, played: Ints, why: Sequence[_Why]
) -> list[RatingUpdate]:
    names = ratings.history.teams
    columns = zip(
        teams.tolist(), played.tolist(), after.tolist(), (after - before).tolist(), why, strict=True
    )
    return [
        RatingUpdate(
            version=version,
            pool=names.pool_of(team),
            team=names.names[team],
            matches=count,
            cause=cause,
            match=match,
            ratings=dict(zip(NAMES, values, strict=False)),
            change=dict(zip(NAMES, change, strict=False)),
            provisional=bool(values[-1]),
            merged_into=None if names.team[team] == team else names.names[names.team[team]],
        )
        for team, count, values, change, (version, cause, match) in columns
    ]
