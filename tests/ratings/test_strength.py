"""The `results` and `informed` systems, on simulated leagues."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from formline.models.kalman import OPENED, POINTS
from formline.models.strength import INFORMED, RESULTS, STRENGTH, outlook
from formline.models.system import IMAGINED, UNKNOWN
from support.simulated_leagues import match, season, together

TRUTH = np.linspace(0.6, -0.6, 20)
TWO_DIVISIONS = np.append(TRUTH / 2, TRUTH / 2 - 0.5)
TOP, SECOND, CUP = 0, 1, 2
both = pytest.mark.parametrize("system", [RESULTS, INFORMED], ids=["results", "informed"])


def play(system, matches, teams=42):
    table = np.tile(system.start(system.defaults), (teams, 1))
    before = np.empty((len(matches), 2, table.shape[1]))
    system.fold(table, matches, before, tuple(system.defaults))
    return table, before


def foresee(system, table, coming):
    return outlook(table[coming["home"]], table[coming["away"]], coming, tuple(system.defaults))[0]


def seasons(count, **options):
    return together(*(season(TRUTH, year=year, **options) for year in range(count)))


def pyramid(rounds=3):
    """A season of two divisions, then the start of another with team 20 promoted and team 19 relegated."""
    matches = together(
        season(TWO_DIVISIONS, range(20), 0, TOP),
        season(TWO_DIVISIONS, range(20, 40), 0, SECOND),
        season(TWO_DIVISIONS, [*range(19), 20], 1, TOP),
        season(TWO_DIVISIONS, [19, *range(21, 40)], 1, SECOND),
    )
    return matches[matches["day"] < 365 + 7 * rounds]


def provisional(matches):
    return np.flatnonzero(RESULTS.publish(play(RESULTS, matches, 40)[0])[:, 2]).tolist()


def test_results_recovers_the_true_strengths_within_its_stated_uncertainty():
    strength, sd, _ = RESULTS.publish(play(RESULTS, seasons(4), 20)[0]).T
    assert np.corrcoef(strength, TRUTH)[0, 1] > 0.92
    assert 0.5 < np.std((strength - TRUTH) / sd) < 1.3


def test_informed_learns_from_prices_far_sooner_than_results_does_from_scores():
    matches = season(TRUTH, priced=True)[:100]
    results, informed = (
        np.std(s.publish(play(s, matches, 20)[0])[:, 0] - TRUTH) for s in (RESULTS, INFORMED)
    )
    assert informed < results / 2


def test_late_in_a_season_a_relegation_fight_counts_for_more_than_a_place_in_mid_table():
    def home_chance(rounds, points, label=UNKNOWN):
        table = play(RESULTS, season(np.zeros(20))[: 10 * rounds], 20)[0]
        table[0, POINTS] = points
        coming = match(7 * rounds, 0, 1)
        coming["season"] = label
        return foresee(RESULTS, table, coming)[0]

    assert home_chance(36, 1.05) > home_chance(36, 1.8) > home_chance(36, 1.3)
    assert home_chance(15, 1.05) == home_chance(15, 1.3)
    assert home_chance(36, 1.05, IMAGINED) == home_chance(36, 1.3, IMAGINED)


def test_a_winter_break_does_not_start_a_season_and_a_summer_does():
    matches = seasons(2)
    matches["day"][(matches["day"] > 130) & (matches["day"] < 365)] += 45
    before = play(RESULTS, matches, 20)[1]
    assert np.unique(before[10:, :, OPENED]).tolist() == [0, 365]


def test_results_ignores_prices_and_informed_without_them_is_results():
    expected = play(RESULTS, seasons(2))[0]
    assert np.array_equal(play(RESULTS, seasons(2, priced=True))[0], expected)
    assert np.array_equal(play(INFORMED, seasons(2))[0], expected)


@pytest.mark.parametrize(("advantage", "rate"), [(0.0, 0.9), (0.7, 1.9)])
def test_a_leagues_home_advantage_and_goal_rate_are_learnt(advantage, rate):
    level = np.zeros(20)
    matches = together(*(season(level, year=year, advantage=advantage, rate=rate) for year in range(8)))
    before = play(RESULTS, matches)[1][-760:]
    means = outlook(before[:, 0], before[:, 1], matches[-760:], tuple(RESULTS.defaults))[:, 3:].mean(axis=0)
    assert means == pytest.approx(rate * np.exp([advantage / 2, -advantage / 2]), rel=0.08)


@both
def test_a_match_changes_only_its_own_two_rows(system):
    matches = seasons(2, priced=True)[:385]
    changed = (play(system, matches)[0] != play(system, matches[:-1])[0]).any(axis=1)
    assert set(np.flatnonzero(changed)) == {matches[-1]["home"], matches[-1]["away"]}


@both
def test_a_forecast_reads_neither_the_matchs_score_nor_its_prices_and_changes_no_row(system):
    table = play(system, seasons(1, priced=True))[0]
    hosts, guests = table[:1].copy(), table[9:10].copy()
    known = match(400, 0, 9, 0, 7, market=(0.1, 0.2, 0.7))
    forecast = system.forecasts[system.name](hosts, guests, known, tuple(system.defaults))
    assert np.array_equal(forecast[0], foresee(system, table, match(400, 0, 9))[:3])
    assert np.array_equal(hosts[0], table[0])


@both
@pytest.mark.parametrize("pair", [(0, 9), (20, 3), (0, 41), (40, 41)])
def test_at_a_neutral_venue_the_other_way_round_is_a_mirror(system, pair):
    history = pyramid(rounds=0)
    one = match(365, *pair, 3, 1, neutral=True, market=(0.5, 0.3, 0.2))
    other = match(365, *pair[::-1], 1, 3, neutral=True, market=(0.2, 0.3, 0.5))
    table = play(system, history)[0]
    assert foresee(system, table, one) == pytest.approx(foresee(system, table, other)[[2, 1, 0, 4, 3]])
    assert play(system, together(history, one))[0] == pytest.approx(play(system, together(history, other))[0])


@both
def test_only_the_equality_of_labels_matters(system):
    matches, relabelled = pyramid(), pyramid()
    relabelled["competition"], relabelled["season"] = 907 - 900 * matches["competition"], 55
    assert np.array_equal(
        system.publish(play(system, matches)[0]), system.publish(play(system, relabelled)[0])
    )


def test_new_teams_are_provisional_for_ten_matches():
    assert provisional(seasons(1)[:90]) == list(range(40))
    assert provisional(seasons(1)[:100]) == list(range(20, 40))


def test_promoted_and_relegated_teams_are_provisional_and_the_rest_are_not():
    assert provisional(pyramid()) == [19, 20]
    assert provisional(pyramid(rounds=10)) == []


def test_cup_ties_neither_hide_a_promotion_nor_pass_for_one():
    days = (100, 255, 262, 360, 368)
    ties = [match(day + 0.5, team, team + 20, 1, 1, CUP) for day in days for team in range(3)]
    assert provisional(together(pyramid(), *ties)) == [19, 20]


@pytest.mark.parametrize("day", [100, 240, 300, 380])
def test_a_competition_that_changes_its_name_moves_nobody(day):
    matches = seasons(3)
    matches["competition"] = matches["day"] > day
    table, before = play(RESULTS, matches, 20)
    assert not RESULTS.publish(before[100:].reshape(-1, table.shape[1]))[:, 2].any()


def test_two_feeds_that_name_a_competition_differently_cost_little_accuracy():
    matches, mixed = seasons(8), seasons(8)
    mixed["competition"] = np.random.default_rng(0).integers(0, 2, len(mixed))
    gaps = TRUTH[matches["home"]] - TRUTH[matches["away"]]
    strengths = (play(RESULTS, each)[1][:, :, STRENGTH] for each in (matches, mixed))
    clean, muddled = (np.std(each[:, 0] - each[:, 1] - gaps) for each in strengths)
    assert muddled < 1.15 * clean


def test_a_promoted_champion_is_not_taken_for_a_champion_of_the_division_above():
    table = play(RESULTS, pyramid(rounds=0))[0]
    as_promoted, in_the_cup = (
        foresee(RESULTS, table, match(365, 20, 5, competition=c))[0] for c in (TOP, CUP)
    )
    assert as_promoted < in_the_cup - 0.05


def test_in_mid_season_a_match_of_unknown_competition_is_forecast_as_a_league_match():
    table = play(RESULTS, pyramid())[0]
    known, unknown = (foresee(RESULTS, table, match(390, 20, 5, competition=c)) for c in (TOP, UNKNOWN))
    assert np.array_equal(known, unknown)


def test_a_new_team_starts_below_the_league_that_it_joins():
    table = play(RESULTS, together(season(np.zeros(20))))[0]
    chances = np.mean(
        [foresee(RESULTS, table, match(365, 41, team, neutral=True)) for team in range(20)], axis=0
    )
    assert chances[0] < chances[2] - 0.05


def test_years_away_leave_a_team_provisional_less_certain_and_nearer_the_rest():
    history = together(season(TRUTH), season(np.append(TRUTH, 0.0), range(1, 21), year=6))
    day = history["day"][-1] + 7
    left, back, stayed = (
        RESULTS.publish(play(RESULTS, matches)[0])[team]
        for matches, team in (
            (history, 0),
            *((together(history, match(day, 0, 9, 2, 1)), team) for team in (0, 9)),
        )
    )
    assert back[0] < 0.7 * left[0]
    assert back[1] > left[1]
    assert (back[2], stayed[2]) == (1, 0)


def test_thirty_one_nil_counts_for_less_than_its_goals():
    history = seasons(1)
    gains = [
        RESULTS.publish(play(RESULTS, together(history, match(270, 9, 10, n, 0)))[0])[9, 0]
        for n in (0, 4, 31)
    ]
    assert gains[1] - gains[0] < gains[2] - gains[0] < 4 * (gains[1] - gains[0])


chance = st.one_of(st.just(np.nan), st.floats(0, 1))
anything = st.tuples(
    st.sampled_from([0, 3, 60, 400, 40_000]),
    st.permutations(range(3)),
    st.sampled_from([(0, 0), (1, 2), (31, 0), (0, 200), (200, 200)]),
    st.integers(0, 1),
    st.booleans(),
    st.tuples(chance, chance, chance),
    st.sampled_from([1, 300]),
)


@both
@given(st.lists(anything, min_size=1, max_size=12))
def test_no_history_breaks_a_forecast(system, runs):
    matches = np.concatenate(
        [np.repeat(match(gap, *teams[:2], *score, *rest), count) for gap, teams, score, *rest, count in runs],
        dtype=match(0, 0, 0).dtype,
    )
    matches["day"] = np.cumsum(matches["day"]) - 40_000
    table, before = play(system, matches, 3)
    forecasts = outlook(before[:, 0], before[:, 1], matches, tuple(system.defaults))
    assert np.isfinite(system.publish(table)).all()
    assert np.isfinite(forecasts).all()
    assert (forecasts > 0).all()
    assert forecasts[:, :3].sum(axis=1) == pytest.approx(1)


@both
def test_the_defaults_pass_the_check_and_nonsense_does_not(system):
    system.check(system.defaults)
    with pytest.raises(ValueError, match="slope must be from"):
        system.check(system.defaults._replace(slope=0.0))
