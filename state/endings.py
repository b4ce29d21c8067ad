"""Which seasons are over, and which of them may have changed since they were last looked at."""

from collections import defaultdict
from collections.abc import Iterable
from operator import attrgetter

from ..models.events import Result
from ..models.ledger import Record
from ..models.season.schedule import is_complete
from .history import History, counts_in_table
from .reports import Report


class Endings:
    def __init__(self) -> None:
        self.history = History()
        #: Season labels. Whoever deals with one takes it out.
        self.changed: set[int] = set()
        self._matches: dict[int, dict[int, Report]] = defaultdict(dict)
        self._began: dict[int, float] = {}

    def apply(self, records: Iterable[Record]) -> None:
        history, touched = self.history, set[int]()
        for record in records:
            history.add(record)
            self.changed.update(history.season(end.pool, end.competition, end.season) for end in record.ended)
        changes = history.settle()
        for report in changes.fallen:
            if self._matches[report.season].pop(report.number, None):
                touched.add(report.season)
        for report in filter(counts_in_table, changes.risen):
            self._matches[report.season][report.number] = report
            touched.add(report.season)
        for season in touched:
            began = min((report.time for report in self._matches[season].values()), default=float("inf"))
            if self._began.get(season) != began:
                self._began[season] = began
                self.changed.update(self._same_competition(season))
        self.changed |= touched

    def _same_competition(self, season: int) -> list[int]:
        competition = self.history.competition_of
        return [other for other in self._began if competition[other] == competition[season]]

    def results(self, season: int) -> list[Result]:
        reports = sorted(self._matches[season].values(), key=attrgetter("time"))
        return [self.history.result(report) for report in reports]

    def is_over(self, season: int) -> bool:
        """Its end was announced, its round robin is complete, or its competition's next season has begun."""
        if not self._matches[season]:
            return False
        later = (
            self._began[season] < self._began[other] < float("inf")
            for other in self._same_competition(season)
        )
        return season in self.history.ended or any(later) or is_complete(self.results(season))

    def most_urgent(self) -> int:
        """Of the changed seasons, one that somebody asked for, or else the latest."""
        return max(
            self.changed, key=lambda season: (season in self.history.ended, self._began.get(season, 0))
        )
