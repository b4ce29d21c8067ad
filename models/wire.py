"""Bytes to input events, so that one bad event costs only itself."""

import re
from datetime import date, datetime
from functools import cache
from typing import Any, NamedTuple, TypeVar

import msgspec

from .events import Alias, Event, Quote, Result, SeasonEnded, kickoff_on

MAX_MESSAGE_BYTES = 1_000_000
MAX_EVENTS = 10_000

E = TypeVar("E", Result, Quote, SeasonEnded, Alias)

_DATE = re.compile(r"\d{4}-\d\d-\d\d")


class Problem(NamedTuple):
    """Why some input is unusable. `code` is one of a few words, fit for a metric's label."""

    code: str
    reason: str
    payload: bytes


def kind_of(fields: dict[str, Any]) -> type[Event]:
    """Which event an object is meant to be, where no topic says so."""
    if "odds" in fields or "bookmaker" in fields:
        return Quote
    if "alias" in fields:
        return Alias
    return SeasonEnded if fields.keys().isdisjoint(("home", "away", "kickoff")) else Result


def convert(kind: type[E], fields: Any) -> E:
    """Builds an event from parsed JSON, taking the spellings that can mean only one thing.

    Those are 2.0 for 2, a number for an id or a season, a bare date for a kick-off, and null
    for an optional field. Raises msgspec.ValidationError otherwise.
    """
    if isinstance(fields, dict):
        fields = {name: _plain(name, value) for name, value in fields.items() if value is not None}
    return msgspec.convert(fields, kind)


def _plain(name: str, value: Any) -> Any:
    if name in ("home_goals", "away_goals", "revision") and type(value) is float and value.is_integer():
        return int(value)
    if name in ("match_id", "season", "competition") and type(value) is int:
        return str(value)
    if name == "kickoff" and type(value) is str and _DATE.fullmatch(value):
        try:
            return kickoff_on(date.fromisoformat(value))
        except ValueError as error:
            raise msgspec.ValidationError(f'kickoff "{value}" is not a date: {error}') from None
    return value


@cache
def _decoder(kind: type[E]) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(kind | list[kind])


def decode(kind: type[E], message: bytes | None, now: datetime, events: list[E]) -> list[Problem]:
    """Appends a message's usable events to `events`, and returns what was wrong with the rest."""
    if not message:
        what = "a tombstone (no value)" if message is None else "empty"
        return [Problem("empty", f"the message is {what}", b"")]
    if len(message) > MAX_MESSAGE_BYTES:
        reason = f"the message has {len(message)} bytes; the limit is {MAX_MESSAGE_BYTES}"
        return [Problem("too_large", reason, message)]
    try:
        decoded = _decoder(kind).decode(message)
        whole = decoded if type(decoded) is list else (decoded,)
        if kind is Result:
            for result in whole:
                result.check_played_by(now)
        if len(whole) <= MAX_EVENTS:
            events += whole
            return []
    except (ValueError, RecursionError, msgspec.DecodeError):
        pass
    return _decode_one_by_one(kind, message, now, events)


def _decode_one_by_one(kind: type[E], message: bytes, now: datetime, events: list[E]) -> list[Problem]:
    try:
        message.decode()
        is_array = message.lstrip().startswith(b"[")
        parts = msgspec.json.decode(message, type=list[msgspec.Raw]) if is_array else [msgspec.Raw(message)]
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        return [_problem(error, "", message)]
    if len(parts) > MAX_EVENTS:
        return [
            Problem("too_large", f"the array has {len(parts)} events; the limit is {MAX_EVENTS}", message)
        ]
    problems = []
    for index, part in enumerate(parts):
        try:
            event = convert(kind, msgspec.json.decode(part))
            if isinstance(event, Result):
                event.check_played_by(now)
            events.append(event)
        except (ValueError, RecursionError, msgspec.DecodeError) as error:
            problems.append(_problem(error, f"event {index} of the array: " if is_array else "", bytes(part)))
    return problems


def _problem(error: Exception, place: str, payload: bytes) -> Problem:
    if isinstance(error, UnicodeDecodeError):
        return Problem("not_utf8", f"{place}not UTF-8 at byte {error.start}", payload)
    if isinstance(error, RecursionError):
        return Problem("too_deep", f"{place}the JSON is nested too deeply", payload)
    if isinstance(error, msgspec.DecodeError) and not isinstance(error, msgspec.ValidationError):
        return Problem("not_json", f"{place}not JSON: {error}", payload)
    return Problem("invalid", f"{place}{error}", payload)
