from itertools import combinations, permutations

import pytest

from formline.models.season.schedule import is_balanced, is_complete
from formline.models.season.standings import Record, Swap, changes, records, standings
from support.simulated_seasons import DRAW, WIN, season_of


def record(team, won, drawn, lost, goals_for=0, goals_against=0):
    return Record(team, won + drawn + lost, won, drawn, lost, goals_for, goals_against)


def names(table, by="position"):
    return [row.team for row in sorted(table, key=lambda row: getattr(row, by))]


def fixtures(pairs):
    return season_of((home, away, WIN) for home, away in pairs)


def test_records_count_both_ends_of_every_match():
    results = season_of([("A", "B", (3, 1)), ("B", "A", DRAW), ("C", "A", (2, 0))])
    assert records(results) == [
        record("A", 1, 1, 1, 3, 3),
        record("B", 0, 1, 1, 1, 3),
        record("C", 1, 0, 0, 2, 0),
    ]


def test_the_scores_are_those_of_the_two_lemmas():
    (row,) = standings([record("Leeds", 14, 5, 19)], kappa=5)
    assert (row.points, row.score, row.worst_points, row.worst_score) == (75, 15, 100, 20)


def test_ties_go_by_goal_difference_then_goals_and_never_by_rounding():
    # In floats 1.1 * 50 is more than 1.1 * 10 + 44.
    teams = [record("A", 50, 0, 0, 5, 5), record("B", 10, 44, 0, 6, 6), record("C", 10, 44, 0, 1, 0)]
    assert names(standings(teams, 1.1)) == ["C", "B", "A"]


def test_two_points_for_a_win_make_both_rankings_one():
    table = standings([record(f"{w}-{d}", w, d, 9 - w - d) for w in range(5) for d in range(5)], 2)
    assert names(table) == names(table, "worst_position")


def test_the_two_criteria_rankings_are_the_limit_of_a_large_kappa():
    teams = [record(f"{w}-{d}", w, d, 12 - w - d) for w in range(5) for d in range(8)]
    usual, limit = standings(teams), standings(teams, 1000)
    assert names(usual, "position_by_wins") == names(limit) != names(usual)
    assert names(usual, "position_by_losses") == names(limit, "worst_position")


def test_liverpool_win_2019_with_two_points_for_a_win():
    teams = [record("Man City", 32, 2, 4), record("Liverpool", 30, 7, 1)]
    assert changes(teams, 2).champion == Swap(leave=["Man City"], enter=["Liverpool"])
    assert changes(teams, 4).champion == Swap([], [])


@pytest.mark.parametrize("kappa", [0, 0.5, -3, float("nan"), float("inf")])
def test_a_win_must_be_worth_at_least_a_draw(kappa):
    with pytest.raises(ValueError, match="a win must be worth from 1 to"):
        standings([], kappa)


DOUBLE = list(permutations("ABCDEF", 2))


@pytest.mark.parametrize(
    ("pairs", "complete", "balanced"),
    [
        pytest.param(DOUBLE, True, True, id="a double round robin"),
        pytest.param(DOUBLE[:-1], False, False, id="one match short"),
        pytest.param(list(combinations("ABCDEF", 2)), False, False, id="half-way"),
        pytest.param([*DOUBLE, ("A", "B")], True, False, id="with a play-off"),
        pytest.param(DOUBLE * 2, True, False, id="four meetings"),
        pytest.param([*permutations("ABC", 2), *permutations("DEF", 2)], False, False, id="two groups"),
        pytest.param([("A", "B")], False, False, id="the first match"),
        pytest.param([("A", "B"), ("B", "A")], False, True, id="a cup tie"),
        pytest.param([], False, False, id="no match"),
    ],
)
def test_a_schedule_is_told_from_its_matches(pairs, complete, balanced):
    assert (is_complete(fixtures(pairs)), is_balanced(fixtures(pairs))) == (complete, balanced)
