from itertools import permutations

from msgspec.structs import replace

from support.matches import as_json, played
from support.servers import Redis, wait_until
from support.system import System

KEY = "formline:season:default:E0:2024-25"
LEAGUE = [played(home, away, day % 3, 1, day) for day, (home, away) in enumerate(permutations("ABCD", 2))]


def announced(system, **wanted):
    seen = system.topic("seasons.analysed").wait(
        lambda seen: seen and wanted.items() <= seen[-1].items(), timeout=120
    )
    return seen[-1]


def test_an_early_end_marker_late_results_and_corrections_all_recompute(system):
    system.worker().ready()
    worker = system.season_worker()
    system.send("matches.results", *map(as_json, LEAGUE[:7]))
    system.send("seasons.ended", {"competition": "E0", "season": "2024-25"})
    curtailed = announced(system, matches=7, balanced=False)
    system.send("matches.results", *map(as_json, LEAGUE[7:]))
    announced(system, matches=12, draws=4, balanced=True)

    worker.kill()
    system.send("matches.results", as_json(replace(LEAGUE[0], home_goals=1)))
    system.season_worker()
    corrected = announced(system, matches=12, draws=5)
    assert system.stored(KEY) == corrected
    assert corrected["version"] > curtailed["version"]
    assert sum(map(int, corrected["spectrum"])) == 24

    system.send("matches.results", [as_json(replace(result, status="void")) for result in LEAGUE])
    wait_until(lambda: system.stored(KEY) is None, "the season to be dropped")


def test_an_analysis_waits_for_redis_and_returns_when_redis_comes_back_empty(kafka, redis_server, tmp_path):
    with Redis(tmp_path / "redis") as redis, System(kafka, redis.url, tmp_path) as system:
        worker = system.season_worker()
        system.worker().ready()
        system.send("matches.results", *map(as_json, LEAGUE))
        announced(system, season="2024-25")
        redis.stop()
        system.send(
            "matches.results", [as_json(replace(result, competition="E1", pool="other")) for result in LEAGUE]
        )
        worker.wait_for(lambda: "cannot reach Redis" in worker.log, "a warning")
        assert len(system.topic("seasons.analysed").poll()) == 1
        redis.start()
        wait_until(
            lambda: system.stored("formline:season:other:E1:2024-25") and system.stored(KEY), "both seasons"
        )
