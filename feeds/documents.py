"""JSON and JSON Lines: which provider wrote it, or else our own events."""

import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice
from typing import Any

import msgspec

from ..models import wire
from ..models.events import Alias, Event, Quote, Result, SeasonEnded
from . import api_football, football_data_org, odds_api, openfootball
from .options import Source
from .report import FeedError, Place
from .rows import table_events
from .tables import record_table

_SPACE = re.compile(r"[\s\x1e]*")
Record = tuple[Place, dict[str, Any]]


def json_events(text: str, source: Source) -> Iterator[Event]:
    records: list[Record] = []
    for line, document in _documents(text, source):
        if (events := _provider_events(document, source)) is not None:
            yield from events
            continue
        items = [(line, document)]
        if isinstance(document := _unwrapped(document), list):
            items = [(f"event {number}", item) for number, item in enumerate(document, 1)]
        for place, item in items:
            if isinstance(item, dict):
                records.append((place, item))
            else:
                source.refuse(place, "not a JSON object")
    if any(_is_ours(record) for _, record in records):
        yield from _our_events(records, source)
    elif records:
        first = records[0][1]
        if said := first.get("message") or first.get("error"):
            raise FeedError(f"it holds no matches, only the message: {str(said)[:300]}")
        yield from table_events(record_table(records, source), source)


def _documents(text: str, source: Source) -> Iterator[tuple[int, Any]]:
    """Each top-level value and its line. In JSON Lines, a broken line costs only itself."""
    top = [found[0].strip() for found in islice(re.finditer(r"(?m)^\S.*", text), 5)]
    if not text.lstrip().startswith("[") and len(top) > 1 and any(s[0] + s[-1] == "{}" for s in top):
        for number, line in enumerate(re.split(r"\r\n?|\n", text.rstrip()), 1):
            if not (line := line.strip().removesuffix(",")):
                source.report.skipped += 1
                continue
            try:
                yield number, json.loads(line)
            except (ValueError, RecursionError) as error:
                source.refuse(number, _not_json(error))
        return
    decoder, start, line = json.JSONDecoder(), 0, 1
    end = 0
    while (at := _SPACE.match(text, end).end()) < len(text):  # pyright: ignore[reportOptionalMemberAccess]
        line, start = line + text.count("\n", start, at), at
        try:
            document, end = decoder.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            raise FeedError(f"line {getattr(error, 'lineno', line)}: {_not_json(error)}") from None
        yield line, document


def _not_json(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not JSON at column {error.colno}: {error.msg.removesuffix(' at')}"
    return "the JSON is nested too deeply" if isinstance(error, RecursionError) else "a number is too long"


def _unwrapped(document: Any) -> Any:
    """The list in a wrapper such as {"data": […]}."""
    if isinstance(document, dict) and not _is_ours(document):
        for key in ("data", "matches", "results", "events", "fixtures", "items", "records"):
            if isinstance(document.get(key), list):
                return document[key]
    return document


def _provider_events(document: Any, source: Source) -> Iterator[Event] | None:
    if isinstance(document, dict):
        if "response" in document and ("get" in document or "errors" in document):
            return api_football.read(document, source)
        if "rounds" in document:
            return openfootball.read(document, source)
    inner = _unwrapped(document)
    if isinstance(inner, dict) and isinstance(inner.get("data"), dict):
        inner = inner["data"]
    items = inner if isinstance(inner, list) else [inner]
    keys = {key for item in items[:20] if isinstance(item, dict) for key in item}
    if keys >= {"utcDate", "homeTeam", "score"}:
        return football_data_org.read(items, source)
    if keys >= {"commence_time", "home_team"} and not keys.isdisjoint(("bookmakers", "completed")):
        return odds_api.read(items, source)
    if keys >= {"fixture", "teams"}:
        return api_football.read({"response": items}, source)
    if keys >= {"team1", "team2"} and isinstance(inner, list):
        title = document.get("name") if isinstance(document, dict) else None
        return openfootball.read({"name": title, "matches": items}, source)
    return None


def _is_ours(record: dict[str, Any]) -> bool:
    if "kickoff" in record:
        is_result = "home" in record and ({"competition", "season"} <= record.keys() or "revision" in record)
        return is_result or "odds" in record
    return "alias" in record or {"competition", "season"} <= record.keys() <= {
        "competition",
        "season",
        "pool",
    }


def _our_events(records: list[Record], source: Source) -> Iterator[Event]:
    options = source.options
    now = options.now or datetime.now(UTC)
    given = {field: name for field in ("competition", "season") if (name := getattr(options, field))}
    for place, fields in records:
        kind = wire.kind_of(fields)
        if kind is Quote and not options.odds:
            source.report.skipped += 1
            continue
        if kind is SeasonEnded and any(key.lower().startswith(("home", "away")) for key in fields):
            kind = Result  # A result with misspelt fields must not pass for the end of a season.
        try:
            fields = {
                **fields,
                "pool": fields.get("pool") or options.pool,
                **({} if kind is Alias else given),
            }
            event = wire.convert(kind, fields)  # pyright: ignore[reportArgumentType]
            if isinstance(event, Result):
                event.check_played_by(now)
        except (ValueError, msgspec.ValidationError) as error:
            source.refuse(place, error)
        else:
            source.report.read += 1
            yield event
