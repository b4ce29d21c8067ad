"""Input topics to events and the ledger; what is unusable to `events.rejected`."""

import logging
from collections import Counter
from datetime import UTC, datetime
from typing import Any

from aiokafka import ConsumerRecord

from ..models.events import Result
from ..models.ledger import Record
from ..models.updates import Rejection
from ..models.wire import Problem, decode
from ..state.history import History
from . import ledger
from .metrics import DUPLICATES, RECEIVED, REJECTED
from .outlet import Outlet
from .reading import Batch

log = logging.getLogger(__name__)

#: A rejection holds this much of its input, and of its reason.
MAX_PAYLOAD_BYTES = 16_384
MAX_REASON_LENGTH = 1000
#: Bounds the time for which one record holds up a worker.
MAX_RECORD_EVENTS = 2000


class Intake:
    def __init__(self, outlet: Outlet, history: History) -> None:
        self._outlet, self._history = outlet, history
        self._kinds: dict[str, Any] = {topic: kind for kind, topic in outlet.topics.of_event.items()}

    async def validate(self, batch: Batch) -> list[Any]:
        """The batch's usable events. The rest are published with their reasons."""
        now, events, rejections = datetime.now(UTC), [], []
        kinds = self._kinds
        for message in batch:
            if problems := decode(kinds[message.topic], message.value, now, events):
                rejections += [_rejection(message, problem, now) for problem in problems]
        for kind, count in Counter(map(type, events)).items():
            RECEIVED.labels(self._outlet.topics.of_event[kind]).inc(count)
        if rejections:
            await self._reject(rejections)
        return events

    async def _reject(self, rejections: list[Rejection]) -> None:
        await self._outlet.publish(self._outlet.topics.rejected, rejections)
        for rejection in rejections:
            REJECTED.labels(rejection.topic, rejection.code).inc()
        first, more = rejections[0], f" (and {len(rejections) - 1} more)" if len(rejections) > 1 else ""
        log.warning(
            "rejected %s[%d]@%d: %s%s", first.topic, first.partition, first.offset, first.reason, more
        )

    async def record(self, events: list[Any]) -> Batch:
        """Appends to the ledger what it lacks, so that a feed which repeats itself does not make it grow.

        Returns the first message written, if there is one.
        """
        new = [event for event in events if not (type(event) is Result and self._history.has_seen(event))]
        DUPLICATES.inc(len(events) - len(new))
        written = []
        for start in range(0, len(new), MAX_RECORD_EVENTS):
            record = Record.of(new[start : start + MAX_RECORD_EVENTS])
            written.append(await ledger.append(self._outlet.sender, self._outlet.topics, record))
        return written[:1]


def _rejection(message: ConsumerRecord[bytes, bytes], problem: Problem, now: datetime) -> Rejection:
    payload = problem.payload[:MAX_PAYLOAD_BYTES]
    return Rejection(
        topic=message.topic,
        partition=message.partition,
        offset=message.offset,
        at=now,
        code=problem.code,
        reason=problem.reason[:MAX_REASON_LENGTH],
        payload=payload.decode(errors="replace"),
        payload_base64=payload,
        truncated=len(payload) < len(problem.payload),
    )
