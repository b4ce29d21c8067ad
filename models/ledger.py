"""The ledger's records. Ratings and settlements are a pure function of their sequence."""

from collections.abc import Iterable
from datetime import datetime

import msgspec
from msgspec import Struct

from .betting.messages import Outcome
from .betting.settings import Strategy
from .events import DEFAULT_POOL, Alias, Event, Result, SeasonEnded

FORMAT = 1

#: Rating system -> parameter -> value.
Parameters = dict[str, dict[str, float]]


class Market(Struct, frozen=True, omit_defaults=True, gc=False):
    """What the bookmakers finally thought of a match. Of two for one match, more `evidence` stands."""

    home: str
    away: str
    kickoff: datetime
    probabilities: tuple[float, float, float]
    evidence: float
    neutral: bool = False
    pool: str = DEFAULT_POOL
    #: When these prices stood, in seconds. They grade only bets that were chosen from earlier prices.
    priced_at: float = 0.0
    #: The bookmakers whose opinions are kept to learn from, and those opinions (see betting/pooling.py).
    books: tuple[str, ...] = ()
    opinions: bytes = b""
    #: Whether `probabilities` came well after the opinions, and so can judge them.
    is_later: bool = False


class Bet(Struct, frozen=True, omit_defaults=True, gc=False, kw_only=True):
    """A signal at the price at which it first opened. Of two with one `signal_id`, the first stands."""

    signal_id: str
    strategy: Strategy
    home: str
    away: str
    kickoff: datetime
    outcome: Outcome
    bookmaker: str
    odds: float
    probability: float
    stake: float
    #: The time of the match's latest quote when the bet was chosen, in seconds.
    priced_at: float
    commission: float = 0.0
    neutral: bool = False
    competition: str | None = None
    pool: str = DEFAULT_POOL


class Takeover(Struct, frozen=True):
    """A worker became the one that publishes. Its parameters hold for every worker from here on."""

    worker: str
    parameters: Parameters


class Record(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """Facts that are applied together."""

    format: int
    takeover: Takeover | None = None
    aliases: list[Alias] = []
    markets: list[Market] = []
    bets: list[Bet] = []
    results: list[Result] = []
    ended: list[SeasonEnded] = []

    @classmethod
    def of(cls, events: Iterable[Event]) -> "Record":
        """The record of these events. Quotes are not facts of the ledger, and are left out."""
        events = list(events)
        return cls(
            format=FORMAT,
            aliases=[event for event in events if type(event) is Alias],
            results=[event for event in events if type(event) is Result],
            ended=[event for event in events if type(event) is SeasonEnded],
        )

    @property
    def size(self) -> int:
        """How far the record moves the ledger's position, from which versions come."""
        lists = (value for value in msgspec.structs.astuple(self) if type(value) is list)
        return sum(map(len, lists)) + (self.takeover is not None)


class _Header(Struct):
    format: int


_records = msgspec.json.Decoder(Record)
_headers = msgspec.json.Decoder(_Header)


def decode_record(data: bytes) -> Record:
    """Raises ValueError unless the bytes are a record in a format that this release reads."""
    try:
        if (found := _headers.decode(data).format) != FORMAT:
            raise ValueError(
                f"it has format {found}, and this release reads format {FORMAT}; upgrade formline"
            )
        return _records.decode(data)
    except msgspec.DecodeError as error:
        raise ValueError(f"it is not a ledger record ({error})") from None
