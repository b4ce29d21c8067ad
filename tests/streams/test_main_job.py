"""Results in; ratings, signals and season analyses out; through real workers."""

import json
from importlib.resources import files

from msgspec.structs import replace

from formline.models.events import Alias
from support.matches import as_json, clean_replay, differing_teams, plain_fold, played, quote, sample_results
from support.servers import wait_until
from support.system import System, latest

SAMPLES = files("formline.feeds") / "samples"


def test_nineteen_seasons_give_the_reference_ratings_a_signal_and_the_reference_spectrum(any_system, shared):
    system = any_system
    worker = system.worker()
    system.season_worker()
    system.run("publish", *sorted((shared / "data/football-data/E0").iterdir())[:19])
    reference = json.loads((shared / "reference/ratings-E0-1993-to-2012.json").read_text())

    def matches_reference(updates):
        return not differing_teams(
            {team: ratings for (_, team), (_, ratings) in latest(updates).items()}, reference, 1e-6
        )

    worker.ready()
    system.topic("ratings.updated").wait(matches_reference)
    assert all(key == f"default/{update['team']}" for key, update in system.topic("ratings.updated").messages)

    system.send("odds.quotes", *(quote("Man United", "Wolves", (1.4, 4.5, 7.5)) for _ in range(5)))
    (signal,) = system.topic("bets.signals").wait(bool)
    assert (signal["strategy"], signal["status"], signal["outcome"], signal["odds"]) == (
        "paper",
        "open",
        "home",
        1.4,
    )
    assert signal["probability"] > 1 / 1.4

    system.send("seasons.ended", {"competition": "E0", "season": "2002-03"})
    announced = system.topic("seasons.analysed").wait(
        lambda seen: any(s["season"] == "2002-03" for s in seen), timeout=120
    )
    stored = system.stored("formline:season:default:E0:2002-03")
    assert (
        stored["spectrum"]
        == json.loads((shared / "reference/seasons.json").read_text())["E0/2002-03"]["spectrum"]
    )
    assert stored in announced
    assert system.stored("formline:xi:default:E0")["seasons"] >= 1


def test_duplicates_corrections_and_aliases_reach_the_topic_and_the_tables(any_system):
    system = any_system
    worker = system.worker().ready()
    first, second = played("Leeds United", "B", 0, 1), played("B", "C", 2, 2, 7)
    system.send("matches.results", as_json(first), as_json(second))
    assert len(system.ends_with(clean_replay([first, second]))) == 4

    corrected, third = replace(first, home_goals=3), played("Leeds United FC", "C", 1, 0, 14)
    system.send("matches.results", *map(as_json, (second, corrected, first, third)))
    system.ends_with(clean_replay([corrected, second, third]))
    worker.wait_for(lambda: '"Leeds United FC" looks like "Leeds United"' in worker.log, "a suggestion")
    system.send("odds.quotes", [quote("Leeds Utd", "Nowhere", (2.0, 3.4, 4.0), book) for book in "abc"])
    worker.wait_for(
        lambda: 'naming "Leeds Utd", which has no ratings; if it is "Leeds' in worker.log, "a hint"
    )
    assert "\nformline_duplicate_results_total 2.0" in worker.get("/metrics")[1]

    system.send("teams.aliases", as_json(Alias("Leeds United FC", "Leeds United")))
    standing = [corrected, second, replace(third, home="Leeds United")]
    system.ends_with(clean_replay(standing))
    for table, rating in (("pi", "pi_home"), ("elo", "elo_g")):
        changelog, expected = (
            system.topic(f"formline-{table}-changelog"),
            plain_fold(standing)["Leeds United"][rating],
        )
        changelog.wait(lambda rows: any(row["matches"] == 0 for row in rows))
        assert abs(dict(changelog.messages)['"default/Leeds United"'][rating] - expected) < 1e-9


def test_status_watch_and_an_export_that_rebuilds_the_same_ratings_elsewhere(system, tmp_path_factory):
    system.worker().ready()
    system.run("publish", SAMPLES)
    system.ends_with(expected := clean_replay(sample_results()))

    def settled_status():
        status = json.loads(system.run("status", "--json").stdout)
        return not any(topic["lag"] for topic in status["topics"]) and status

    status = wait_until(settled_status, "no lag")
    assert (status["matches"], status["last_result"]["kickoff"][:10]) == (2280, "2025-05-25")
    assert len(status["pending_seasons"]) == 6
    assert "2,280 matches" in system.run("status").stdout
    assert system.run("watch", "--exit", "--last", "2").stdout.count(" pi ") == 2

    exported = system.run("export", "--full").stdout
    with System(system.broker, system.redis_url, tmp_path_factory.mktemp("elsewhere")) as elsewhere:
        elsewhere.run("publish", "-", input=exported)
        elsewhere.worker().ready()
        elsewhere.ends_with(expected)
