import subprocess
import sys

import msgspec
import pytest
from msgspec.structs import replace

from formline.models.season import analysis as module
from formline.models.season.analysis import SeasonAnalysis, analyse, digest, pool, win_matrix, xi_density
from formline.models.season.batch import analyse_all
from formline.models.season.spectrum import memory_needed
from support.simulated_seasons import DRAW, WIN, season_of, simulated


def test_a_small_season_is_counted_as_it_can_be_by_hand():
    analysis = analyse(season_of([("B", "A", WIN), ("A", "C", WIN), ("C", "B", DRAW)]))
    assert (analysis.teams, analysis.matches, analysis.draws) == (3, 3, 1)
    assert (analysis.spectrum, analysis.best_consistency, analysis.optimal_orders) == (
        ["1", "4", "1"],
        2,
        "1",
    )
    assert analysis.best_order == ["B", "A", "C"]
    assert (analysis.balanced, analysis.meetings) == (False, (1, 1))


def test_an_awarded_match_counts():
    assert analyse(season_of([("A", "B", (3, 0))], status="awarded")).standings[0].points == 3


def test_the_budget_decides_between_exact_and_estimated():
    results = simulated(8, chances=(0.8, 0.1, 0.1))
    needed = memory_needed(win_matrix(results))
    assert analyse(results, memory_budget=needed).exact
    assert "an exact spectrum needs 17 MB" in analyse(results, memory_budget=needed - 1).reason


def test_a_cup_with_hundreds_of_teams_gets_standings_and_a_reason():
    cup = analyse(season_of((f"Home {n}", f"Away {n}", WIN) for n in range(3000)))
    assert (cup.xi, cup.spectrum, cup.exact, len(cup.standings)) == (None, None, False, 6000)
    assert cup.reason == "no ξ: the season has 6000 teams, and ξ is estimated for at most 100"
    league = analyse(simulated(6))
    assert pool([cup, league]) == pool([league])
    assert (pool([cup]).xi, pool([cup]).seasons, xi_density([cup])) == (None, 0, ([], []))


def test_a_season_with_too_many_matches_gets_a_reason(monkeypatch):
    monkeypatch.setattr(module, "MAX_MATCHES", 29)
    assert (
        analyse(simulated(6)).reason == "no ξ: the season has 30 matches, and ξ is estimated for at most 29"
    )


def test_the_places_that_change_are_listed_for_the_seasons_own_kappa_too():
    analysis = analyse(simulated(14, chances=(0.65, 0.25, 0.1)))
    assert {change.kappa for change in analysis.changes} == {2, 3, 4, 5, 6, analysis.kappa}


@pytest.mark.parametrize("memory_budget", [0, 10**9])
def test_an_entry_read_back_from_json_pools_to_the_same_xi(memory_budget):
    analysis = analyse(simulated(8, chances=(0.8, 0.1, 0.1)), memory_budget=memory_budget)
    stored = msgspec.json.decode(msgspec.json.encode(analysis), type=SeasonAnalysis)
    assert stored == analysis
    assert pool([stored]).xi == analysis.xi


def test_the_digest_follows_the_scores_and_not_their_order():
    results = simulated(4)
    assert digest(results) == digest(results[::-1])
    assert digest(results) != digest([replace(results[0], home_goals=7), *results[1:]])
    assert digest(results) != digest([*results, results[0]])


@pytest.mark.parametrize(
    ("results", "cause"),
    [
        ([], "at least one result"),
        (season_of([("A", "B", WIN)], status="live"), "A v B on 1900-01-01 is live"),
        (
            simulated(3) + simulated(3, season="2021-22"),
            "2 seasons, such as League 2020-21 and League 2021-22",
        ),
    ],
)
def test_what_is_not_one_seasons_results_is_refused(results, cause):
    with pytest.raises(ValueError, match=cause):
        analyse(results)


def test_threads_change_neither_the_analyses_nor_their_order():
    seasons = [simulated(teams, teams) for teams in (16, 4, 14, 9)]
    assert list(analyse_all(seasons, threads=3)) == [analyse(results) for results in seasons]


def test_the_store_and_the_schedule_import_neither_numba_nor_scipy():
    code = "import sys, formline.state.store; print(sorted({'numba', 'scipy'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
