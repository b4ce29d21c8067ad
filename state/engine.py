"""The one engine behind the worker and every command: ledger records in, events out. It does no I/O."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

from msgspec.structs import replace

from ..models.betting.messages import Settlement
from ..models.betting.settings import BettingSettings
from ..models.events import SCORED, Event, Quote
from ..models.ledger import FORMAT, Parameters, Record
from ..models.updates import RatingUpdate
from .announcing import updates
from .betting.bets import Bets
from .betting.closing import close_all
from .betting.desk import Desk
from .betting.markets import Markets
from .history import Changes, History
from .ratings import Ratings, Refold

#: Seconds from kick-off until a result is taken to be known.
MATCH_LENGTH = 2 * 3600.0
_DEFAULT_BETTING = BettingSettings()


@dataclass
class Step:
    """Records on their way in. Only `Engine.work` can be long, and it may run in a thread."""

    changes: Changes
    refold: Refold
    #: The ledger's position before the records.
    position: int
    #: Whether anyone wants the events that follow from them.
    announce: bool
    updates: list[RatingUpdate] = field(default_factory=list)
    settlements: list[Settlement] = field(default_factory=list)


class Engine:
    def __init__(
        self, parameters: Parameters | None = None, betting: BettingSettings = _DEFAULT_BETTING
    ) -> None:
        self.history = History()
        self.ratings = Ratings(self.history, parameters)
        self.markets = Markets(self.history, self.ratings)
        self.bets = Bets(self.history, self.markets)
        self.desk = Desk(self.ratings, self.markets, self.bets, betting)
        #: The worker that made the last takeover.
        self.leader: str | None = None
        #: Its parameters, until they are applied.
        self._parameters: Parameters | None = None
        self._last_kickoff = -math.inf

    @property
    def epoch(self) -> int:
        """The number of takeovers so far."""
        return self.desk.epoch

    @property
    def event_time(self) -> float:
        """The clock of a replay: the latest quote, or the end of the latest result. At first it is -inf."""
        return max(self.desk.latest, self._last_kickoff + MATCH_LENGTH)

    @classmethod
    def of(
        cls,
        events: Iterable[Event],
        parameters: Parameters | None = None,
        betting: BettingSettings = _DEFAULT_BETTING,
    ) -> "Engine":
        """An engine that knows these events. Quotes are history: they become markets, not signals."""
        engine, events = cls(parameters, betting), list(events)
        quotes = [event for event in events if type(event) is Quote]
        record = Record.of([event for event in events if type(event) is not Quote] if quotes else events)
        if quotes:
            # Aliases first, since they decide which quotes are of one match.
            engine.apply([Record(format=FORMAT, aliases=record.aliases)], announce=False)
            record = replace(record, aliases=[], markets=close_all(quotes, engine.history.teams, betting))
        engine.apply([record], announce=False)
        return engine

    def apply(self, records: Iterable[Record], announce: bool = True) -> Step:
        """Applies records as one change. Workers announce one record at a time, so that they agree."""
        step = self.begin(records, announce)
        self.work(step)
        self.finish(step)
        return step

    def add(self, records: Iterable[Record]) -> None:
        """Takes in records, to be applied with the next ones. A long ledger need then not be held whole."""
        known = len(self.history.reports)
        for record in records:
            self.history.add(record)
            self.markets.add(record.markets)
            self.bets.add(record.bets)
            if record.takeover:
                self.desk.epoch += 1
                self.leader, self._parameters = record.takeover.worker, record.takeover.parameters
        kickoffs = (report.time for report in self.history.reports[known:] if report.status in SCORED)
        self._last_kickoff = max(self._last_kickoff, max(kickoffs, default=-math.inf))

    def begin(self, records: Iterable[Record], announce: bool = True) -> Step:
        position = self.history.position
        self.add(records)
        changes, parameters, self._parameters = self.history.settle(), self._parameters, None
        step = Step(changes, self.ratings.plan(changes, parameters), position, announce)
        if len(settled := self.bets.settle(changes)) and announce:
            step.settlements = self.bets.settlements(settled)
        self.desk.history_changed(changes)
        return step

    def work(self, step: Step) -> None:
        self.markets.unlearn(step.refold)
        self.ratings.fold(step.refold)
        self.markets.learn(step.refold, step.changes)
        if step.announce:
            step.updates = updates(
                self.ratings, step.changes, step.refold, step.position + 1, self.history.position
            )

    def finish(self, step: Step) -> None:
        self.ratings.commit(step.refold)
        self.markets.commit()
        if len(step.refold.teams):
            self.desk.ratings_changed(step.changes, step.refold.teams)
