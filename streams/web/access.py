"""Who may ask: on loopback anyone who calls the server by a loopback name, elsewhere holders of the token."""

import hmac
import time
from collections.abc import Collection
from ipaddress import ip_address

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from ...settings import SettingError
from .assets import STATIC
from .replies import Refusal

COOKIE = "formline_session"
SESSION_SECONDS = 7 * 24 * 3600

HEADERS = {
    # Plotly writes style elements and attributes.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
    for name, value in HEADERS.items():
        response.headers.setdefault(name, value)


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host.removeprefix("[").removesuffix("]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def guard(host: str, token: str | None, open_paths: Collection[str]) -> Middleware:
    """The check for a server bound to `host`. A token is not asked for on `open_paths`."""
    # A secret that is read from a file usually ends in a newline, which no header can carry.
    if token := (token or "").strip():
        return _Keyholders(token, open_paths).check
    if not is_loopback(host):
        raise SettingError(
            f'FORMLINE_WEB_HOST is "{host}", which is not loopback; set FORMLINE_WEB_TOKEN to a secret'
        )
    return _check_host


@web.middleware
async def _check_host(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Another site's page can point its own name at 127.0.0.1, but cannot change the name that it sends."""
    name, _, port = request.host.rpartition(":")
    if not is_loopback(name if name and port.isdigit() else request.host):
        raise Refusal(403, "ask for localhost or 127.0.0.1, or set FORMLINE_WEB_TOKEN to allow other names")
    return await handler(request)


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


class _Keyholders:
    """Programs send the token. A browser posts it once for a signed cookie, which any worker can check."""

    def __init__(self, token: str, open_paths: Collection[str]) -> None:
        self._token, self._open_paths = _bytes(token), open_paths
        self._form = (STATIC / "sign-in.html").read_text("utf-8")

    @web.middleware
    async def check(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.path == "/" and request.method == "POST":
            return await self._sign_in(request)
        if request.path in self._open_paths or self._admits(request):
            return await handler(request)
        if request.path == "/":
            return self._ask("")
        response = Refusal(401, 'send the header "Authorization: Bearer <FORMLINE_WEB_TOKEN>"').response()
        response.headers["WWW-Authenticate"] = "Bearer"
        return response

    def _is_token(self, text: str) -> bool:
        return hmac.compare_digest(_bytes(text.strip()), self._token)

    def _session(self, expiry: str) -> str:
        return f"{expiry}.{hmac.new(self._token, _bytes(f'session until {expiry}'), 'sha256').hexdigest()}"

    def _admits(self, request: web.Request) -> bool:
        scheme, _, given = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return self._is_token(given)
        session = request.cookies.get(COOKIE, "")
        expiry = session.partition(".")[0]
        return (
            hmac.compare_digest(_bytes(session), _bytes(self._session(expiry))) and int(expiry) > time.time()
        )

    def _ask(self, complaint: str) -> web.Response:
        return web.Response(
            text=self._form.replace("<!-- complaint -->", complaint),
            status=401,
            content_type="text/html",
            headers={"WWW-Authenticate": "Bearer"},
        )

    async def _sign_in(self, request: web.Request) -> web.Response:
        try:
            given = (await request.post()).get("token")
        except (ValueError, LookupError):
            given = None
        if not (isinstance(given, str) and self._is_token(given)):
            return self._ask("That is not the token.")
        response = web.Response(status=303, headers={"Location": "./"})
        response.set_cookie(
            COOKIE,
            self._session(str(int(time.time()) + SESSION_SECONDS)),
            max_age=SESSION_SECONDS,
            httponly=True,
            samesite="Lax",
            secure=request.headers.get("X-Forwarded-Proto") == "https",
        )
        return response
