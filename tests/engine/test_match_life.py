from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

from formline.models.events import Alias, kickoff_on
from formline.models.ledger import FORMAT, Market, Record, Takeover
from formline.state.careers import career
from formline.state.engine import Engine
from formline.state.newcomers import doubles, rated_names
from support.matches import START, differing_teams, plain_fold, played

CHAIN = [
    played("A", "B", 0, 1, 0),
    played("B", "C", 2, 2, 7),
    played("C", "D", 1, 0, 14),
    played("X", "Y", 3, 0, 21),
]


def send(engine, *events):
    return engine.apply([Record.of(events)]).updates


def after(*events):
    engine = Engine()
    for event in events:
        send(engine, event)
    return engine


def rates_as(engine, *results):
    ratings = {team.team: team.ratings for team in engine.ratings.standings()}
    return not differing_teams(ratings, plain_fold(results))


def test_each_result_in_a_batch_updates_its_two_teams():
    updates = send(Engine(), *CHAIN)
    assert [(u.team, u.matches, u.version) for u in updates] == [
        ("A", 1, 1), ("B", 1, 1), ("B", 2, 2), ("C", 1, 2),
        ("C", 2, 3), ("D", 1, 3), ("X", 1, 4), ("Y", 1, 4),
    ]  # fmt: skip
    assert updates[1].match == CHAIN[0]
    assert (updates[1].cause, updates[1].ratings["elo_b"], updates[1].change["elo_b"]) == ("result", 1510, 10)


def test_a_duplicate_changes_nothing():
    assert send(after(*CHAIN), CHAIN[1]) == []


def test_a_correction_republishes_later_opponents_and_nobody_else():
    engine = after(*CHAIN)
    corrected = replace(CHAIN[1], home_goals=5)
    updates = send(engine, corrected)
    assert {u.team: (u.cause, u.match) for u in updates} == dict.fromkeys("BCD", ("correction", corrected))
    assert rates_as(engine, CHAIN[0], corrected, *CHAIN[2:])


def test_a_late_result_is_a_result_for_its_teams_and_a_correction_for_later_opponents():
    engine = after(*CHAIN[1:])
    assert {u.team: u.cause for u in send(engine, CHAIN[0])} == {
        "A": "result",
        "B": "result",
        "C": "correction",
        "D": "correction",
    }
    assert rates_as(engine, *CHAIN)


def test_a_late_result_between_other_teams_touches_only_them():
    assert [u.team for u in send(after(*CHAIN), played("P", "Q", 1, 0, 3))] == ["P", "Q"]


def test_the_original_delivered_again_does_not_undo_its_correction():
    corrected = replace(CHAIN[0], home_goals=1, away_goals=0)
    engine = after(*CHAIN, corrected)
    assert send(engine, CHAIN[0]) == []
    assert rates_as(engine, corrected, *CHAIN[1:])


def test_the_highest_revision_stands_whenever_it_comes():
    second = played("A", "B", 2, 0, revision=2)
    assert rates_as(after(second, played("A", "B", 0, 3, revision=1)), second)


@pytest.mark.parametrize("status", ["scheduled", "live", "postponed", "abandoned", "void", "awarded"])
def test_only_a_finished_match_moves_ratings(status):
    engine = Engine()
    assert send(engine, played("A", "B", 0, 0, status=status)) == []
    assert bool(engine.history.seasons()) == (status == "awarded")


@pytest.mark.parametrize("status", ["postponed", "void", "abandoned", "awarded"])
def test_a_match_sent_as_nil_nil_and_then_called_off_leaves_no_trace(status):
    engine = after(played("A", "B", 0, 0))
    updates = send(engine, played("A", "B", 0, 0, status=status))
    assert [(u.team, u.matches, u.ratings["elo_b"]) for u in updates] == [("A", 0, 1500), ("B", 0, 1500)]
    assert engine.ratings.standings() == []


@pytest.mark.parametrize("match_id", [None, "7"])
@pytest.mark.parametrize("order", [1, -1])
def test_a_rescheduled_match_listed_under_both_dates_counts_once(match_id, order):
    final = played("A", "B", 2, 1, 30, match_id=match_id)
    assert rates_as(
        after(*[played("A", "B", None, None, status="postponed", match_id=match_id), final][::order]), final
    )


@pytest.mark.parametrize("order", [1, -1])
def test_the_final_score_beats_the_in_play_score_in_either_order(order):
    final = played("A", "B", 2, 1)
    assert rates_as(after(*[played("A", "B", 0, 1, status="live"), final][::order]), final)


@pytest.mark.parametrize(
    "change", [{"away": "D"}, {"home": "B", "away": "A"}, {"kickoff": START.replace(month=9)}]
)
def test_teams_and_kick_off_can_be_corrected_under_an_id(change):
    original = replace(CHAIN[0], match_id="1")
    corrected = replace(original, **change)
    assert rates_as(after(original, *CHAIN[1:], corrected), corrected, *CHAIN[1:])


def test_correcting_an_id_that_was_sent_with_another_matchs_teams_keeps_both_matches():
    real, corrected = played("A", "B", 1, 0, match_id="1"), played("C", "D", 0, 2, match_id="2", revision=1)
    assert rates_as(after(real, played("A", "B", 0, 2, match_id="2"), corrected), real, corrected)


@pytest.mark.parametrize("evening", [kickoff_on(START.date()), START.replace(hour=0), START.replace(hour=23)])
def test_one_match_from_two_feeds_counts_once_across_midnight(evening):
    night = played("A", "B", 1, 0, match_id="b", kickoff=datetime(2024, 8, 2, 2, 30, tzinfo=UTC))
    assert rates_as(after(played("A", "B", 1, 0, match_id="a", kickoff=evening), night), night)


@pytest.mark.parametrize("hour", [0, 12, 15])
def test_the_same_teams_on_consecutive_days_are_two_matches(hour):
    both = [played("A", "B", 1, 0, kickoff=START.replace(day=day, hour=hour)) for day in (1, 2)]
    assert rates_as(after(*both), *both)


def test_a_neutral_match_is_the_same_either_way_round():
    one, other = played("A", "B", 2, 0, 30, neutral=True), played("B", "A", 0, 2, 30, neutral=True)
    assert after(*CHAIN, one).ratings.standings() == after(*CHAIN, other).ratings.standings()
    assert send(after(*CHAIN, one), other) == []


def test_case_spacing_and_unicode_form_make_no_new_team():
    engine = after(played("Atlético Madrid", "B", 1, 0), played(" ATLE\u0301TICO  madrid", "C", 1, 0, 7))
    assert [(team.team, team.matches) for team in engine.ratings.standings()][:1] == [("Atlético Madrid", 2)]


def test_pools_never_share_a_team():
    engine = after(played("A", "B", 1, 0), played("A", "B", 0, 1, pool="women"))
    assert {t.pool: t.ratings["elo_b"] for t in engine.ratings.standings() if t.team == "A"} == {
        "default": 1510,
        "women": 1490,
    }


def test_an_alias_repairs_history_retires_the_name_and_can_be_undone():
    split = [CHAIN[0], replace(CHAIN[1], home="Bee"), *CHAIN[2:], replace(CHAIN[0], away="Bee")]
    engine = after(*split)
    updates = {u.team: u for u in send(engine, Alias("Bee", "B"))}
    assert (updates["Bee"].matches, updates["Bee"].merged_into) == (0, "B")
    assert "X" not in updates
    assert rates_as(engine, *CHAIN)
    send(engine, Alias("Bee", "Bee"))
    assert engine.ratings.standings() == after(*split).ratings.standings()


def test_a_match_that_an_alias_turns_into_a_team_playing_itself_is_not_rated():
    assert rates_as(after(played("X", "Ex", 1, 0), CHAIN[3], Alias("Ex", "X")), CHAIN[3])


def test_a_close_name_is_suggested_and_not_merged():
    engine = after(played("Manchester United", "B", 1, 0), played("Manchester United FC", "C", 1, 0, 7))
    assert doubles({("default", "Manchester United FC"), ("default", "C")}, rated_names(engine.ratings)) == [
        ("Manchester United FC", "Manchester United")
    ]
    assert len(engine.ratings.standings()) == 4


def test_reading_a_team_never_creates_it():
    engine = after(*CHAIN)
    assert engine.ratings.find("default", "Nobody") is None
    assert "Nobody" not in engine.history.teams.names


def test_new_parameters_refold_and_republish():
    engine = after(*CHAIN)
    updates = engine.apply([Record(format=FORMAT, takeover=Takeover("w", {"elo": {"k": 40}}))]).updates
    assert {u.team: u.ratings["elo_b"] for u in updates if u.team in "XY"} == {"X": 1520, "Y": 1480}
    assert len(updates) == 6
    assert engine.apply([Record(format=FORMAT, takeover=Takeover("v", {"elo": {"k": 40}}))]).updates == []


def test_a_market_moves_only_the_informed_rating_whether_it_comes_before_or_after_the_result():
    market = Record(format=FORMAT, markets=[Market("X", "Y", CHAIN[3].kickoff, (0.1, 0.2, 0.7), 1)])
    early, late = Engine(), after(*CHAIN)
    early.apply([market])
    send(early, *CHAIN)
    changes = {u.team: u.change for u in late.apply([market]).updates}
    assert changes.keys() == {"X", "Y"}
    assert changes["X"]["informed"] < 0 == changes["X"]["pi"] == changes["X"]["results"]
    assert early.ratings.standings() == late.ratings.standings()


def test_past_ratings_are_those_of_the_matches_until_then():
    engine = after(*CHAIN)
    assert (
        engine.ratings.standings(before=CHAIN[2].kickoff.timestamp()) == after(*CHAIN[:2]).ratings.standings()
    )
    story = career(engine.ratings, engine.ratings.find("default", "B"))
    assert [each.match for each in story] == CHAIN[:2]
    assert [each.ratings["elo_b"] for each in story] == pytest.approx([1510, plain_fold(CHAIN)["B"]["elo_b"]])
