"""Season analyses in Redis, with each competition's pooled ξ kept in step with them."""

import re
from typing import Any, TypeVar

import msgspec
import redis

from ..models.season import analysis as seasons
from ..models.season.analysis import SCHEMA, Pooled, SeasonAnalysis

TIMEOUT_SECONDS = 5.0

Stored = TypeVar("Stored", SeasonAnalysis, Pooled)


class StoreFormatError(ValueError):
    """A key holds something that this version of formline did not write."""


class _Header(msgspec.Struct):
    schema: int


class SeasonStore:
    """Safe for several threads and processes. An unreachable server raises redis.RedisError.

    Beside the two public kinds of key, the hash `formline:versions:<pool>:<competition>` holds each season's
    latest version, even after the season is dropped. Every write changes it, so writers watch it.
    """

    def __init__(self, url: str, prefix: str = "") -> None:
        self._prefix = f"{prefix}formline:"
        self._redis = redis.Redis.from_url(
            url, socket_timeout=TIMEOUT_SECONDS, socket_connect_timeout=TIMEOUT_SECONDS
        )

    def ping(self) -> None:
        """Raises redis.RedisError unless the server answers."""
        self._redis.ping()

    def close(self) -> None:
        self._redis.close()

    def put(self, analysis: SeasonAnalysis) -> bool:
        """Stores the analysis, unless a higher version was stored or dropped. Says whether it did."""
        return self._write(analysis.pool, analysis.competition, analysis.season, analysis.version, analysis)

    def drop(self, pool: str, competition: str, season: str, version: int) -> bool:
        """Removes a season that has no matches as of `version`, unless a higher version was stored."""
        return self._write(pool, competition, season, version, None)

    def get(self, pool: str, competition: str, season: str) -> SeasonAnalysis | None:
        found = _load(self._redis, SeasonAnalysis, [self._key("season", pool, competition, season)])
        return found[0] if found else None

    def pooled(self, pool: str, competition: str) -> Pooled | None:
        found = _load(self._redis, Pooled, [self._key("xi", pool, competition)])
        return found[0] if found else None

    def all(self) -> list[SeasonAnalysis]:
        """Every stored season, by pool, competition and season."""
        pattern = re.sub(r"[\\*?\[\]]", r"\\\g<0>", self._prefix) + "season:*"
        keys = {key.decode() for key in self._redis.scan_iter(pattern, count=1000)}
        return sorted(
            _load(self._redis, SeasonAnalysis, list(keys)), key=lambda a: (a.pool, a.competition, a.season)
        )

    def _key(self, kind: str, *names: str) -> str:
        return self._prefix + ":".join(
            [kind, *(name.replace("%", "%25").replace(":", "%3A") for name in names)]
        )

    def _write(
        self, pool: str, competition: str, season: str, version: int, analysis: SeasonAnalysis | None
    ) -> bool:
        versions_key = self._key("versions", pool, competition)

        def attempt(pipe: Any) -> Any:
            versions = {name.decode(): int(number) for name, number in pipe.hgetall(versions_key).items()}
            if versions.pop(season, version) > version:
                return False
            members = _load(
                pipe, SeasonAnalysis, [self._key("season", pool, competition, s) for s in versions]
            )
            if analysis:
                members.append(analysis)
            values = {
                self._key("season", pool, competition, season): analysis,
                self._key("xi", pool, competition): seasons.pool(members) if members else None,
            }
            pipe.multi()
            pipe.hset(versions_key, season, version)
            for key, value in values.items():
                if value is None:
                    pipe.delete(key)
                else:
                    pipe.set(key, msgspec.json.encode(value))
            return True

        return bool(self._redis.transaction(attempt, versions_key, value_from_callable=True))


def _load(client: Any, kind: type[Stored], keys: list[str]) -> list[Stored]:
    """The values of those keys that exist."""
    values = client.mget(keys) if keys else []
    return [_decode(kind, key, value) for key, value in zip(keys, values, strict=True) if value is not None]


def _decode(kind: type[Stored], key: str, value: bytes) -> Stored:
    try:
        schema = msgspec.json.decode(value, type=_Header).schema
        if schema == SCHEMA:
            return msgspec.json.decode(value, type=kind)
    except msgspec.DecodeError as error:
        raise StoreFormatError(f"Redis key {key} does not hold an analysis: {error}") from None
    raise StoreFormatError(f"Redis key {key} has format {schema}; this formline reads format {SCHEMA}")
