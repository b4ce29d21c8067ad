"""The dashboard's files, and the chart library as the plotly package ships it."""

import asyncio
import gzip
from functools import cache
from hashlib import blake2b
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from aiohttp import web

from .replies import Refusal

STATIC = Path(__file__).with_name("static")
PLOTLY = "plotly.min.js"
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


class _Asset(NamedTuple):
    plain: bytes
    zipped: bytes
    etag: str


@cache
def _files() -> dict[str, Path]:
    files = {path.name: path for path in STATIC.iterdir() if path.suffix in _TYPES}
    if (plotly := find_spec("plotly")) and plotly.origin:  # importing it would cost every worker
        files[PLOTLY] = Path(plotly.origin).parent / "package_data" / PLOTLY
    return files


@cache
def _load(path: Path) -> _Asset:
    plain = path.read_bytes()
    return _Asset(plain, gzip.compress(plain, 5), blake2b(plain, digest_size=12).hexdigest())


async def asset(request: web.Request) -> web.Response:
    if (path := _files().get(request.match_info.get("name", "index.html"))) is None:
        raise Refusal(404, "there is no such file")
    plain, zipped, etag = await asyncio.to_thread(_load, path)
    headers = {"Cache-Control": "private, no-cache", "ETag": f'W/"{etag}"', "Vary": "Accept-Encoding"}
    if any(held.value == etag for held in request.if_none_match or ()):
        return web.Response(status=304, headers=headers)
    if compressed := "gzip" in request.headers.get("Accept-Encoding", ""):
        headers["Content-Encoding"] = "gzip"
    body = zipped if compressed else plain
    return web.Response(body=body, content_type=_TYPES[path.suffix], charset="utf-8", headers=headers)
