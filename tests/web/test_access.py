"""Who may ask, and what a worker that does not lead and has no Redis can answer."""

import gzip
import json
import subprocess
import sys
import time
from http.client import HTTPConnection
from importlib.resources import files

import pytest

from formline.streams.web.access import COOKIE, _Keyholders
from formline.streams.web.routes import ROUTES
from support.servers import Redis, wait_until

TOKEN = "an example token"
BEARER = {"Authorization": f"Bearer {TOKEN}"}


def ask(worker, path, headers=None, method="GET"):
    connection = HTTPConnection("127.0.0.1", int(worker.port), timeout=30)
    connection.request(method, path, headers=headers or {})
    response = connection.getresponse()
    response.body = response.read()
    connection.close()
    return response


@pytest.fixture(scope="module")
def guarded(installation, redis_server, tmp_path_factory):
    """A second worker that listens on every address, and whose Redis is not running yet."""
    redis = Redis(tmp_path_factory.mktemp("redis"))
    worker = installation.worker(web_host="0.0.0.0", web_token=TOKEN + "\n", redis=redis.url)
    worker.wait_for(lambda: worker.get("/healthz")[0] == 200, "/healthz")
    worker.early = worker.get("/api/ratings", BEARER), worker.get("/readyz")
    worker.redis = redis
    yield worker.ready()
    worker.popen.terminate()
    worker.popen.wait(30)


def test_on_loopback_only_loopback_names_are_answered(api):
    port = api.worker.port
    for host in ("localhost", f"LOCALHOST:{port}", f"127.0.0.1:{port}", "[::1]", f"[::1]:{port}"):
        assert ask(api.worker, "/api/health", {"Host": host}).status == 200, host
    for host in (
        "example.test",
        f"localhost.example.test:{port}",
        f"127.0.0.1.example.test:{port}",
        "0.0.0.0",
    ):
        assert {
            ask(api.worker, path, {"Host": host}).status for path in ("/", "/api/health", "/metrics")
        } == {403}, host


def test_binding_elsewhere_without_a_token_stops_the_worker_with_one_line(system):
    worker = system.worker(web_host="0.0.0.0", web_token=" ")
    assert worker.popen.wait(60) == 1
    assert "FORMLINE_WEB_TOKEN" in worker.log.splitlines()[-1]
    assert "Traceback" not in worker.log


def test_a_worker_that_is_catching_up_says_so(guarded):
    (status, text), ready = guarded.early
    assert (status, json.loads(text)["error"], ready) == (
        503,
        "the worker is still catching up",
        (503, "starting\n"),
    )


def test_everything_but_the_probes_needs_the_token(guarded):
    paths = [route.path for route in ROUTES] + ["/", "/static/app.js", "/static/plotly.min.js", "/elsewhere"]
    for headers in (
        {},
        {"Authorization": "Bearer wrong"},
        {"Authorization": "Bearer é"},
        {"Cookie": f"{COOKIE}=9999999999.0"},
    ):
        assert [path for path in paths if ask(guarded, path, headers).status != 401] == [
            "/healthz",
            "/readyz",
        ]
    assert b"formline_leader" in ask(guarded, "/metrics", BEARER | {"Host": "formline.example.test"}).body


def test_a_session_ends_on_time_and_with_its_token(guarded):
    def status(token, seconds):
        session = _Keyholders(token, ())._session(str(int(time.time()) + seconds))
        return ask(guarded, "/api/health", {"Cookie": f"{COOKIE}={session}"}).status

    assert (status(TOKEN, 60), status(TOKEN, -1), status("an older token", 60)) == (200, 401, 401)


def test_a_person_signs_in_and_the_token_stays_out_of_urls_cookies_and_logs(guarded, browser):
    with browser.new_context() as context:
        page, urls = context.new_page(), []
        page.on("request", lambda request: urls.append(request.url))
        page.goto(f"http://127.0.0.1:{guarded.port}/#/signals")
        for attempt, sign in (("a guess", "That is not the token."), (TOKEN, "Open signals (")):
            page.fill("#token", attempt)
            page.keyboard.press("Enter")
            page.get_by_text(sign).wait_for()
        (cookie,) = context.cookies()
    assert cookie["httpOnly"]
    assert "example" not in " ".join([*urls, cookie["value"], guarded.log])


def test_any_worker_gives_the_same_answers(api, guarded):
    def same(path):
        return api.worker.get(path) == guarded.get(path, BEARER)

    for path in ("ratings", "history?team=Fulham+FC", "settled", "strategies", "rejections"):
        wait_until(lambda path=path: same(f"/api/{path}"), path)
    signals = json.loads(guarded.get("/api/signals", BEARER)[1])["items"]
    assert (
        [signal["signal_id"] for signal in signals]
        == [signal["signal_id"] for signal in api("signals")["items"]]
        != []
    )


def test_without_redis_the_worker_says_so_once_and_serves_seasons_when_it_is_there(guarded):
    status, text = guarded.get("/api/seasons", BEARER)
    (line,) = (line for line in guarded.log.splitlines() if "Redis" in line)
    assert status == 503
    for report in (line, text, guarded.get("/api/health", BEARER)[1]):
        assert f"127.0.0.1:{guarded.redis.port}" in report
        assert "FORMLINE_REDIS" in report
    with guarded.redis:
        assert json.loads(guarded.get("/api/seasons", BEARER)[1])["items"] == []
        assert json.loads(guarded.get("/api/health", BEARER)[1])["redis_error"] is None


def test_the_api_is_read_only_and_every_answer_carries_the_content_policy(api):
    answers = [
        ask(api.worker, path) for path in ("/", "/api/ratings", "/api/history", "/static/..%2Faccess.py")
    ]
    answers.append(ask(api.worker, "/api/ratings", method="POST"))
    assert [answer.status for answer in answers] == [200, 200, 400, 404, 405]
    assert all("script-src 'self';" in answer.headers["Content-Security-Policy"] for answer in answers)


def test_the_chart_library_is_plotlys_own_file_compressed_and_cached(api):
    path, zipped = "/static/plotly.min.js", {"Accept-Encoding": "gzip"}
    first = ask(api.worker, path, zipped)
    assert gzip.decompress(first.body) == (files("plotly") / "package_data" / "plotly.min.js").read_bytes()
    assert ask(api.worker, path, zipped | {"If-None-Match": first.headers["ETag"]}).status == 304
    check = "import sys, formline.streams.web.assets as a; a._files(); sys.exit('plotly' in sys.modules)"
    assert subprocess.run([sys.executable, "-P", "-c", check]).returncode == 0
