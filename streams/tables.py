"""The Faust tables, one for each rating system. They hold what has been published."""

from collections.abc import Iterable, Mapping
from typing import Any

import msgspec
import numpy as np

from ..models.systems import SYSTEMS
from ..models.updates import RatingUpdate
from ..state.announcing import restated
from ..state.ratings import NAMES, Ratings
from .outlet import Outlet

FORMAT = 1
COLUMNS = {system.name: [name for name in system.published if name in NAMES] for system in SYSTEMS}


def _key(pool: str, team: str) -> str:
    return f"{pool}/{team}"


class Tables:
    def __init__(self, tables: Mapping[str, Any], outlet: Outlet) -> None:
        self._tables, self._outlet = tables, outlet
        self._unwritten: dict[str, RatingUpdate] = {}

    def note(self, published: Iterable[RatingUpdate]) -> None:
        self._unwritten.update((_key(update.pool, update.team), update) for update in published)

    async def write(self) -> None:
        """Writes each noted team's latest ratings, and waits until the changelogs have them.

        Faust would only log a changelog write that fails, so the rows go through our own producer.
        """
        updates, self._unwritten = self._unwritten, {}
        for name, columns in COLUMNS.items() if updates else ():
            rows = {
                key: {"format": FORMAT, "version": update.version, "matches": update.matches}
                | {column: update.ratings[column] for column in columns}
                for key, update in updates.items()
            }
            messages = [(msgspec.json.encode(key), msgspec.json.encode(row)) for key, row in rows.items()]
            await self._outlet.sender.send(self._outlet.topics.changelog(name), messages)
            self._tables[name].data.update(rows)

    def _published(self, key: str) -> tuple[int, dict[str, float]]:
        if update := self._unwritten.get(key):
            return update.matches, update.ratings
        rows = [self._tables[name].data.get(key, {}) for name in COLUMNS]
        counts = {row.get("matches", 0) for row in rows}
        return counts.pop() if len(counts) == 1 else -1, {
            name: row[name] for row in rows for name in NAMES if name in row
        }

    def differences(self, ratings: Ratings, version: int) -> list[RatingUpdate]:
        """Updates for the teams whose published ratings are not those of the fold.

        There are none unless a bookmark was lost, or a release changed a rating system.
        """
        everyone = np.arange(len(ratings.history.teams))
        teams, before = [], []
        for team, now in zip(everyone.tolist(), ratings.describe(everyone), strict=True):
            matches, values = self._published(_key(now.pool, now.team))
            if matches != now.matches or (matches and values != now.ratings):
                teams.append(team)
                before.append([*(values.get(name, now.ratings[name]) for name in NAMES), 0.0])
        return restated(ratings, np.array(teams), np.array(before), version) if teams else []
