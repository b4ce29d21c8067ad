"""What the readers of providers' JSON share."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import msgspec

from ..models.events import Result
from .matches import Match, results
from .options import Source
from .report import FeedError, Place

T = TypeVar("T")


def parsed(items: Any, shape: type[T], source: Source) -> Iterator[tuple[Place, T]]:
    """Each item of a payload's list that has the expected shape. The others are refused."""
    if not isinstance(items, list):
        raise FeedError("its matches are not a list")
    for number, item in enumerate(items, 1):
        try:
            yield f"match {number}", msgspec.convert(item, shape, strict=False)
        except (ValueError, msgspec.ValidationError) as error:
            source.refuse(f"match {number}", error)


def payload_results(
    items: Any, shape: type[T], to_match: Callable[[Place, T], Match | None], source: Source
) -> Iterator[Result]:
    """`to_match` raises ValueError to refuse an item, and returns None for one whose teams are undecided."""
    matches = []
    for place, item in parsed(items, shape, source):
        try:
            if match := to_match(place, item):
                matches.append(match)
            else:
                source.report.skipped += 1
        except ValueError as error:
            source.refuse(place, error)
    return (result for _, result in results(matches, source))


class Goals(msgspec.Struct):
    home: int | None = None
    away: int | None = None
