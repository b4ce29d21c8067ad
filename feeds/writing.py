"""The one CSV writer. What it writes is safe to open in a spreadsheet."""

import csv
import re
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import TextIO

_FORMULA = re.compile(r"'*(\s*[=+\-@＝＋－＠]|[\t\r\n])")


def write_csv(
    path: str | PathLike[str] | TextIO, columns: Sequence[str], rows: Iterable[Sequence[object]]
) -> None:
    """Writes UTF-8 to a path or an open text stream. Pass numbers as numbers: "-1" is guarded, -1 is not."""
    if isinstance(path, str | PathLike):
        with Path(path).open("w", encoding="utf-8", newline="") as stream:
            return write_csv(stream, columns, rows)
    writer = csv.writer(path)
    writer.writerow(map(guarded, columns))
    writer.writerows(map(guarded, row) for row in rows)


def guarded(cell: object) -> object:
    """Puts an apostrophe before text that a spreadsheet would run as a formula.

    >>> guarded("=1+1"), guarded(-0.5)
    ("'=1+1", -0.5)
    """
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unguarded(text: str) -> str:
    """Undoes `guarded`, so that our own files read back."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
