"""Dates and times as people write them."""

import re
from collections.abc import Collection, Iterable
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache
from itertools import starmap

from ..models.events import YEARS, kickoff_on
from .cells import BLANKS
from .report import FeedError, quoted

#: Two-digit years from this one on are of the twentieth century.
CENTURY_PIVOT = 45
_MAX_LENGTH = 80
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
#: How each month begins in English, then in German, Spanish, French, Italian, Portuguese and Dutch.
_MONTHS = (
    ("jan", "ene", "gen", "jän"),
    ("feb", "fév", "fev"),
    ("mar", "mär", "mrz", "maa", "mrt"),
    ("apr", "abr", "avr"),
    ("may", "mai", "mag", "mei"),
    ("jun", "juin", "giu"),
    ("jul", "juil", "lug"),
    ("aug", "ago", "aoû", "aou"),
    ("sep", "set"),
    ("oct", "okt", "ott", "out"),
    ("nov",),
    ("dec", "dez", "dic", "déc"),
)
_CLOCK = re.compile(
    r"(?P<hour>\d\d?)(?:[:.h](?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?)? ?(?:(?P<half>[ap])\.?m\.?)?"
    r" ?(?P<utc>z|utc|gmt)? ?(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?(?: \(.*\))?"
)
_PLAIN = re.compile(r"([0-9]{1,4})[-/]([0-9]{1,2})[-/]([0-9]{1,4})")
_CLOCK_START = re.compile(r"(?:(?<=\d)t|,? (?:at )?)(?=\d\d?(?::\d\d| ?[ap]\.?m))")
#: A weekday, football.csv's week number in brackets, and the "th" of 16th.
_ORNAMENTS = re.compile(
    rf"\b(?:{'|'.join(_WEEKDAYS)})[a-z]*|\(w?\d+\)|(?<=\d)(?:st|nd|rd|th)\b|\b(?:of|de)\b"
)


@lru_cache(maxsize=1 << 15)
def _split(text: str) -> tuple[tuple[str, ...], str]:
    """A cell's date as words and numbers, and its time as text."""
    if plain := _PLAIN.fullmatch(text):
        return plain.groups(), ""
    text = " ".join(text.lower().split()).removeprefix("'")
    if len(text) > _MAX_LENGTH:
        return (), ""
    if moment := _numbered_moment(text):
        text = moment.isoformat(" ")
    day, *clock = _CLOCK_START.split(text, maxsplit=1)
    return tuple(re.findall(r"[0-9]+|[^\W\d_]+", _ORNAMENTS.sub(" ", day))), "".join(clock)


def _numbered_moment(text: str) -> datetime | None:
    """Reads a spreadsheet's day count, or Unix seconds or milliseconds."""
    if re.fullmatch(r"[1-6]\d{4}([.,]\d+)?", text):
        return _SPREADSHEET_EPOCH + timedelta(minutes=round(float(text.replace(",", ".")) * 1440))
    if re.fullmatch(r"\d{9,10}(000)?", text):
        return datetime.fromtimestamp(int(text[:-3] if len(text) > 10 else text), UTC)
    return None


def _needs_order(parts: tuple[str, ...]) -> bool:
    return len(parts) == 3 and len(parts[0]) <= 2 and "".join(parts).isdecimal()


@lru_cache(maxsize=1 << 15)
def _day(parts: tuple[str, ...], order: str) -> date | None:
    if len(parts) == 1 and len(parts[0]) == 8:
        parts = (parts[0][:4], parts[0][4:6], parts[0][6:])
    if len(parts) != 3:
        return None
    if len(parts[0]) == 4 and parts[0].isdecimal():
        order = "ymd"
    elif not _needs_order(parts) and order != "ymd":
        order = "dmy" if parts[0].isdecimal() else "mdy"
    year, month, day = (parts[order.index(letter)] for letter in "ymd")
    try:
        century = {2: 1900 if int(year) >= CENTURY_PIVOT else 2000, 4: 0}[len(year)]
        named = (number for number, starts in enumerate(_MONTHS, 1) if month.startswith(starts))
        return date(century + int(year), int(month) if month.isdecimal() else next(named, 0), int(day))
    except (ValueError, KeyError, OverflowError):
        return None


@lru_cache(maxsize=1 << 12)
def _clock(text: str) -> time | None:
    text = " ".join(text.lower().split())
    if text in BLANKS or text in ("tbc", "tbd", "tba"):
        return None
    if re.fullmatch(r"0[.,](\d{3,}|5|75)", text):  # A spreadsheet's fraction of a day.
        return time(*divmod(round(float(text.replace(",", ".")) * 1440) % 1440, 60))
    text = re.sub(r"^(?:1899|1900|1970)-\d\d-\d\d[t ]", "", text)  # A time that was given a dummy date.
    text = re.sub(r"^(\d\d)(\d\d)$", r"\1:\2", text)
    try:
        found = _CLOCK.fullmatch(text)
        if not found or not (found["minute"] or found["half"]):
            raise ValueError
        hour = int(found["hour"])
        if found["half"] and hour <= 12:
            hour = hour % 12 + 12 * (found["half"] == "p")
        offset = timedelta(hours=int(found["hours"] or 0), minutes=int(found["minutes"] or 0))
        zone = (
            timezone(-offset if found["sign"] == "-" else offset) if found["sign"] or found["utc"] else None
        )
        return time(hour, int(found["minute"] or 0), int(found["second"] or 0), tzinfo=zone)
    except ValueError:
        raise ValueError(f"time {quoted(text)} is not a time of day such as 15:00") from None


@lru_cache(maxsize=1 << 15)
def kickoff(
    day_text: str, time_text: str, zone: tzinfo, order: str = "dmy", dates_only: bool = False
) -> datetime:
    """The moment in UTC. `dates_only` ignores a time inside the date's own cell.

    >>> from zoneinfo import ZoneInfo
    >>> kickoff("Fri 16 Aug 2024", "8:00 PM", ZoneInfo("Europe/London")).isoformat()
    '2024-08-16T19:00:00+00:00'
    """
    parts, own_time = _split(day_text)
    day = _day(parts, order)
    if not day or day.year not in YEARS:
        if not day_text.strip():
            raise ValueError("the date is missing")
        hint = f" in {order} order, as the other rows are" if _needs_order(parts) and not day else ""
        raise ValueError(f"date {quoted(day_text)} is not a date from {YEARS[0]} to {YEARS[-1]}{hint}")
    clock = None if dates_only else _clock(own_time)
    if clock is None or clock.tzinfo is None:
        clock = _clock(time_text) or clock
    if clock is None:
        return kickoff_on(day)
    return datetime.combine(day, clock, clock.tzinfo or zone).astimezone(UTC)


def all_midnight(cells: Iterable[str]) -> bool:
    """Whether the times in a date column are only the 00:00 that a spreadsheet or a data frame adds."""
    return all(re.fullmatch(r"[0:.]*|12:00(:00)? am", clock) for clock in {_split(cell)[1] for cell in cells})


def date_order(cells: Collection[tuple[str, str]], usual: str | None) -> tuple[str, str | None]:
    """The order that fits the most (date, weekday) cells and, if `usual` had to decide, a date it decided.

    Raises FeedError if day and month cannot be told apart and the format has no usual order.
    """
    if not usual and (example := _year_may_lead(text for text, _ in cells)):
        raise FeedError(
            f"dates such as {quoted(example)} may start with the year; pass --date-order ymd, dmy or mdy"
        )
    votes = list(starmap(_day_first_vote, cells))
    day_first, month_first = votes.count(1), votes.count(-1)
    # A slip or two cost only their own rows. With more, the dates that fit both orders cannot be trusted.
    if min(day_first, month_first) > (day_first + month_first) / 5:
        one, other = (quoted(list(cells)[votes.index(vote)][0]) for vote in (1, -1))
        raise FeedError(
            f"some dates are day first ({one}) and some month first ({other}); write them one way"
        )
    if day_first or month_first:
        return "dmy" if day_first > month_first else "mdy", None
    differ = (text for text, _ in cells if _day(_split(text)[0], "dmy") != _day(_split(text)[0], "mdy"))
    doubt = next(differ, None)
    if doubt and not usual:
        raise FeedError(
            f"day and month cannot be told apart in dates such as {quoted(doubt)}; "
            "pass --date-order dmy or --date-order mdy"
        )
    return usual or "dmy", doubt


def _year_may_lead(cells: Iterable[str]) -> str | None:
    """A date such as 24/08/16, if the last numbers of such dates vary more than the first, as days do."""
    short = {text: parts for text in cells if _needs_order(parts := _split(text)[0]) and len(parts[2]) <= 2}
    firsts, lasts = ({parts[at] for parts in short.values()} for at in (0, 2))
    if len(lasts) > len(firsts) and all(_day(parts, "ymd") for parts in short.values()):
        return next(iter(short))
    return None


@lru_cache(maxsize=1 << 15)
def _day_first_vote(text: str, weekday: str) -> int:
    """1 if only day-first gives a date (on the weekday named, if one is), -1 if only month-first does."""
    named = re.search("|".join(_WEEKDAYS), f"{text} {weekday}".lower())
    days = (_day(_split(text)[0], order) for order in ("dmy", "mdy"))
    day_first, month_first = (
        day is not None and (not named or named[0] == _WEEKDAYS[day.weekday()]) for day in days
    )
    return day_first - month_first
