"""Output events on their topics, under their keys."""

from collections.abc import Sequence
from typing import Any

import msgspec

from .kafka import Sender
from .metrics import PUBLISHED
from .topics import Topics

_encode = msgspec.json.Encoder().encode


class Outlet:
    def __init__(self, sender: Sender, topics: Topics) -> None:
        self.sender, self.topics = sender, topics
        self._keys = {
            topics.ratings: lambda update: f"{update.pool}/{update.team}",
            topics.signals: lambda signal: signal.signal_id,
            topics.settled: lambda settlement: settlement.signal_id,
            topics.analysed: lambda season: f"{season.pool}/{season.competition}/{season.season}",
            topics.rejected: lambda rejection: rejection.topic,
        }

    async def publish(self, topic: str, events: Sequence[Any]) -> None:
        if events:
            key = self._keys[topic]
            await self.sender.send(topic, [(key(event).encode(), _encode(event)) for event in events])
            PUBLISHED.labels(topic).inc(len(events))
