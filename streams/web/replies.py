"""What every endpoint shares: typed queries, pages, and errors as JSON."""

import re
from typing import Annotated, Any, Generic, TypeVar

import msgspec
from aiohttp import web
from msgspec import Meta, Struct

from ...models.events import DEFAULT_POOL
from ...models.names import MAX_NAME_LENGTH, name_key

MAX_LIMIT = 500

T = TypeVar("T")
Q = TypeVar("Q", bound="Query")

Name = Annotated[str, Meta(max_length=MAX_NAME_LENGTH)]
Team = Annotated[Name, Meta(description="Any of the team's names; case and spacing do not matter.")]
Pool = Annotated[Name, Meta(description="A set of teams that never meets another.")]
_NAMES = ("pool", "team", "home", "away", "competition", "season", "search")


class Query(Struct, kw_only=True):
    """A request's query string. A parameter that is left empty counts as absent."""

    def __post_init__(self) -> None:
        for field in _NAMES:
            if name := getattr(self, field, None):
                try:
                    name_key(name)
                except ValueError as error:
                    raise Refusal(400, f"{field} {error}") from None


class InPool(Query, kw_only=True):
    pool: Pool = DEFAULT_POOL


class Paging(Query, kw_only=True):
    offset: Annotated[int, Meta(ge=0, le=2**31, description="How many items to skip.")] = 0
    limit: Annotated[int, Meta(ge=1, le=MAX_LIMIT, description="The most items to return.")] = 100

    @property
    def part(self) -> slice:
        return slice(self.offset, self.offset + self.limit)

    def page(self, total: int, items: list[T]) -> "Page[T]":
        end = self.offset + self.limit
        return Page(total, self.offset, end if end < total else None, items)

    def page_of(self, everything: list[T]) -> "Page[T]":
        return self.page(len(everything), everything[self.part])


class Page(Struct, Generic[T]):
    """Part of a list. `next_offset` is null on the last page."""

    total: int
    offset: int
    next_offset: int | None
    items: list[T]


class Problem(Struct):
    """Why a request was refused, and the names that it may have meant."""

    error: str
    suggestions: list[str] = []


class Refusal(Exception):
    def __init__(self, status: int, error: str, suggestions: list[str] | None = None) -> None:
        self.status, self.problem = status, Problem(error, suggestions or [])

    def response(self) -> web.Response:
        response = as_json(self.problem, self.status)
        if self.status == 503:
            response.headers["Retry-After"] = "1"
        return response


def as_json(value: Any, status: int = 200) -> web.Response:
    return web.Response(body=msgspec.json.encode(value), status=status, content_type="application/json")


def parse(kind: type[Q], request: web.Request, strictly: bool) -> Q:
    """`strictly` refuses unknown parameters, so that a misspelt filter does not pass for no filter."""
    given, known = request.query, kind.__struct_fields__
    for name in given if strictly else ():
        if name not in known:
            raise Refusal(400, f'there is no parameter "{name}"', list(known))
        if len(given.getall(name)) > 1:
            raise Refusal(400, f"{name} is given more than once")
    fields = {name: text for name, text in given.items() if text.strip()} | request.match_info
    try:
        return msgspec.convert(fields, kind, strict=False)
    except msgspec.ValidationError as error:
        reason = re.sub(r"(?s)(.*) - at `\$\.(\w+)`$", r"\2: \1", str(error))
        raise Refusal(400, reason.replace("Object missing required field", "missing parameter")) from None
