"""Which seasons Redis holds, found without reading their analyses."""

from collections.abc import Sequence

from .history import Season
from .store import SeasonStore


class IndexedStore(SeasonStore):
    def held(self, seasons: Sequence[Season]) -> list[Season]:
        """Those of these seasons that have an analysis."""
        questions = self._redis.pipeline(transaction=False)
        questions.ping()  # so that having nothing to ask does not hide a server that is down
        for season in seasons:
            questions.exists(self._key("season", *season))
        return [season for season, exists in zip(seasons, questions.execute()[1:], strict=True) if exists]
