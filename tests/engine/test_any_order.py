"""Whatever the order, repetition and batching, consumers end with a clean replay's ratings."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from formline.models.events import STATUSES, Alias
from formline.models.ledger import Record
from formline.state.engine import Engine
from support.matches import as_json, differing_teams, plain_fold, played
from support.system import latest

TEAMS = "ABCDE"
ALIASES = [Alias(f"{team} FC", team) for team in TEAMS] + [
    Alias(f"The {team}", f"{team} FC") for team in TEAMS
]
pairs = st.permutations(TEAMS).map(lambda teams: teams[:2])
goals = st.integers(0, 4)


@st.composite
def seasons(draw):
    """Every revision of some matches, under assorted names, and the matches that should stand."""
    events, standing = [], []
    for number in range(draw(st.integers(1, 12))):
        match_id, teams, offset = draw(st.sampled_from([None, str(number)])), draw(pairs), 0
        for revision in range(draw(st.integers(1, 3))):
            if match_id:  # which lets a correction change the teams and the date
                teams, offset = draw(pairs), draw(st.sampled_from([0, 101, -101]))
            score, day = (draw(goals), draw(goals)), 3 * number + offset
            status = draw(st.sampled_from(["finished"] * 3 + ["void", "live"]))
            names = [draw(st.sampled_from([team, f"{team} FC", f"the  {team}"])) for team in teams]
            events.append(played(*names, *score, day, status=status, revision=revision, match_id=match_id))
        if status == "finished":
            standing.append(played(*teams, *score, day))
    return events + ALIASES, standing


def in_records(data, events):
    while events:
        size = data.draw(st.integers(1, 6))
        yield Record.of(events[:size])
        events = events[size:]


def consume(records):
    engine = Engine()
    updates = [as_json(update) for record in records for update in engine.apply([record]).updates]
    assert len({(update["team"], update["version"]) for update in updates}) == len(updates)
    held = {(team.pool, team.team): (team.matches, team.ratings) for team in engine.ratings.standings()}
    assert latest(updates) == held
    return engine


@settings(max_examples=150)
@given(seasons(), st.data())
def test_any_order_and_repetition_of_results_revisions_and_aliases_ends_in_the_same_ratings(season, data):
    events, standing = season
    repeats = data.draw(st.lists(st.sampled_from(events), max_size=10))
    teams = consume(in_records(data, data.draw(st.permutations(events + repeats)))).ratings.standings()
    assert not differing_teams({team.team: team.ratings for team in teams}, plain_fold(standing))
    assert teams == Engine.of(standing).ratings.standings()


results = st.builds(
    lambda teams, *rest, **fields: played(*teams, *rest, **fields),
    pairs,
    goals,
    goals,
    st.sampled_from([0, 0.4, 1, 1.4, 5]),
    status=st.sampled_from(["finished"] * 6 + sorted(STATUSES)),
    neutral=st.booleans(),
    match_id=st.sampled_from([None, "1", "2", "3"]),
    revision=st.integers(0, 1),
)
aliases = st.builds(Alias, st.sampled_from(TEAMS), st.sampled_from(TEAMS))


@settings(max_examples=300)
@given(st.lists(st.one_of(results, results, results, aliases), min_size=5, max_size=25), st.data())
def test_a_restarted_worker_agrees_with_one_that_never_stopped_even_on_contradictory_input(events, data):
    records = list(in_records(data, events))
    running, restarted = consume(records), Engine()
    restarted.apply(records, announce=False)
    assert restarted.history.results() == running.history.results()
    assert restarted.ratings.standings() == running.ratings.standings()


def test_bins_forget_what_a_correction_replaces():
    random = np.random.default_rng(1)
    games = [
        played(*map(str, random.permutation(list(TEAMS))[:2]), *random.poisson(1.3, 2).tolist(), day)
        for day in range(400)
    ]
    wrong = [played(game.home, game.away, 9, 0, kickoff=game.kickoff) for game in games[::9]]
    corrected, clean = (
        consume([Record.of(wrong), Record.of(games[200:]), Record.of(games[:200])]),
        Engine.of(games),
    )
    for model in ("pi", "elo_b", "elo_g"):
        one, other = (
            engine.ratings.forecast(
                model, engine.ratings.coming(*(engine.ratings.find("default", t) for t in "AB"), 0, False)
            )
            for engine in (corrected, clean)
        )
        assert one.tolist() == other.tolist()
