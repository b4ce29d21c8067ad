"""The messages on `ratings.updated` and `events.rejected`."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from .events import Result


class TeamRatings(Struct, kw_only=True, gc=False):
    pool: str
    team: str
    matches: int
    ratings: dict[str, float]
    #: The team is new or newly promoted, so its strength is still a guess.
    provisional: bool = False


class RatingUpdate(TeamRatings, kw_only=True, gc=False):
    """A team's absolute ratings. Keep each team's highest `version`."""

    schema: int = 1
    version: int
    cause: Literal["result", "correction"]
    #: The match behind the change; null when an alias or a parameter caused it.
    match: Result | None
    change: dict[str, float]
    #: Set when an alias made this name part of another team, which leaves it no matches.
    merged_into: str | None = None


class Rejection(Struct, kw_only=True):
    """Input that could not be used, and why."""

    schema: int = 1
    topic: str
    partition: int
    offset: int
    at: datetime
    code: str
    reason: str
    #: The start of the input as text, with U+FFFD for bytes that are not UTF-8.
    payload: str
    #: The same bytes exactly.
    payload_base64: bytes
    truncated: bool
