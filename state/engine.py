"""The one engine behind the worker and every command: ledger records in, events out. It does no I/O."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ..models.events import Event
from ..models.ledger import Parameters, Record
from ..models.updates import RatingUpdate
from .announcing import updates
from .history import Changes, History
from .ratings import Ratings, Refold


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


class Engine:
    def __init__(self, parameters: Parameters | None = None) -> None:
        self.history = History()
        self.ratings = Ratings(self.history, parameters)
        #: The number of takeovers so far, and the worker that made the last.
        self.epoch = 0
        self.leader: str | None = None

    @classmethod
    def of(cls, events: Iterable[Event], parameters: Parameters | None = None) -> "Engine":
        """An engine that knows these events."""
        engine = cls(parameters)
        engine.apply([Record.of(events)], announce=False)
        return engine

    def apply(self, records: Iterable[Record], announce: bool = True) -> Step:
        """Applies records as one change. Workers announce one record at a time, so that they agree."""
        step = self.begin(records, announce)
        self.work(step)
        self.finish(step)
        return step

    def begin(self, records: Iterable[Record], announce: bool = True) -> Step:
        position, parameters = self.history.position, None
        for record in records:
            self.history.add(record)
            if record.takeover:
                self.epoch += 1
                self.leader, parameters = record.takeover.worker, record.takeover.parameters
        changes = self.history.settle()
        return Step(changes, self.ratings.plan(changes, parameters), position, announce)

    def work(self, step: Step) -> None:
        self.ratings.fold(step.refold)
        if step.announce:
            step.updates = updates(
                self.ratings, step.changes, step.refold, step.position + 1, self.history.position
            )

    def finish(self, step: Step) -> None:
        self.ratings.commit(step.refold)
