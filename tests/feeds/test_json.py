import json
from datetime import UTC, datetime

import msgspec
import pytest

from formline.feeds import FeedError
from formline.models.events import Alias, Odds, Quote, Result, SeasonEnded

KICKOFF = datetime(2024, 8, 16, 19, tzinfo=UTC)
OURS = [
    Alias("Koln", "Köln"),
    Result(
        "D1", "2024-25", KICKOFF, "Köln", "Mainz", 2, 1, neutral=True, match_id="7", revision=2, pool="women"
    ),
    Result("D1", "2024-25", KICKOFF, "Ulm", "Fürth", status="postponed"),
    Quote("Köln", "Mainz", KICKOFF, "smarkets", KICKOFF, Odds(2, 3, 4), commission=0.02, closing=True),
    SeasonEnded("D1", "2024-25"),
]
LINES = [msgspec.json.encode(event).decode() for event in OURS]


def pair(home, away):
    return {"home": home, "away": away}


def outcome(result):
    return result.home_goals, result.away_goals, result.status


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(LINES),
        ("\r\n\r\n".join(LINES) + "\r\n").encode("utf-16"),
        ",\n".join(LINES).encode("utf-8-sig"),
        "".join(LINES),
        "[\n" + ",\n".join(LINES) + "\n]",
        "\n".join(json.dumps(json.loads(line), indent=2) for line in LINES),
    ],
    ids=["lines", "windows", "commas", "run together", "array", "indented"],
)
def test_our_events_read_back(load, content):
    events, report = load(content)
    assert (events, report.refused) == (OURS, [])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (LINES[1][:40], "not JSON at column"),
        ("# a comment", "not JSON at column 1"),
        (LINES[1].replace("2024-08-16", "2124-08-16"), "in the future"),
        (
            LINES[1].replace('"home"', '"Home"').replace('"away"', '"Away"').replace("kickoff", "date"),
            "missing",
        ),
        ('{"a":' + "[" * 100_000, "nested too deeply"),
    ],
    ids=["cut", "comment", "future", "misspelt", "deep"],
)
def test_a_bad_line_costs_only_itself(load, line, cause):
    events, report = load("\n".join([line, *LINES]))
    [refusal] = report.refused
    assert (events, refusal.place) == (OURS, 1)
    assert cause in refusal.cause


def test_the_pool_option_fills_in_but_does_not_overrule(load):
    assert [event.pool for event in load("\n".join(LINES[:2]), pool="youth")[0]] == ["youth", "women"]


def test_flat_records_are_a_table(load):
    [result], _ = load([{"Date": "2024-08-16", "HomeTeam": "A", "AwayTeam": "B", "FTHG": 2.0, "FTAG": 1}])
    assert outcome(result) == (2, 1, "finished")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{\n "matches": [\n  {"team1"', "line 3: not JSON"),
        ("[" * 100_000, "nested too deeply"),
        ({"message": "Your API token is invalid.", "errorCode": 400}, "token is invalid"),
        ({"get": "fixtures", "errors": {"requests": "limit reached"}, "response": []}, "limit reached"),
        ({"get": "standings", "errors": [], "response": []}, "only its fixtures"),
    ],
    ids=["cut", "deep", "token", "quota", "endpoint"],
)
def test_a_payload_without_matches_is_an_error_that_gives_the_cause(load, content, cause):
    with pytest.raises(FeedError, match=cause):
        load(content)


@pytest.mark.parametrize("content", [[], {"matches": []}, {"get": "fixtures", "errors": [], "response": []}])
def test_a_day_without_matches_is_no_error(load, content):
    events, report = load(content)
    assert (events, report.refused) == ([], [])


def test_openfootball_gives_normal_time_in_utc(load):
    match = {"date": "2024-08-16", "time": "21:00", "team1": "Ulm (GER)", "team2": "Hull FC (ENG)"}
    matches = [
        match | {"score": {"ft": [1, 1], "et": [2, 1]}},
        match | {"time": "13:00 UTC-6", "score": {}},
        match | {"team1": "W73"},
    ]
    (played, coming), report = load({"name": "UEFA Champions League 2024/25", "matches": matches})
    assert played == Result("UEFA Champions League", "2024-25", KICKOFF, "Ulm", "Hull FC", 1, 1)
    assert (coming.kickoff, coming.status, report.skipped) == (KICKOFF, "scheduled", 1)


def test_openfootball_rounds_that_overran_into_july_get_their_true_year(load):
    rounds = {1: "2019-08-09", 2: "2019-08-07", 29: "2020-03-07", 38: "2019-07-26"}
    matches = [
        {"round": f"Matchday {n}", "date": day, "team1": "A", "team2": "B"} for n, day in rounds.items()
    ]
    events, report = load({"name": "English Premier League 2019/20", "matches": matches})
    assert [str(e.kickoff.date()) for e in events] == ["2019-08-09", "2019-08-07", "2020-03-07", "2020-07-26"]
    assert "moved on by a year" in report.notes[0]


def test_the_older_openfootball_layout_reads(load):
    match = {"date": "2015-08-08", "team1": {"name": "A"}, "team2": {"name": "B"}, "score1": 0, "score2": 3}
    [result], _ = load({"name": "English Premier League 2015/16", "rounds": [{"matches": [match]}]})
    assert (result.season, *outcome(result)) == ("2015-16", 0, 3, "finished")


def football_data_org(status, **score):
    match = {"id": 9, "utcDate": "2024-08-16T19:00:00Z", "status": status, "score": score}
    match |= {"homeTeam": {"name": "A"}, "awayTeam": {"name": "B"}, "competition": {"code": "CL"}}
    return {"matches": [match | {"season": {"startDate": "2024-07-09", "endDate": "2025-05-31"}}]}


@pytest.mark.parametrize(
    "score",
    [
        {"duration": "REGULAR", "fullTime": pair(1, 1)},
        {"duration": "EXTRA_TIME", "fullTime": pair(3, 1), "regularTime": pair(1, 1)},
        {
            "duration": "EXTRA_TIME",
            "fullTime": pair(2, 1),
            "regularTime": pair(None, None),
            "extraTime": pair(1, 0),
        },
        {
            "duration": "PENALTY_SHOOTOUT",
            "fullTime": pair(7, 6),
            "extraTime": pair(1, 1),
            "penalties": pair(5, 4),
        },
    ],
)
def test_football_data_org_is_rated_on_normal_time(load, score):
    events, _ = load(football_data_org("FINISHED", **score))
    assert events == [Result("CL", "2024-25", KICKOFF, "A", "B", 1, 1, match_id="football-data.org:9")]


@pytest.mark.parametrize(
    ("status", "expected"),
    [
        ("TIMED", (None, None, "scheduled")),
        ("IN_PLAY", (None, None, "live")),
        ("POSTPONED", (None, None, "postponed")),
        ("CANCELLED", (None, None, "void")),
        ("AWARDED", (3, 0, "awarded")),
    ],
)
def test_football_data_org_statuses(load, status, expected):
    assert outcome(load(football_data_org(status, fullTime=pair(3, 0)))[0][0]) == expected


def api_football(code, country="England", day="2024-08-16"):
    match = {"fixture": {"id": 9, "date": f"{day}T21:00:00+02:00", "status": {"short": code}}}
    match |= {"league": {"name": "Cup", "country": country, "season": 2024}, "goals": pair(3, 1)}
    match |= {"teams": pair({"name": "A"}, {"name": "B"}), "score": {"fulltime": pair(1, 1)}}
    return {"get": "fixtures", "errors": [], "response": [match]}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("AET", (1, 1, "finished")),
        ("NS", (None, None, "scheduled")),
        ("ET", (None, None, "live")),
        ("PST", (None, None, "postponed")),
        ("ABD", (None, None, "abandoned")),
        ("AWD", (3, 1, "awarded")),
    ],
)
def test_api_football_statuses(load, code, expected):
    events, _ = load(api_football(code))
    assert events == [
        Result("England Cup", "2024-25", KICKOFF, "A", "B", *expected, match_id="api-football:9")
    ]


@pytest.mark.parametrize(("country", "season"), [("England", "2024-25"), ("Brazil", "2024")])
def test_each_day_of_an_api_football_season_gets_the_same_label(load, country, season):
    days = ("2024-10-01", "2025-02-01")
    assert {load(api_football("FT", country, day))[0][0].season for day in days} == {season}


def test_an_unknown_status_is_refused(load):
    events, report = load(api_football("XYZ"))
    assert events == []
    assert 'match 1: status "XYZ"' in str(report.refused[0])


MATCH = {"id": "e", "sport_key": "soccer_epl", "sport_title": "EPL", "commence_time": "2024-08-16T19:00:00Z"}
MATCH |= {"home_team": "A", "away_team": "B"}


def market(key, away, home, draw):
    outcomes = [{"name": name, "price": price} for name, price in (("B", away), ("A", home), ("Draw", draw))]
    return {"key": key, "last_update": "2024-08-16T12:00:00Z", "outcomes": outcomes}


@pytest.mark.parametrize("prices", [(6, 1.5, 4), (500, -200, 300)])
def test_the_odds_api_gives_back_prices_by_outcome_name(load, prices):
    books = [
        {"key": "betfair_ex_uk", "markets": [market("h2h_lay", 7, 1.6, 4.4), market("h2h", *prices)]},
        {"key": "pinnacle", "markets": [market("h2h", 6, 0, 4)]},
    ]
    [quote], report = load({"timestamp": "2024-08-16T12:05:00Z", "data": [MATCH | {"bookmakers": books}]})
    assert (quote.bookmaker, quote.odds, quote.commission) == ("betfair-exchange", Odds(1.5, 4, 6), 0.05)
    assert (quote.at, quote.match_id) == (KICKOFF.replace(hour=12), "the-odds-api:e")
    assert report.bad_prices[0].cause.startswith("pinnacle")


def test_the_odds_api_scores_count_only_when_completed(load):
    scores = [{"name": "B", "score": "0"}, {"name": "A", "score": "2"}]
    events, _ = load([MATCH | {"completed": done, "scores": scores} for done in (True, False)])
    assert [outcome(result) for result in events] == [(2, 0, "finished"), (None, None, "live")]


def test_other_sports_are_refused(load):
    events, report = load([MATCH | {"sport_key": "icehockey_nhl", "bookmakers": []}])
    assert (events, report.refused[0].cause) == ([], 'sport "icehockey_nhl" is not football')
