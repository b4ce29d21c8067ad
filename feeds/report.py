"""What became of each row."""

from dataclasses import dataclass, field
from typing import NamedTuple

#: A line number, or words such as "match 3" where a source has no useful lines.
Place = int | str
_MAX_MESSAGE = 1200


class FeedError(ValueError):
    """A whole source cannot be read. The message names it and the cause."""


class FeedWarning(UserWarning):
    """Rows or prices were left out, and the caller passed no report to list them in."""


class Refusal(NamedTuple):
    source: str
    place: Place
    cause: str

    def __str__(self) -> str:
        gap = "" if isinstance(self.place, int) else " "
        return printable(f"{self.source}:{gap}{self.place}: {self.cause}")


@dataclass
class Report:
    """Every row is read, skipped (it holds no match) or refused. A bad price costs only its quote."""

    files: int = 0
    read: int = 0
    skipped: int = 0
    refused: list[Refusal] = field(default_factory=list)
    bad_prices: list[Refusal] = field(default_factory=list)
    #: What was assumed or passed over, for a person to check.
    notes: list[str] = field(default_factory=list)

    def summary(self) -> str:
        """One line of counts.

        >>> Report(files=1, read=380, skipped=2).summary()
        '1 file: 380 rows read, 2 skipped, 0 refused'
        """
        text = f"{counted(self.files, 'file')}: {counted(self.read, 'row')} read"
        text += f", {self.skipped:,} skipped, {len(self.refused):,} refused"
        if self.bad_prices:
            text += f"; {counted(len(self.bad_prices), 'quote')} left out for bad prices"
        return text


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quoted(value: object) -> str:
    """A user's value, short enough for a message."""
    text = str(value).strip()
    return f'"{text[:57]}…"' if len(text) > 60 else f'"{text}"'


def printable(text: str) -> str:
    """`text` cut short and with control characters spelt out, so that a file cannot drive the terminal."""
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[: _MAX_MESSAGE + 1])
    return shown[:_MAX_MESSAGE] + "…" * (len(shown) > _MAX_MESSAGE)
