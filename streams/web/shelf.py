"""The worker's way to Redis, which it can run without."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from redis import RedisError

from ...settings import Settings
from ...state.season_index import IndexedStore
from ...state.store import TIMEOUT_SECONDS, StoreFormatError
from ..redis_store import new_store, unreachable
from .replies import Refusal

log = logging.getLogger(__name__)

T = TypeVar("T")
PING_EVERY = 10


class Shelf:
    def __init__(self, settings: Settings) -> None:
        new_store(settings)  # refuses a malformed URL
        self._settings, self._store = settings, IndexedStore(settings.redis, settings.prefix)
        # Threads of its own: a Redis that hangs must not use up those that refolds run in.
        self._threads = ThreadPoolExecutor(2, "redis")
        #: Why Redis could not be reached at the last try, if it could not.
        self.error: str | None = None

    async def read(self, look: Callable[[IndexedStore], T]) -> T:
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                found = await asyncio.get_running_loop().run_in_executor(self._threads, look, self._store)
        except StoreFormatError as error:
            raise Refusal(503, str(error)) from None
        except (RedisError, TimeoutError) as error:
            was_reached, self.error = self.error is None, unreachable(self._settings, error)
            if was_reached:
                log.warning("%s; season analyses cannot be served, and all else goes on", self.error)
            raise Refusal(503, self.error) from None
        self.error = None
        return found

    async def watch(self) -> None:
        while True:
            with suppress(Refusal):
                await self.read(IndexedStore.ping)
            await asyncio.sleep(PING_EVERY)
