"""Events in the order in which a live system would have met them."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple, cast

from ...models.betting.messages import Signal
from ...models.betting.prices import pack
from ...models.events import Alias, Event, Quote, Result
from ...models.ledger import Record
from ..engine import MATCH_LENGTH, Engine


class ReplayStep(NamedTuple):
    """What became known at one time, in seconds: ledger events or quotes, never both."""

    time: float
    events: list[Event]

    @property
    def quotes(self) -> list[Quote]:
        return cast(list[Quote], self.events) if type(self.events[0]) is Quote else []


def replay_steps(events: Iterable[Event]) -> list[ReplayStep]:
    """Quotes come at their own time and results two hours after kick-off, results first where they tie.

    Aliases come in a step of their own before everything, and a season ends with its last result.
    """
    aliases, endings, results, quotes = [], [], defaultdict(list), defaultdict(list)
    for event in events:
        if type(event) is Quote:
            quotes[event.at].append(event)
        elif type(event) is Result:
            results[event.kickoff.timestamp() + MATCH_LENGTH].append(event)
        else:
            (aliases if type(event) is Alias else endings).append(event)
    if endings:
        last = {(r.pool, r.competition, r.season): time for time in sorted(results) for r in results[time]}
        final = max(results, default=0.0)
        for end in endings:
            results[last.get((end.pool, end.competition, end.season), final)].append(end)
    steps = [ReplayStep(time, own) for time, own in results.items()]
    steps += [ReplayStep(at.timestamp(), own) for at, own in quotes.items()]
    steps.sort(key=lambda step: step.time)
    return [ReplayStep(steps[0].time if steps else 0.0, aliases), *steps] if aliases else steps


def play(engine: Engine, step: ReplayStep) -> Iterator[Signal]:
    """Does with a step what a lone worker does under the event clock, and yields its signals."""
    for batch in pack(step.quotes, math.inf):
        engine.desk.take(batch, math.inf)
    record = None if step.quotes else Record.of(step.events)
    while True:
        if record:
            engine.apply([record], announce=False)
        signals, record = engine.desk.price(engine.event_time)
        yield from signals
        if not record:
            return
