"""The input events. Building one checks it, so an event that exists is usable."""

from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct
from msgspec.structs import force_setattr

from .names import MAX_NAME_LENGTH, name_key

DEFAULT_POOL = "default"
MAX_GOALS = 200
MAX_ODDS = 100_000.0
MAX_REVISION = 2**53
YEARS = range(1850, 2200)
#: How far ahead of the clock a final score may be dated: a local date can lead UTC by most of a day.
FUTURE_TOLERANCE = timedelta(days=1)

Status = Literal["finished", "scheduled", "live", "postponed", "abandoned", "void", "awarded"]
STATUSES: frozenset[str] = frozenset(get_args(Status))
#: The statuses whose score counts in standings.
SCORED = frozenset({"finished", "awarded"})

Name = Annotated[str, Meta(extra_json_schema={"minLength": 1, "maxLength": MAX_NAME_LENGTH})]
Goals = Annotated[int, Meta(extra_json_schema={"minimum": 0, "maximum": MAX_GOALS})]
Price = Annotated[float, Meta(extra_json_schema={"exclusiveMinimum": 1, "maximum": MAX_ODDS})]


def kickoff_on(day: date) -> datetime:
    """The kick-off of a match known only by its date: noon UTC is nearest to every time zone's day."""
    return datetime.combine(day, time(12), UTC)


def _key(field: str, name: str) -> str:
    try:
        return name_key(name)
    except ValueError as error:
        raise ValueError(f"{field} {error}") from None


def _check_pool(pool: str) -> None:
    _key("pool", pool)
    if "/" in pool:
        raise ValueError(f'pool "{pool}" holds "/", which separates pool from team in keys')


def _check_time(event: Struct, field: str, moment: datetime) -> None:
    if moment.tzinfo is not UTC and moment.year in YEARS:
        moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
        force_setattr(event, field, moment)
    if moment.year not in YEARS:
        raise ValueError(f"{field} {moment.date()} is not between {YEARS[0]} and {YEARS[-1]}")


@lru_cache(maxsize=1 << 13)  # a match is named again in each of its many quotes
def _check_fixture(home: str, away: str, competition: str | None, match_id: str | None, pool: str) -> None:
    if _key("home", home) == _key("away", away):
        raise ValueError(f'"{home}" cannot play itself')
    if competition is not None:
        _key("competition", competition)
    if match_id is not None:
        _key("match_id", match_id)
    if pool != DEFAULT_POOL:
        _check_pool(pool)


class Result(Struct, frozen=True, omit_defaults=True, gc=False):
    """A match's score after normal time, a correction to it, or a change of its status."""

    competition: Name
    season: Name
    kickoff: datetime
    home: Name
    away: Name
    home_goals: Goals | None = None
    away_goals: Goals | None = None
    status: Status = "finished"
    neutral: bool = False
    match_id: Name | None = None
    revision: int = 0
    pool: Name = DEFAULT_POOL

    def __post_init__(self) -> None:
        _check_fixture(self.home, self.away, self.competition, self.match_id, self.pool)
        _check_time(self, "kickoff", self.kickoff)
        _key("season", self.season)
        if self.status not in STATUSES:
            raise ValueError(f'status "{self.status}" is not one of {", ".join(get_args(Status))}')
        for side, goals in (("home", self.home_goals), ("away", self.away_goals)):
            if goals is None:
                if self.status in SCORED:
                    raise ValueError(f"{side} goals are missing, but the match is {self.status}")
            elif type(goals) is not int or not 0 <= goals <= MAX_GOALS:
                raise ValueError(f"{side} goals {goals} is not a whole number from 0 to {MAX_GOALS}")
        if not 0 <= self.revision <= MAX_REVISION:
            raise ValueError(f"revision {self.revision} is not between 0 and {MAX_REVISION}")

    def check_played_by(self, now: datetime) -> None:
        """Raises ValueError for a final score dated in the future, which would sort after every real one."""
        if self.status in SCORED and self.kickoff > now + FUTURE_TOLERANCE:
            raise ValueError(
                f"the match is {self.status}, but its date {self.kickoff.date()} is in the future"
            )


class Odds(Struct, frozen=True, gc=False):
    """Decimal prices for a home win, a draw and an away win."""

    home: Price
    draw: Price
    away: Price

    def __post_init__(self) -> None:
        if not (1 < self.home <= MAX_ODDS and 1 < self.draw <= MAX_ODDS and 1 < self.away <= MAX_ODDS):
            raise ValueError(
                f"odds {self.home}, {self.draw}, {self.away} are not all decimal prices "
                f"above 1 and at most {MAX_ODDS:.0f}"
            )


class Quote(Struct, frozen=True, omit_defaults=True, gc=False):
    """One bookmaker's prices for one match. A `closing` quote grades bets and never chooses one."""

    home: Name
    away: Name
    kickoff: datetime
    bookmaker: Name
    at: datetime
    odds: Odds
    commission: float = 0.0
    closing: bool = False
    neutral: bool = False
    competition: Name | None = None
    match_id: Name | None = None
    pool: Name = DEFAULT_POOL

    def __post_init__(self) -> None:
        _check_fixture(self.home, self.away, self.competition, self.match_id, self.pool)
        _check_time(self, "kickoff", self.kickoff)
        _key("bookmaker", self.bookmaker)
        _check_time(self, "at", self.at)
        if not 0 <= self.commission < 1:
            raise ValueError(f"commission {self.commission} is not a fraction from 0 to below 1")


class SeasonEnded(Struct, frozen=True, omit_defaults=True, gc=False):
    """Asks for a season's analysis."""

    competition: Name
    season: Name
    pool: Name = DEFAULT_POOL

    def __post_init__(self) -> None:
        _key("competition", self.competition)
        _key("season", self.season)
        _check_pool(self.pool)


class Alias(Struct, frozen=True, omit_defaults=True, gc=False):
    """Says that `alias` is another name of `team`. Aliasing a name to itself undoes that."""

    alias: Name
    team: Name
    pool: Name = DEFAULT_POOL

    def __post_init__(self) -> None:
        _key("alias", self.alias)
        _key("team", self.team)
        _check_pool(self.pool)


Event = Result | Quote | SeasonEnded | Alias

#: Quotes under these names summarise many bookmakers: the best price on offer, and the mean price.
BEST_PRICE = "market-max"
AVERAGE_PRICE = "market-average"
