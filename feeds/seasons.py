"""Which season a match belongs to."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from functools import lru_cache
from itertools import pairwise
from statistics import median

from ..models.events import YEARS

#: Days without a match that mark a new season. International breaks are shorter.
CLOSE_SEASON = 21
#: A season in a title or a cell: 2024, 2024/25, 2024-2025 or 24/25.
SEASON = re.compile(r"(?<!\d)(?:((?:18|19|20|21)\d\d)(?: ?[-–/_] ?(\d{4}|\d\d))?|(\d\d)[-–/](\d\d))(?!\d)")


def label(first_year: int, last_year: int) -> str:
    return str(first_year) if last_year == first_year else f"{first_year}-{(first_year + 1) % 100:02}"


@lru_cache(maxsize=1 << 10)
def stated(text: str) -> str:
    """A source's own season in our spelling. Text that is not a year or two stays as it is.

    >>> stated("2012/2013"), stated("99/00"), stated("2024.0"), stated("Apertura 2024")
    ('2012-13', '1999-00', '2024', 'Apertura 2024')
    """
    text = " ".join(text.split()).removesuffix(".0")
    if found := SEASON.fullmatch(text):
        first = int(found[1] or found[3])
        first += 0 if first in YEARS else 1900 if first >= 45 else 2000
        last = found[2] or found[4]
        if not last or int(last) % 100 in (first % 100, (first + 1) % 100):
            return label(first, first + bool(last and int(last) % 100 != first % 100))
    return text


def by_calendar_year(matches: Iterable[tuple[date, str, str]]) -> bool | None:
    """Whether a league's seasons are calendar years; None if (day, home, away) span too little to tell.

    Teams change between seasons, so the break in which more of them change is the close season. The
    length of the breaks only settles a tie, because some winter breaks outlast the summer's.
    """
    halves: dict[int, set[str]] = defaultdict(set)
    days = set()
    for day, home, away in matches:
        days.add(day)
        if 2 <= day.month <= 5 or 9 <= day.month <= 11:
            halves[2 * day.year + (day.month > 6)].update((home, away))
    ordered = sorted(days)
    breaks: tuple[list[tuple[float, int]], ...] = ([], [])
    for half in halves.keys() & {half - 1 for half in halves}:
        year, winter = divmod(half, 2)
        teams, later = halves[half], halves[half + 1]
        turnover = min(len(teams - later), len(later - teams)) / len(teams | later)
        start, end = ((year, 12, 1), (year + 1, 2, 1)) if winter else ((year, 6, 1), (year, 8, 1))
        breaks[winter].append((turnover, _longest_pause(ordered, date(*start), date(*end))))
    summer, winter = (tuple(map(median, zip(*found, strict=True))) for found in breaks)
    if summer and winter:
        return winter > summer
    if summer:
        return summer[0] == 0 and summer[1] < 70
    months = {(day.year, day.month) for day in ordered}
    if winter or any(month == 12 and (year + 1, 1) in months for year, month in months):
        return False
    if any(month == 6 and (year, 7) in months and year != 2020 for year, month in months):
        return True
    return None


def _longest_pause(days: Sequence[date], start: date, end: date) -> int:
    around = days[max(bisect_left(days, start) - 1, 0) : bisect_left(days, end) + 1]
    return max(((later - day).days for day, later in pairwise(around)), default=0)


def autumn_to_spring(days: Iterable[date]) -> dict[date, str]:
    """The season of each of a league's match days. A season that overruns keeps its late matches."""
    ordered = sorted(set(days))
    seasons = {}
    starts = {year: _season_start(ordered, year) for year in {day.year for day in ordered}}
    for day in ordered:
        first_year = day.year - (day < starts[day.year])
        seasons[day] = label(first_year, first_year + 1)
    return seasons


def _season_start(days: Sequence[date], year: int) -> date:
    # The seasons that the pandemic stopped were finished in July and August 2020.
    earliest, latest = date(year, 8 if year == 2020 else 7, 1), date(year, 10, 1)
    end = bisect_left(days, latest)
    for at in range(bisect_left(days, earliest), end):
        if at == 0 or (days[at] - days[at - 1]).days >= CLOSE_SEASON:
            return days[at]
    played_on = 0 < end < len(days) and (days[end] - days[end - 1]).days < CLOSE_SEASON
    return earliest if played_on else latest
