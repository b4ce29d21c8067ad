"""One line for each log entry, as text or as JSON."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import NoReturn

import msgspec

from ..settings import SettingError
from .kafka import Fault

log = logging.getLogger("formline")

REPEAT_AFTER = 10


class Lines(logging.Formatter):
    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        entry = {
            "time": time,
            "level": record.levelname,
            "logger": record.name,
            "message": record.getMessage(),
        }
        trace = self.formatException(record.exc_info) if record.exc_info else None
        if self._as_json:
            return msgspec.json.encode(entry | ({"traceback": trace} if trace else {})).decode()
        # Users' text cannot start a line of its own, or move a terminal's cursor.
        line = "".join(c if c.isprintable() else repr(c)[1:-1] for c in " ".join(entry.values()))
        return f"{line}\n{trace}" if trace else line


class Unrepeated(logging.Filter):
    """While the broker is away, each of a dozen clients would say so ten times a second."""

    def __init__(self) -> None:
        super().__init__()
        self._said_at: dict[tuple[str, int], float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        place = record.pathname, record.lineno
        if record.name.startswith("aiokafka"):
            if record.created - self._said_at.get(place, 0) < REPEAT_AFTER:
                return False
            self._said_at[place] = record.created
        return True


def style(log_format: str) -> None:
    """Gives the root logger's handlers our format, and lets formline's own INFO entries through."""
    if not logging.root.handlers:
        logging.root.addHandler(logging.StreamHandler())
    for handler in logging.root.handlers:
        handler.setFormatter(Lines(log_format == "json"))
        handler.setLevel(logging.NOTSET)
        handler.addFilter(Unrepeated())
    log.setLevel(min(logging.root.level, logging.INFO))


@contextmanager
def silenced(name: str) -> Iterator[None]:
    logger = logging.getLogger(name)
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        logger.setLevel(level)


def die(error: BaseException) -> NoReturn:
    """Ends the process at once, with nothing more committed. A restart reads the same input again."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    log.critical("%s", error, exc_info=None if isinstance(error, Fault | SettingError) else error)
    sys.stdout.flush()
    os._exit(1)
