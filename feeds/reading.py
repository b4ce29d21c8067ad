"""Finds the sources, and hands each to the reader that its content calls for."""

import os
import re
import sys
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from math import inf
from pathlib import Path
from typing import Any

import charset_normalizer

from ..models.events import Event
from .leagues import Leagues
from .options import Options, Source
from .report import FeedError, FeedWarning, Report, printable
from .rows import table_events
from .tables import NoHeaderError, frame_table, grid_table, text_table

MAX_FILE_BYTES = 250_000_000
#: The files that are taken from a folder. A file that is named outright may be called anything.
SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".xlsx", ".xlsm", ".xls", ".ods")
#: In order of preference. More candidates would make a guess of accented names.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
#: JSON starts on one of the first lines. If not on the very first, the JSON reader says what is wrong.
_JSON = re.compile(r'(?:[^\n]*\n){0,2}? *(?:\{\s*["}]|\[\s*[]\[{"])')
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read(*sources: Any, report: Report | None = None, **options: Any) -> Iterator[Event]:
    """Yields the events in files, folders, standard input ("-") and pandas or Polars data frames.

    `options` are the fields of `Options`. Rows that cannot be used are listed in `report`, or in a
    `FeedWarning` if there is none. A source that cannot be read at all raises `FeedError`.
    """
    kept = Report() if report is None else report
    events = read_each(find_sources(sources, kept), Options(**options), kept)
    return _then_warn(events, kept) if report is None else events


def _then_warn(events: Iterator[Event], report: Report) -> Iterator[Event]:
    yield from events
    if problems := report.refused + report.bad_prices:
        listed = "\n".join(map(str, problems[:5]))
        warnings.warn(f"{report.summary()} (report= lists them all)\n{listed}", FeedWarning, stacklevel=2)


def find_sources(sources: Iterable[Any], report: Report) -> list[Any]:
    """The sources with each folder replaced by its files, in name order."""
    found = []
    for source in sources:
        if isinstance(source, list | tuple):
            found += find_sources(source, report)
        elif not isinstance(source, str | os.PathLike):
            if not hasattr(type(source), "columns"):
                raise TypeError(f"a source is a path or a data frame, not {type(source).__name__}")
            found.append(source.collect() if hasattr(type(source), "collect") else source)
        elif str(source) != "-" and os.path.isdir(source):  # noqa: PTH112 (Path.is_dir can raise)
            found += _files_in(Path(source), report)
        else:
            found.append(Path(source))
    return found


def _files_in(folder: Path, report: Report) -> list[Path]:
    def fail(error: OSError) -> None:
        raise FeedError(printable(f"{error.filename}: {error.strerror}"))

    files = []
    for parent, folders, names in os.walk(folder, onerror=fail):
        folders[:] = [name for name in folders if not name.startswith((".", "__"))]
        files += [Path(parent, name) for name in names if not name.startswith((".", "~$"))]
    taken = sorted(file for file in files if file.suffix.lower() in SUFFIXES)
    if not taken:
        raise FeedError(printable(f"{folder}: the folder has no file ending in {', '.join(SUFFIXES)}"))
    if others := sorted(f.name for f in files if f.suffix.lower() not in (*SUFFIXES, ".md", "")):
        listed = ", ".join(others[:3]) + (", …" if others[3:] else "")
        report.notes.append(printable(f"{folder}: passed over {listed}; name a file outright to read it"))
    return taken


def read_each(sources: Iterable[Any], options: Options, report: Report) -> Iterator[Event]:
    """Reads what `find_sources` returned, one source at a time."""
    return chain.from_iterable(_event_lists(sources, options, report))


def _event_lists(sources: Iterable[Any], options: Options, report: Report) -> Iterator[list[Event]]:
    leagues = Leagues()
    for given in sources:
        path = given if isinstance(given, Path) and str(given) != "-" else None
        name = str(path or "standard input") if isinstance(given, Path) else "data frame"
        source = Source(name, path, options, report, leagues)
        report.files += 1
        try:
            if isinstance(given, Path):
                yield list(_file_events(_load(path), source))
            else:
                yield list(table_events(frame_table(given, source), source))
        except FeedError as error:
            raise FeedError(printable(f"{name}: {error}")) from None


def _load(path: Path | None) -> bytes:
    try:
        if path is None:
            data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
        else:
            with path.open("rb") as file:
                data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        is_url = re.match(r"https?:", str(path))
        raise FeedError("download it first, or pipe it to -" if is_url else error.strerror) from None
    if len(data) > MAX_FILE_BYTES:
        raise FeedError(f"it is larger than the limit of {MAX_FILE_BYTES:,} bytes; split it")
    return data


def _file_events(data: bytes, source: Source) -> Iterable[Event]:
    if data.startswith(_WORKBOOKS):
        return _workbook_events(data, source)
    readings = charset_normalizer.from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=inf, steps=1, chunk_size=16
    )
    text = str(min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding), default="\0"))
    if "\0" in text[:20]:
        raise FeedError("it is not a workbook, nor text in UTF-8, UTF-16 or Windows-1252")
    first = re.search(r"\S", text)
    if not first:
        raise FeedError("it is empty")
    if first[0] == "<":
        title = re.search(r"<title>([^<]{1,100})<", text[:10_000], re.IGNORECASE)
        called = f' titled "{title[1].strip()}"' if title else ""
        raise FeedError(f"it is a web page{called}, not data; the download probably failed")
    if first[0] == "{" or _JSON.match(text[first.start() :][:1000]):
        from .documents import json_events

        return json_events(text, source)
    return table_events(text_table(text, source), source)


def _workbook_events(data: bytes, source: Source) -> Iterator[Event]:
    from . import workbooks

    sheets = workbooks.sheets(data)
    failures = []
    for name, cells in sheets:
        sheet = replace(source, name=f"{source.name}[{name}]") if len(sheets) > 1 else source
        try:
            yield from table_events(grid_table(enumerate(cells, 1), sheet), sheet)
        except NoHeaderError as error:
            failures.append(error)
            sheet.note("passed over this sheet, which has no date and team columns")
    if len(failures) == len(sheets):
        raise failures[0] if failures else FeedError("it is empty")
