"""Quotes in columns, and the bytes in which workers pass them to each other."""

import struct
from collections.abc import Sequence
from datetime import UTC, datetime

import msgspec
import numpy as np
from numpy.typing import NDArray

from ..events import Quote

FORMAT = 1
MAX_BYTES = 900_000
_MAX_ROWS = 12_000
_MAGIC = b"FLP%c" % FORMAT
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

ROW = np.dtype(
    [
        ("at", "<f8"),
        ("odds", "<f8", 3),
        ("commission", "<f8"),
        ("listing", "<u4"),
        ("book", "<u4"),
        ("closing", "<u8"),
    ]
)
_row = struct.Struct("<5dIIQ").pack


class Listing(msgspec.Struct, array_like=True, frozen=True, gc=False):
    """A match as one feed writes it. Feeds differ in spelling and kick-off, so a match can have several."""

    pool: str
    home: str
    away: str
    kickoff: datetime
    neutral: bool
    competition: str | None


class Batch(msgspec.Struct, array_like=True):
    #: Encoded, so that a known listing costs its reader one look-up.
    listings: list[bytes]
    books: list[str]
    data: bytes
    #: The clock of the worker that read the quotes.
    received: float
    #: A snapshot is older than the batches just before it, so it loses ties.
    is_snapshot: bool = False

    @property
    def rows(self) -> NDArray[np.void]:
        return np.frombuffer(self.data, ROW)


_encode = msgspec.msgpack.Encoder().encode
_batches = msgspec.msgpack.Decoder(Batch)
read_listing = msgspec.msgpack.Decoder(Listing).decode


def columns(quotes: Sequence[Quote], now: float) -> Batch:
    listings: list[bytes] = []
    books: dict[str, int] = {}
    # Hashing a time costs more than all the rest, so the key leaves the kick-off out.
    seen: dict[tuple[object, ...], tuple[datetime, int]] = {}
    data, when, at = bytearray(), None, 0.0
    for quote in quotes:
        key = quote.pool, quote.home, quote.away, quote.neutral, quote.competition
        if (listing := seen.get(key)) is None or listing[0] != quote.kickoff:
            listing = seen[key] = quote.kickoff, len(listings)
            listings.append(_encode(Listing(key[0], key[1], key[2], quote.kickoff, key[3], key[4])))
        if (book := books.get(quote.bookmaker)) is None:
            book = books[quote.bookmaker] = len(books)
        if quote.at is not when:
            when, at = quote.at, (quote.at - _EPOCH).total_seconds()
        odds = quote.odds
        data += _row(at, odds.home, odds.draw, odds.away, quote.commission, listing[1], book, quote.closing)
    return Batch(listings, list(books), bytes(data), now)


def pack(quotes: Sequence[Quote], now: float) -> list[bytes]:
    """The quotes, in order, as messages that each stand alone. `now` is inf under the event clock."""
    return split(columns(quotes, now)) if quotes else []


def split(batch: Batch) -> list[bytes]:
    rows = batch.rows
    if not len(rows):
        return []
    if len(rows) <= _MAX_ROWS and len(message := _MAGIC + _encode(batch)) < MAX_BYTES:
        return [message]
    size = min(_MAX_ROWS, (len(rows) + 1) // 2)
    parts = (_part(batch, rows[start : start + size].copy()) for start in range(0, len(rows), size))
    return [message for part in parts for message in split(part)]


def _part(batch: Batch, rows: NDArray[np.void]) -> Batch:
    listings, rows["listing"] = np.unique(rows["listing"], return_inverse=True)
    books, rows["book"] = np.unique(rows["book"], return_inverse=True)
    return msgspec.structs.replace(
        batch,
        listings=[batch.listings[number] for number in listings.tolist()],
        books=[batch.books[number] for number in books.tolist()],
        data=rows.tobytes(),
    )


def unpack(message: bytes) -> Batch:
    """Raises ValueError unless the bytes are prices in a format that this release reads."""
    if message[:4] != _MAGIC:
        if message[:3] == _MAGIC[:3] and len(message) > 3:
            raise ValueError(
                f"it has format {message[3]}, and this release reads format {FORMAT}; upgrade formline"
            )
        raise ValueError("it is not a batch of prices")
    try:
        batch = _batches.decode(memoryview(message)[4:])
        rows = batch.rows
    except (msgspec.DecodeError, ValueError) as error:
        raise ValueError(f"it is not a batch of prices ({error})") from None
    if (
        not len(rows)
        or rows["listing"].max() >= len(batch.listings)
        or rows["book"].max() >= len(batch.books)
    ):
        raise ValueError("it is not a batch of prices (its rows do not match its names)")
    return batch
