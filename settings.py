"""Settings, read from FORMLINE_* environment variables. docs/operator.md lists them."""

import math
import os
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct

S = TypeVar("S", bound=Struct)
T = TypeVar("T")


class SettingError(ValueError):
    """A setting is wrong, or names a service that cannot be used. The message is one line."""


class Settings(Struct, frozen=True):
    broker: str = "localhost:9092"
    redis: str = "redis://localhost:6379/0"
    prefix: str = ""
    #: Replicas of the topics that formline creates; -1 is the cluster's default.
    replication: int = -1
    odds_partitions: int = 6
    tls: bool = False
    tls_ca: str | None = None
    tls_cert: str | None = None
    tls_key: str | None = None
    sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] | None = None
    sasl_username: str | None = None
    sasl_password: str | None = None
    web_host: str = "127.0.0.1"
    web_port: int = 6066
    web_token: str | None = None
    #: `event` takes the time from the events themselves, for replays.
    clock: Literal["wall", "event"] = "wall"
    #: Seconds of silence after which a worker is taken for dead. Kafka's default floor is 6.
    session_timeout: float = 6.0
    #: Seconds of lag without progress after which a worker gives up and exits.
    stall_timeout: float = 120.0
    log_format: Literal["text", "json"] = "text"
    season_memory_mb: int | None = None

    def __post_init__(self) -> None:
        if not all(c.isascii() and (c.isalnum() or c in "._-") for c in self.prefix):
            raise ValueError("FORMLINE_PREFIX may hold only letters, digits, '.', '_' and '-'")
        if not all(address.rpartition(":")[2].isdigit() for address in self.brokers):
            raise ValueError(f'FORMLINE_BROKER is "{self.broker}"; write it as host:port[,host:port…]')
        given = [value is not None for value in (self.sasl_mechanism, self.sasl_username, self.sasl_password)]
        if any(given) and not all(given):
            raise ValueError("set FORMLINE_SASL_MECHANISM, _SASL_USERNAME and _SASL_PASSWORD together")

    @property
    def brokers(self) -> list[str]:
        return [address.strip() for address in self.broker.split(",")]


def _read(variable: str, kind: type[T]) -> T | None:
    if not (text := os.environ.get(variable)):
        return None
    try:
        value = msgspec.convert(text, kind, strict=False)
    except msgspec.ValidationError as error:
        raise SettingError(f'{variable} is "{text}": {error}') from None
    if isinstance(value, float) and not math.isfinite(value):
        raise SettingError(f'{variable} is "{text}", which is not a finite number')
    return value


def from_environment(kind: type[S], prefix: str = "FORMLINE_") -> S:
    """Fills each field `x` of a Struct from the variable <prefix>X, where that is set."""
    values = {
        field.name: _read(prefix + field.name.upper(), field.type) for field in msgspec.structs.fields(kind)
    }
    try:
        return kind(**{name: value for name, value in values.items() if value is not None})
    except ValueError as error:
        raise SettingError(str(error)) from None


def rating_parameters(overrides: dict[str, dict[str, float]] | None = None) -> dict[str, dict[str, float]]:
    """Every rating system's parameters: `overrides`, else FORMLINE_<SYSTEM>_<PARAMETER>, else defaults."""
    from .models.systems import SYSTEMS

    parameters, overrides = {}, overrides or {}
    for system in SYSTEMS:
        prefix = f"FORMLINE_{system.name.upper()}_"
        values = {name: _read(prefix + name.upper(), float) for name in system.defaults._fields}
        values = {name: value for name, value in values.items() if value is not None}
        try:
            chosen = system.defaults._replace(**values | overrides.get(system.name, {}))
            system.check(chosen)
        except (ValueError, TypeError) as error:
            raise SettingError(f"{system.name} parameters ({prefix}*): {error}") from None
        parameters[system.name] = chosen._asdict()
    if unknown := sorted(overrides.keys() - parameters.keys()):
        raise SettingError(f'"{unknown[0]}" is not one of the rating systems {", ".join(parameters)}')
    return parameters
