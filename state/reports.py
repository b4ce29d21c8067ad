"""Of everything said about one match, what stands."""

from collections import defaultdict
from typing import Any

from ..models.events import Status
from .fixtures import Fixture, same_day

FINAL = frozenset({"finished", "awarded", "abandoned", "void"})


class Report(Fixture, gc=False, eq=False, kw_only=True):
    """One result event, in numbers. `number` counts reports in ledger order."""

    number: int
    season: int
    status: Status
    home_goals: int | None
    away_goals: int | None
    match_id: str | None
    revision: int
    #: Every report of the same match, in ledger order; None while this is the only one.
    group: "list[Report] | None" = None
    stands: bool = False

    def content(self) -> tuple[Any, ...]:
        """What the report says, whichever feed it came from and whichever way round at a neutral venue."""
        sides = [(self.home, self.home_goals), (self.away, self.away_goals)]
        if self.neutral and self.home > self.away:
            sides.reverse()
        return (*sides, self.time, self.status, self.neutral, self.season)

    def pair(self) -> frozenset[int]:
        return frozenset((self.home, self.away))


def _is_stale(report: Report, current: Report) -> bool:
    if current.status not in FINAL:
        return False
    if report.status == "postponed":  # of an earlier date than the one on which the match was then played
        return report.time < current.time and not same_day(report.time, current.time)
    return report.status in ("scheduled", "live")


def _last_word(reports: list[Report]) -> Report:
    revision = max(report.revision for report in reports)
    current, *later = (report for report in reports if report.revision == revision)
    seen = {current.content()}
    for report in later:
        if (content := report.content()) not in seen and not _is_stale(report, current):
            current = report
        seen.add(content)
    return current


def standing(reports: list[Report]) -> list[Report]:
    """The report that stands: the highest revision, and within it the last new content.

    There are several only when an id was first sent with another match's teams and then corrected.
    Keeping one report would then lose a real match for good.
    """
    by_id: dict[str, list[Report]] = defaultdict(list)
    for report in reports:
        if report.match_id is not None:
            by_id[report.match_id].append(report)
    pair_of = {match_id: _last_word(own).pair() for match_id, own in by_id.items()}
    matches: dict[frozenset[int], list[Report]] = {pair: [] for pair in pair_of.values()}
    if len(matches) < 2:
        return [_last_word(reports)]
    for report in reports:
        pair = report.pair() if report.match_id is None else pair_of[report.match_id]
        matches.get(pair, []).append(report)
    return [_last_word(own) for own in matches.values()]
