"""Telling the operator, in the log, of team names that probably need an alias."""

import asyncio
import logging
import time

from ..state.engine import Engine
from ..state.newcomers import doubles, rated_names
from .rating import Rater

log = logging.getLogger(__name__)

#: Seconds between looks, so that the names of a history that is loading are looked at together.
PAUSE = 2.0
#: A name without ratings is reported from this many quotes, and only the commonest few at a time.
ENOUGH_QUOTES, NAMES_AT_ONCE = 3, 20
MAX_REMEMBERED = 10_000


class Adviser:
    def __init__(self, engine: Engine, rater: Rater, aliases_topic: str) -> None:
        self._engine, self._rater, self._topic = engine, rater, aliases_topic
        self._reported: set[tuple[str, str]] = set()
        self._next_count_at = 0.0

    async def advise(self) -> None:
        debuts, self._rater.debuts = self._rater.debuts, set()
        if self._rater.leads:
            if debuts:
                await self._name_lookalikes(debuts)
            elif time.monotonic() > self._next_count_at:  # while teams appear, names may yet get ratings
                self._name_unrated()
        await asyncio.sleep(PAUSE)

    async def _name_lookalikes(self, debuts: set[tuple[str, str]]) -> None:
        for new, known in await asyncio.to_thread(doubles, debuts, rated_names(self._engine.ratings)):
            log.warning(
                'new team "%s" looks like "%s"; if they are one, send an alias to %s', new, known, self._topic
            )

    def _name_unrated(self) -> None:
        began = time.monotonic()
        for one in self._engine.desk.unmatched(NAMES_AT_ONCE, self._reported, ENOUGH_QUOTES):
            if len(self._reported) < MAX_REMEMBERED:
                self._reported.add((one.pool, one.name))
                hint = f'; if it is "{one.suggestions[0]}", send an alias' if one.suggestions else ""
                log.warning('quotes keep naming "%s", which has no ratings%s', one.name, hint)
        # Counting looks at every quoted match, so it may take only a small share of the time.
        self._next_count_at = began + 500 * (time.monotonic() - began)
