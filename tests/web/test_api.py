"""The query API of a real worker. The `api` fixture checks every answer against the OpenAPI document."""

from datetime import date

import pytest

from support.matches import differing_teams, plain_fold


def ratings_of(page):
    return {row["team"]: row["ratings"] for row in page["items"]}


def test_the_table_as_of_a_date_holds_that_days_matches_and_no_later_ones(api, history):
    for day in (date(2023, 8, 11), date(2024, 5, 19), date(2024, 12, 26)):
        expected = plain_fold([result for result in history if result.kickoff.date() <= day])
        assert differing_teams(ratings_of(api("ratings", as_of=day)), expected) == []
    assert api("ratings", as_of="2023-08-10")["total"] == 0


def test_a_competitions_table_holds_the_teams_of_its_latest_season(api, events):
    now = ratings_of(api("ratings", competition=events.league.upper()))
    then = ratings_of(api("ratings", competition=events.league, as_of="2024-06-01"))
    assert now.keys() - then.keys() == {"Ipswich Town FC", "Leicester City FC", "Southampton FC"}
    assert then.keys() - now.keys() == {"Burnley FC", "Luton Town FC", "Sheffield United FC"}
    assert ratings_of(api("ratings", competition="Cup")).keys() == {"Everton FC", "Fulham FC"}
    listed = [
        (c["competition"], c["season"], c["matches"])
        for c in api("competitions")["items"]
        if c["pool"] == "default"
    ]
    assert listed == [("Cup", "2024", 1), (events.league, "2024-25", 760)]


def test_pages_follow_on_and_cover_the_list_once(api):
    for path, query in (
        ("ratings", {}),
        ("history", {"team": "Luton Town FC"}),
        ("results", {"as_of": "2023-09-01"}),
    ):
        items, offset = [], 0
        while offset is not None:
            page = api(path, offset=offset, limit=7, **query)
            items, offset = items + page["items"], page["next_offset"]
        assert items == api(path, **query)["items"]
        assert len(items) == page["total"] > 14
        assert api(path, offset=10_000, **query)["items"] == []


def test_the_table_sorts_and_searches_and_keeps_its_ranks(api):
    rows = api("ratings", sort="elo_g")["items"]
    assert [row["rank"] for row in rows] == list(range(1, 24))
    assert rows == sorted(rows, key=lambda row: -row["ratings"]["elo_g"])
    assert api("ratings", sort="elo_g", order="asc")["items"] == rows[::-1]
    assert api("ratings", sort="elo_g", search="MAN chester")["items"] == [
        r for r in rows if "Manchester" in r["team"]
    ]
    assert [row["team"] for row in api("ratings", sort="team", limit=2)["items"]] == [
        "AFC Bournemouth",
        "Arsenal FC",
    ]


def test_a_history_gives_the_match_behind_each_change(api, history):
    team = "Luton Town FC"
    own = [index for index, result in enumerate(history) if team in (result.home, result.away)]
    page, series = api("history", team="luton town fc"), api("series", team=team)
    for entry, index in zip(page["items"][:3], own[::-1], strict=False):
        before, after = (plain_fold(history[:end])[team] for end in (index, index + 1))
        assert (entry["match"]["home"], entry["match"]["away"]) == (history[index].home, history[index].away)
        for name in after:
            assert entry["ratings"][name] == pytest.approx(after[name])
            assert entry["change"][name] == pytest.approx(after[name] - before[name])
    assert series["ratings"]["pi"] == [entry["ratings"]["pi"] for entry in reversed(page["items"])]
    assert api("series", team=team, points=2)["kickoffs"] == series["kickoffs"][:: len(own) - 1]


def test_a_forecast_favours_the_stronger_team_and_more_so_at_home(api):
    def chances(**query):
        match = {"home": "Liverpool FC", "away": "Southampton FC", "day": "2025-05-26"}
        return api("forecast", **match, **query)["models"]["results"]["probabilities"]

    assert sum(chances().values()) == pytest.approx(1)
    assert chances()["home"] > chances(neutral="true")["home"] > 0.6


def test_an_unknown_name_is_a_404_with_suggestions(api, events):
    for path, query in (
        ("history", {"team": "Man Utd"}),
        ("series", {"team": "Man Utd"}),
        ("forecast", {"home": "Man Utd", "away": "Fulham FC"}),
    ):
        assert api(path, 404, **query)["suggestions"] == ["Manchester United FC"]
    assert api("ratings", 404, competition="Premier League")["suggestions"] == [events.league]
    assert "default" in api("ratings", 404, pool="defualt")["suggestions"]
    assert api("season", 404, competition=events.league, season="2024/25")["suggestions"][0] == "2024-25"
    assert "season-worker" in api("season", 404, competition="Cup", season="2024")["error"]


@pytest.mark.parametrize(
    ("path", "query", "named"),
    [
        ("ratings", {"limit": 501}, "limit"),
        ("ratings", {"offset": -1}, "offset"),
        ("ratings", {"offset": 10**30}, "offset"),
        ("ratings", {"as_of": "01/02/2024"}, "as_of"),
        ("ratings", {"asof": "2024-01-01"}, "asof"),
        ("ratings", {"sort": "luck"}, "luck"),
        ("ratings", {"competition": "a\0b"}, "competition"),
        ("history", {}, "team"),
        ("history", {"team": "x" * 201}, "team"),
        ("forecast", {"home": "Fulham FC", "away": "fulham fc"}, "itself"),
        ("settled", {"strategy": "martingale"}, "strategy"),
        ("season", {"competition": "Cup", "season": "2024", "kappa": "nan"}, "kappa"),
        ("events", {"topics": "matches.results"}, "matches.results"),
    ],
)
def test_a_bad_parameter_is_a_400_that_names_it(api, path, query, named):
    assert named in api(path, 400, **query)["error"]


def test_the_ends_of_the_calendar_are_dates_like_any_other(api):
    assert api("ratings", as_of="9999-12-31") == api("ratings")
    assert api("ratings", as_of="0001-01-01")["total"] == 0
    for day in ("0001-01-01", "9999-12-31"):
        assert api("why", home="Fulham FC", away="Arsenal FC", day=day)["kickoff"] is None
        assert api("forecast", home="Fulham FC", away="Arsenal FC", day=day)["kickoff"].startswith(day)


def test_names_may_hold_anything_and_pools_stay_apart(api, installation, events):
    names = ["Bodø/Glimt", "../..?a=b&c#d", "100% + 𝕏"]
    installation.send(
        "matches.results", [events.result(names[0], name, 1, 0, pool="odd") for name in names[1:]]
    )
    assert ratings_of(api.wait(lambda page: page["total"], "ratings", pool="odd")).keys() == set(names)
    assert [api("history", pool="odd", team=name)["total"] for name in names] == [2, 1, 1]
    assert '"odd"' in api("history", 404, team=names[0])["error"]


def test_open_signals_are_those_last_published(api, installation):
    published = installation.topic("bets.signals").wait(
        lambda seen: any(s["status"] == "withdrawn" for s in seen)
    )
    last = {signal["signal_id"]: signal for signal in sorted(published, key=lambda signal: signal["version"])}
    served = api("signals")["items"]
    assert {s["signal_id"]: s for s in served} == {
        name: s for name, s in last.items() if s["status"] == "open"
    }
    (market,) = (s for s in api("signals", strategy="market")["items"] if s["pool"] == "default")
    assert (market["home"], market["outcome"], market["odds"]) == ("Arsenal FC", "home", 2.75)


def test_a_settled_bet_shows_in_its_strategys_record_and_curve(api):
    (bet,) = api("settled", strategy="market")["items"]
    assert (bet["home"], bet["status"], bet["profit"]) == ("Fulham FC", "won", 1.75)
    (market,) = (each for each in api("strategies") if each["strategy"] == "market")
    assert (market["record"]["bets"], market["record"]["profit"]) == (1, 1.75)
    assert market["record"]["roi_low"] < 0
    assert [point["profit"] for point in market["curve"]] == [1.75]


def test_a_match_without_a_signal_has_a_reason(api):
    def reason(home, away):
        return api("why", home=home, away=away)["strategies"]["market"]["code"]

    assert reason("Arsenal FC", "Liverpool FC") == "open"
    assert reason("Arsenal FC", "Chelsea FC") == "no_quotes"
    assert reason("Man Utd", "Chelsea FC") == "unknown_team"
    names = {each["name"]: each["suggestions"] for each in api("unmatched")["items"]}
    assert names["Man Utd"] == ["Manchester United FC"]


def test_a_season_is_served_as_stored_or_scored_for_another_kappa(api, installation, events):
    season = {"competition": events.league, "season": "2023-24"}
    assert [each["season"] for each in api("seasons", competition=events.league)["items"]] == [
        "2023-24",
        "2024-25",
    ]
    assert api("season", **season) == installation.stored(f"formline:season:default:{events.league}:2023-24")
    # Manchester City won 28 and drew 7; Arsenal won 28 and drew 5.
    table = api("season", kappa=2, **season)["standings"]
    assert [(row["team"], row["points"]) for row in table[:2]] == [
        ("Manchester City FC", 63),
        ("Arsenal FC", 61),
    ]


@pytest.mark.parametrize("season", ["2023-24", ""])
def test_the_density_of_xi_holds_95_per_cent_between_the_intervals_ends(api, installation, events, season):
    found = api("xi", competition=events.league, season=season)
    key = f"season:default:{events.league}:{season}" if season else f"xi:default:{events.league}"
    xi = installation.stored(f"formline:{key}")["xi"]
    step = zip(found["values"], found["values"][1:], found["density"], strict=False)
    assert (found["pooled"] or found["seasons"][0])["xi"] == xi
    assert sum((b - a) * height for a, b, height in step if xi["low"] <= a <= xi["high"]) == pytest.approx(
        0.95, abs=0.02
    )


def test_health_shows_rejections_rates_and_lag(api, installation):
    installation.send("teams.aliases", *[b"\xff%d" % number for number in range(205)])
    page = api.wait(lambda page: page["items"][0]["payload"] == "\ufffd204", "rejections", limit=500)
    assert [each["payload"] for each in page["items"]] == [f"\ufffd{number}" for number in range(204, 4, -1)]

    def aliases(rates):
        return next(topic for topic in rates["topics"] if topic["topic"] == "teams.aliases")

    traffic = aliases(api.wait(lambda rates: aliases(rates)["messages"] >= 205, "rates"))
    assert 0 < traffic["per_second"] <= max(traffic["recent"]) <= 206 / 2
    health = api.wait(lambda health: not any(health["lag"].values()), "health")
    assert (health["leads"], health["redis_error"], health["lag"]["odds.quotes"]) == (True, None, 0)
