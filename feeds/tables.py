"""Delimited text, sheets, data frames and flat records as rows of text under a header."""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, time
from itertools import islice
from typing import Any, NamedTuple

from .columns import Columns, find_columns, holds_aliases, holds_matches, missing_columns
from .options import Source
from .report import FeedError, Place

MAX_COLUMNS = 2_000
MAX_CELLS = 50_000_000
MAX_LINES_IN_CELL = 100
MAX_TITLE_ROWS = 50
_DELIMITERS = ",;\t|"

Row = tuple[Place, list[str]]


class NoHeaderError(FeedError):
    """No row names a date and two teams."""


class Table(NamedTuple):
    header: list[str]
    columns: Columns
    #: Takes how many leading cells are wanted, or -1 for all. Cells beyond those may be left unsplit.
    rows: Callable[[int], Iterable[Row]]


def text_table(text: str, source: Source) -> Table:
    """The delimiter is the one under which a header appears."""
    lines = text.splitlines()
    top = islice((number for number, line in enumerate(lines) if line.strip()), MAX_TITLE_ROWS + 1)
    candidates = (
        ((number, delimiter), _split_line(lines[number], delimiter))
        for number in top
        for delimiter in _DELIMITERS
        if delimiter in lines[number]
    )
    (number, delimiter), header, columns = _find_header(candidates, source)
    check_cells(len(lines), len(header))
    source.report.skipped += number
    if '"' in text:
        return Table(header, columns, lambda _: _quoted_rows(lines, number + 1, delimiter, source))
    body = lines[number + 1 :]
    return Table(
        header, columns, lambda wanted: enumerate([s.split(delimiter, wanted) for s in body], number + 2)
    )


def check_cells(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise FeedError(
            f"it has {rows:,} rows of {columns:,} columns, counting empty ones; "
            f"the limit is {MAX_CELLS:,} cells"
        )


def _split_line(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise FeedError(f"not a table: {error}") from None


def _quoted_rows(lines: list[str], start: int, delimiter: str, source: Source) -> Iterator[Row]:
    """A quoted cell may span lines, but a stray quotation mark costs only its own row."""
    while start < len(lines):
        line, used = lines[start], 1
        if '"' not in line:
            yield start + 1, line.split(delimiter)
        elif line.count('"') % 2 == 0:
            yield start + 1, _split_line(line, delimiter)
        else:
            rest = (line + "\n" for line in lines[start : start + MAX_LINES_IN_CELL])
            reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
            try:
                yield start + 1, next(reader)
                used = reader.line_num
            except csv.Error:
                source.refuse(start + 1, "a quotation mark is never closed")
        start += used


def _find_header(
    candidates: Iterable[tuple[Any, list[str]]], source: Source
) -> tuple[Any, list[str], Columns]:
    nearest: tuple[list[str], Columns] = ([], {})
    for where, cells in candidates:
        if len(cells) > MAX_COLUMNS:
            raise FeedError(f"a row has {len(cells):,} columns; the limit is {MAX_COLUMNS:,}")
        columns = find_columns(cells, source.options.columns)
        if holds_matches(columns) or holds_aliases(columns):
            return where, cells, columns
        if (len(columns), len(cells)) > (len(nearest[1]), len(nearest[0])):
            nearest = cells, columns
    if not any(nearest[0]):
        raise NoHeaderError("no header row: it is not a table of matches, nor JSON")
    lacking = [role for role in ("date", "home", "away") if role not in nearest[1]]
    raise NoHeaderError(str(missing_columns(nearest[0], lacking)))


def grid_table(grid: Iterable[tuple[Place, Sequence[Any]]], source: Source) -> Table:
    """A table from rows of typed values, the header among them."""
    rows = [(place, [_text(value) for value in values]) for place, values in grid]
    top = islice(((at, cells) for at, (_, cells) in enumerate(rows) if any(cells)), MAX_TITLE_ROWS + 1)
    at, header, columns = _find_header(top, source)
    source.report.skipped += at
    return Table(header, columns, lambda _: rows[at + 1 :])


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    text = value.isoformat() if isinstance(value, date | time) else str(value)
    return "" if text in ("None", "nan", "NaT", "<NA>") else text


def frame_table(frame: Any, source: Source) -> Table:
    """Takes a pandas or Polars data frame. Rows are counted from 0, as those libraries do."""
    if hasattr(frame, "iter_rows"):
        rows = frame.iter_rows()
    else:
        if any(name is not None and name not in frame.columns for name in frame.index.names):
            frame = frame.reset_index()
        rows = frame.itertuples(index=False, name=None)
    numbered = ((f"row {number}", row) for number, row in enumerate(rows))
    return grid_table([("header", list(frame.columns)), *numbered], source)


def record_table(records: Sequence[tuple[Place, dict[str, Any]]], source: Source) -> Table:
    header = list({name: None for _, record in records for name in record})[: MAX_COLUMNS + 1]
    _find_header([(0, header)], source)
    check_cells(len(records), len(header))
    rows = ((place, [record.get(name) for name in header]) for place, record in records)
    return grid_table([("header", header), *rows], source)
