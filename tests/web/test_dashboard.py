"""The dashboard in headless Chromium, served by a real worker."""

import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

VIEWS = {"Ratings": 0, "Teams": 2, "Match": 0, "Signals": 2, "Seasons": 3, "Health": 1}
IMAGE = "<img src=x onerror=document.title='run'>"
LINK = '<a href="/x"><b>%{y}&amp;</b></a>'

expect.set_options(timeout=30_000)


@pytest.fixture
def page(browser, api):
    """Fails the test on any error in the console, and on any request that leaves the worker."""
    with browser.new_context(base_url=api.url, viewport={"width": 1440, "height": 900}) as context:
        page = context.new_page()
        page.problems = problems = []
        page.on("console", lambda line: line.type in ("error", "warning") and problems.append(line.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on(
            "request", lambda request: request.url.startswith(api.url + "/") or problems.append(request.url)
        )
        yield page
        assert problems == []


def column(page, number, table=0):
    return page.locator("table").nth(table).locator(f"tbody td:nth-child({number})")


def settle(page):
    expect(page.locator("main .card:visible").first).to_be_visible()
    expect(page.locator(".loading:visible")).to_have_count(0)


def test_a_published_result_moves_the_table_with_no_reload(page, installation, events):
    installation.send("matches.results", events.result("Rovers", "Athletic", 1, 0, pool="live"))
    installation.api.wait(lambda table: table["total"], "ratings", pool="live")
    page.goto("/#/ratings?pool=live")
    expect(column(page, 2).locator("a")).to_have_text(["Rovers", "Athletic"])
    page.evaluate("window.sameLoad = true")
    installation.send(
        "matches.results", events.result("Athletic", "Rovers", 6, 0, "2024-08-08T15:00:00Z", pool="live")
    )
    expect(column(page, 2).locator("a")).to_have_text(["Athletic", "Rovers"])
    expect(column(page, 4)).to_have_text(["LW", "WL"])
    assert page.evaluate("window.sameLoad")


@pytest.mark.parametrize("width", [1440, 375])
def test_every_view_draws_its_charts_and_fits_the_screen(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto("/")
    for view, charts in VIEWS.items():
        page.locator("nav").get_by_text(view).click()
        expect(page.locator("h1")).to_have_text(view)
        settle(page)
        expect(page.locator(".js-plotly-plot:has(.trace)")).to_have_count(charts)
        expect(page.locator("tbody tr").first).to_be_visible()
        spills = page.locator("html, .scroll").evaluate_all(
            "(all) => all.map((e) => e.scrollWidth - e.clientWidth)"
        )
        assert max(spills) == 0, view


def test_names_and_rejected_payloads_are_only_text(page, installation, events):
    api, names = installation.api, {"pool": "<i>", "competition": IMAGE, "season": LINK}
    results = [
        events.result(IMAGE, LINK, 2, 0, **names),
        events.result(LINK, IMAGE, 0, 1, "2024-08-08", **names),
    ]
    installation.send("matches.results", results, IMAGE.encode())
    api.wait(lambda table: table["total"], "ratings", pool="<i>")
    quotes = [
        quote | {"bookmaker": IMAGE + quote["bookmaker"]}
        for quote in events.quotes(IMAGE, LINK, installation.kickoff, pool="<i>")
    ]
    installation.send(
        "odds.quotes", quotes, events.quotes(IMAGE + " II", LINK, installation.kickoff, pool="<i>")
    )
    installation.send("seasons.ended", names)
    api.wait(lambda found: found["total"], "seasons", pool="<i>")

    def holds_only_text():
        assert page.locator("main img, main .chart a, header select i").count() == 0
        assert page.title() != "run"

    for view in ("ratings", "match", "signals", "season", "health", "team"):
        page.goto(f"/#/{view}?{urlencode({'pool': '<i>'})}")
        expect(page.locator("nav [aria-current]")).to_have_attribute("href", re.compile(view))
        settle(page)
        expect(page.locator("main bdi, main dt").filter(has_text=IMAGE).first).to_be_visible()
        if view == "health":
            expect(page.locator("pre").first).to_have_text(IMAGE)
        if view == "season":
            expect(page.locator(".legendtext")).to_have_text([LINK])
        holds_only_text()
    expect(page.locator(".js-plotly-plot .trace").first).to_be_attached()
    page.locator(".chart").first.evaluate(
        "(chart) => Plotly.Fx.hover(chart, { xval: Date.UTC(2024, 7, 1, 15) })"
    )
    expect(page.locator(".hoverlayer").first).to_contain_text("<img src=x onerror=")
    expect(page.locator(".hoverlayer").first).to_contain_text('<a href="/x"><b>')
    holds_only_text()


def test_the_table_sorts_filters_and_survives_a_reload(page, events):
    page.goto("/")
    teams = column(page, 2).locator("a")
    page.get_by_label("Competition").select_option(events.league)
    page.get_by_label("As of").fill("2024-06-01")
    page.get_by_role("button", name="Team").click()
    page.get_by_label("Find a team").fill("united")
    united = [f"{name} United FC" for name in ("Manchester", "Newcastle", "Sheffield", "West Ham")]
    expect(teams).to_have_text(united)
    page.get_by_role("button", name="Team").click()
    page.reload()
    expect(teams).to_have_text(united[::-1])


def test_teams_are_compared_and_a_mistyped_one_is_suggested(page):
    page.goto("/#/team?team=arsenal+fc")
    lines = page.locator(".chart").first.locator(".trace")
    expect(lines).to_have_count(1)
    page.get_by_label("Add a team").fill("Man Utd")
    page.keyboard.press("Enter")
    page.locator(".caution").get_by_role("button", name="Manchester United FC").click()
    expect(lines).to_have_count(2)
    expect(page.get_by_role("heading", name="Manchester United FC, home and away")).to_be_visible()
    page.get_by_role("button", name="Elo g").click()
    expect(page.locator(".chart").first.locator(".ytick", has_text="1600")).to_be_visible()
    page.problems[:] = [problem for problem in page.problems if "404" not in problem]


def test_kappa_rescores_both_tables(page):
    page.goto("/#/season?season=2023-24")
    # Manchester City won 28, drew 7 and lost 3.
    expect(column(page, 7).first).to_have_text("91.0")
    page.get_by_label("κ", exact=True).fill("2")
    expect(column(page, 7).first).to_have_text("63.0")
    expect(column(page, 7, table=1).first).to_have_text("13.0")


def test_one_lucky_bet_on_simulated_odds_is_called_what_it_is(page):
    page.goto("/#/signals")
    expect(page.locator(".verdict").first).to_have_text("1 bet cannot tell an edge from luck.")
    expect(page.locator(".caution")).to_be_visible()


def test_an_empty_worker_says_what_to_do_and_a_lost_one_is_shown_as_lost_until_it_is_back(
    page, system, events
):
    worker = system.worker().ready()
    page.goto(url := f"http://127.0.0.1:{worker.port}/")
    for view in reversed(VIEWS):
        page.locator("nav").get_by_text(view).click()
        expect(page.locator("h1")).to_have_text(view)
        settle(page)
    expect(page.get_by_text("No results yet")).to_be_visible()
    assert [problem for problem in page.problems if not problem.startswith(url)] == []
    worker.popen.terminate()
    expect(page.locator("#status")).to_have_text("Disconnected")
    expect(page.locator("#notice")).to_be_visible()
    assert worker.popen.wait(30) == 0
    assert "Traceback" not in worker.log
    system.send("matches.results", events.result("Rovers", "Athletic", 1, 0))
    system.worker(web_port=worker.port)
    expect(column(page, 2).locator("a")).to_have_text(["Rovers", "Athletic"], timeout=90_000)
    expect(page.locator("#status")).to_have_text("Live")
    page.problems[:] = [p for p in page.problems if not p.startswith((url, "Failed to load resource"))]
