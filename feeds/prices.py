"""The 1X2 prices in a table: which columns hold them, and what they say."""

import re
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from math import nan
from typing import NamedTuple

from msgspec.structs import force_setattr

from ..models.events import Event, Odds, Quote, Result
from .bookmakers import COMMISSION, KNOWN, UNNAMED, bookmaker
from .cells import BLANKS
from .columns import Columns, header_key
from .options import Source
from .report import Place, quoted

#: How long before kick-off a pre-match price is taken to have been quoted, where the file does not say.
QUOTE_LEAD = timedelta(hours=3)
#: Implied probabilities add up to about 1. Far less means a typing slip, or a column of percentages.
MIN_BOOK = 0.5
_NOTATION = re.compile(r"(?<![a-z])(?:us|uk|ml|frac|dec)(?![a-z])|fractional|american|moneyline|decimal")
_ODDS_WORDS = re.compile(r"odds?|prices?")
_SIDES = (("home", "draw", "away"), ("homewin", "draw", "awaywin"), ("h", "d", "a"), ("1", "x", "2"))


class Book(NamedTuple):
    """Three columns of one bookmaker's prices."""

    positions: tuple[int, int, int]
    name: str
    closing: bool
    fractional: bool


def find_books(header: Sequence[str], columns: Columns, any_prefix: bool) -> list[Book]:
    """Finds triples of headers that differ only in home, draw and away.

    Unless `any_prefix`, a triple must name a bookmaker or say "odds", since it may hold probabilities.
    """
    fractional = [bool(re.search(r"frac|\buk\b", cell.lower())) for cell in header]
    books: dict[tuple[str, bool], Book] = {}
    if columns.keys() >= {"home_odds", "draw_odds", "away_odds"}:
        at = columns["home_odds"], columns["draw_odds"], columns["away_odds"]
        books[UNNAMED, False] = Book(at, UNNAMED, False, fractional[at[0]])
    free: dict[str, int] = {}
    for position, cell in enumerate(header):
        if position not in columns.values() and len(cell) < 80:
            free.setdefault(header_key(_NOTATION.sub(lambda _: "odds", cell.lower())), position)
    for key, position in free.items():
        for home, draw, away in _SIDES:
            for found in re.finditer(home, key):
                before, after = key[: found.start()], key[found.end() :]
                others = free.get(before + draw + after), free.get(before + away + after)
                if others[0] is None or others[1] is None:
                    continue
                if named := _name_book(before + after, any_prefix and not after):
                    books.setdefault(
                        named, Book((position, others[0], others[1]), *named, fractional[position])
                    )
    return sorted(books.values(), key=lambda book: (book.closing, book.name in COMMISSION, book.name))


def _name_book(label: str, any_prefix: bool) -> tuple[str, bool] | None:
    if any_prefix and label in ("p", "pc"):  # football-data.co.uk's other prefix for Pinnacle.
        return "pinnacle", label == "pc"
    label, says_odds = _ODDS_WORDS.subn("", label)
    label, closing = re.subn(r"closing|close", "", label)
    if label not in KNOWN and label.endswith("c") and (any_prefix or label[:-1] in KNOWN):
        label, closing = label[:-1], True
    if label in KNOWN or says_odds or not label or (any_prefix and len(label) > 1):
        return bookmaker(label), bool(closing)
    return None


def odds(home: object, draw: object, away: object, fractional: bool = False) -> Odds:
    """Reads decimal, fractional or American prices. `fractional` makes a bare 2 mean 2/1.

    >>> odds("1,5", "5/2", "evens"), odds(-200, 250, "+100")
    (Odds(home=1.5, draw=3.5, away=2.0), Odds(home=1.5, draw=3.5, away=2.0))
    """
    prices = [_price(str(cell).strip().lower(), fractional) for cell in (home, draw, away)]
    # No market has three decimal prices of 100, and no American price is nearer to zero than that.
    if all(abs(price) >= 100 for price in prices):
        prices = [round(1 + (price / 100 if price > 0 else -100 / price), 6) for price in prices]
    found = Odds(*prices)
    if sum(1 / price for price in prices) <= MIN_BOOK:
        raise ValueError(f"{home}, {draw}, {away} are too long to be the prices of one match")
    return found


def _price(text: str, fractional: bool) -> float:
    if text in BLANKS:
        raise ValueError("one of the three prices is missing")
    if text in ("evens", "even", "evs"):
        return 2.0
    try:
        top, slash, bottom = text.removeprefix("'").replace(",", ".").replace("−", "-").partition("/")
        if slash or fractional:
            whole, _, top = top.strip().rpartition(" ")  # A spreadsheet shows 5/2 as "2 1/2".
            return round(1 + float(whole or 0) + float(top) / float(bottom if slash else 1), 6)
        return float(top)
    except (ValueError, ZeroDivisionError):
        raise ValueError(f"price {quoted(text)} is not a number") from None


class _Numbers(dict[str, float]):
    """Parses each distinct cell once. Any but an everyday decimal price is NaN, and takes the slow way."""

    def __missing__(self, text: str) -> float:
        price = float(text) if re.fullmatch(r"[0-9]{1,2}(\.[0-9]+)?", text) else nan
        self[text] = price if price > 1 else nan
        return self[text]


class Prices:
    """Turns the price cells of a table's rows into quotes."""

    def __init__(
        self, books: Sequence[Book], columns: Columns, moment: Callable[[str], datetime], source: Source
    ) -> None:
        self._books = [
            (*book.positions, book.name, book.closing, book.fractional, COMMISSION.get(book.name, 0.0))
            for book in books
        ]
        self._numbers = _Numbers()
        self._bookmaker, self._quoted_at = columns.get("bookmaker", -1), columns.get("quoted_at", -1)
        self._moment, self._source = moment, source

    def add_quotes(self, match: Result, row: Sequence[str], place: Place, events: list[Event]) -> None:
        try:
            times = self._times(match.kickoff, row[self._quoted_at])
        except ValueError as error:
            return self._source.drop_price(place, f"the time of the quote: {error}")
        numbers, quote = self._numbers, None
        for h, d, a, name, closing, fractional, commission in self._books:
            if name == UNNAMED:
                name, quote = bookmaker(row[self._bookmaker]), None
                commission = COMMISSION.get(name, 0.0)
            win, draw, loss = numbers[row[h]], numbers[row[d]], numbers[row[a]]
            try:
                if 1 / win + 1 / draw + 1 / loss > MIN_BOOK and not fractional:
                    prices = Odds(win, draw, loss)
                elif {row[h].strip().lower(), row[d].strip().lower(), row[a].strip().lower()} <= BLANKS:
                    continue
                else:
                    prices = odds(row[h], row[d], row[a], fractional)
                if quote is None or quote.closing != closing or quote.commission != commission:
                    quote = Quote(
                        match.home, match.away, match.kickoff, name, times[closing], prices, commission,
                        closing, match.neutral, match.competition, match.match_id, match.pool,
                    )  # fmt: skip
                else:
                    # A copy spares checking the same teams and times again for each bookmaker.
                    # The prices have been checked, and a name from a header is only letters and digits.
                    quote = quote.__copy__()  # pyright: ignore[reportAttributeAccessIssue]
                    force_setattr(quote, "bookmaker", name)
                    force_setattr(quote, "odds", prices)
                events.append(quote)
            except ValueError as error:
                self._source.drop_price(place, f"{name}{' (closing)' if closing else ''}: {error}")

    def _times(self, kickoff: datetime, stated: str) -> tuple[datetime, datetime]:
        """When the pre-match prices and the closing prices were quoted."""
        if stated:
            return self._moment(stated), kickoff
        now = self._source.options.now or kickoff
        return min(kickoff - QUOTE_LEAD, now), min(kickoff, now)
