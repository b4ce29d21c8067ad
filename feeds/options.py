"""What a caller can tell the readers, and what a reader knows of the source in hand."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from zoneinfo import ZoneInfo

from ..models.events import DEFAULT_POOL, SeasonEnded
from .columns import ROLES
from .leagues import Leagues
from .report import Place, Refusal, Report, printable, quoted

DATE_ORDERS = ("dmy", "mdy", "ymd")


@dataclass(frozen=True)
class Options:
    """The keyword options of `read`. A bad one raises ValueError."""

    #: False skips prices altogether.
    odds: bool = True
    #: How to read a date such as 01/02/03: "dmy", "mdy" or "ymd".
    date_order: str | None = None
    #: A header for each role that is not recognised unaided, such as {"home": "Hosts"}.
    columns: Mapping[str, str] = field(default_factory=dict)
    #: The IANA zone of kick-off times that carry none, in place of the format's own.
    timezone: str | None = None
    #: The pool of events that name none.
    pool: str = DEFAULT_POOL
    #: These two replace what the source says.
    competition: str | None = None
    season: str | None = None
    #: The time of sending. Prices that carry no time of their own are stamped no later than this.
    now: datetime | None = None

    def __post_init__(self) -> None:
        SeasonEnded(self.competition or "any", self.season or "any", self.pool)
        if self.date_order not in (None, *DATE_ORDERS):
            raise ValueError(f"date order {quoted(self.date_order)} is not one of {', '.join(DATE_ORDERS)}")
        for role in self.columns:
            if role not in ROLES:
                raise ValueError(f"column role {quoted(role)} is not one of {', '.join(ROLES)}")
        if self.now and not self.now.tzinfo:
            object.__setattr__(self, "now", self.now.replace(tzinfo=UTC))
        try:
            self.zone()
        except (KeyError, ValueError, OSError):
            raise ValueError(f"time zone {quoted(self.timezone)} is not a name like Europe/London") from None

    def zone(self, usual: str | None = None) -> tzinfo:
        """The zone of local times, given the one that the format is known to use."""
        name = self.timezone or usual
        return ZoneInfo(name) if name else UTC


@dataclass(frozen=True)
class Source:
    """One file, sheet or frame while it is being read."""

    name: str
    path: Path | None
    options: Options
    report: Report
    leagues: Leagues

    def refuse(self, place: Place, cause: object) -> None:
        self.report.refused.append(Refusal(self.name, place, str(cause)))

    def drop_price(self, place: Place, cause: object) -> None:
        self.report.bad_prices.append(Refusal(self.name, place, str(cause)))

    def note(self, text: str) -> None:
        self.report.notes.append(printable(f"{self.name}: {text}"))
