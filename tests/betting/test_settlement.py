from datetime import timedelta
from functools import cache

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from formline.models.events import Alias
from formline.models.ledger import FORMAT, Record, decode_record
from support.betting import KICKOFF, NOW, Worker, power_method, quote, result, value

START = KICKOFF.timestamp()
DAY = timedelta(days=1)


@pytest.fixture
def worker():
    """Holds one bet: a home win at 2.2."""
    worker = Worker(strategies="market")
    worker.send(*value())
    return worker


def verdicts(worker):
    return [(one.status, round(one.profit, 9)) for one in worker.settlements]


def test_a_bet_is_settled_once_net_of_commission_and_again_after_a_correction():
    worker = Worker(strategies="market")
    (signal,) = worker.send(*value(commission=0.05))
    for event in (result(1, 0), result(1, 0), result(0, 1)):
        worker.send(event)
    assert verdicts(worker) == [("won", 1.14), ("lost", -1)]
    first, second = worker.settlements
    assert first.signal_id == second.signal_id == signal.signal_id and first.version < second.version
    assert (second.record.bets, second.record.won, second.record.profit) == (1, 0, -1)
    assert worker.engine.bets.settled() == [second]


@pytest.mark.parametrize(
    "events",
    [
        [result(status="postponed")],
        [result(1, 0, status="abandoned")],
        [result(3, 0, status="awarded")],
        [result(status="void")],
        [result(0, 1, home="Como", away="Bury")],
        [result(1, 0, match_id="1", kickoff=KICKOFF + 30 * DAY), result(status="scheduled", match_id="1")],
    ],
)
def test_what_was_not_played_as_quoted_is_void(worker, events):
    for event in events:
        worker.send(event)
    assert verdicts(worker) == [("void", 0)]
    assert worker.engine.bets.records["market"].bets == 0


def test_a_postponement_that_is_called_off_takes_the_void_back(worker):
    for event in (
        result(status="postponed"),
        result(status="scheduled", revision=1),
        result(2, 0, revision=1),
    ):
        worker.send(event)
    assert verdicts(worker) == [("void", 0), ("unsettled", 0), ("won", 1.2)]


def test_a_neutral_result_the_other_way_round_settles_the_same_team(worker):
    worker.send(result(0, 2, home="Como", away="Bury", neutral=True))
    assert verdicts(worker) == [("won", 1.2)] and worker.settlements[0].home_goals == 2


def test_an_alias_brings_a_result_to_its_bet(worker):
    worker.send(result(1, 0, home="Bury FC"))
    assert verdicts(worker) == []
    worker.send(Alias("Bury FC", "Bury"))
    assert verdicts(worker) == [("won", 1.2)]


def test_the_last_prices_before_kick_off_are_the_line_and_the_result_then_updates_ratings_once(worker):
    worker.send(
        quote((1.8, 3.9, 4.6), "pinnacle", START - 60), quote((1.7, 4, 5), "a", START - 9), now=START - 9
    )
    worker.send(quote((1.2, 7.0, 15.0), "pinnacle", START + 1), now=START + 1)
    assert len(worker.markets) == 1
    worker.send(result(0, 0), now=START + 7200)
    assert [update.cause for update in worker.updates] == ["result", "result"]
    (settled,) = worker.settlements
    assert settled.clv == pytest.approx(2.2 * power_method((1.8, 3.9, 4.6))[0] - 1, abs=1e-5)


def test_a_bet_is_never_graded_by_the_prices_that_chose_it(worker):
    worker.send(now=START)
    worker.send(result(1, 0), now=START + 7200)
    worker.send(quote((2.4, 3.4, 3.1), "late", START, closing=True))
    worker.send(now=START + 7205)
    ungraded, graded = worker.settlements
    assert ungraded.clv is None and ungraded.record.clv is None
    assert graded.clv == pytest.approx(2.2 * power_method((2.4, 3.4, 3.1))[0] - 1, abs=1e-5)


def test_of_two_bets_with_one_id_the_first_stands(worker):
    worker.append(Record(format=FORMAT, bets=[msgspec.structs.replace(worker.bets[0], odds=9.0)]))
    worker.send(result(1, 0))
    assert verdicts(worker) == [("won", 1.2)]


def test_the_profit_curve_and_the_list_are_in_kick_off_order(worker):
    for days in (2, 1):
        worker.send(*value(away="Derby", kickoff=KICKOFF + 2 * days * DAY))
        worker.send(result(days - 1, 0, away="Derby", kickoff=KICKOFF + 2 * days * DAY))
    worker.send(result(0, 1))
    bets = worker.engine.bets
    assert [one.status for one in bets.settled()] == ["won", "lost", "lost"] and bets.count("paper") == 0
    assert [point.profit for point in bets.curve("market")] == pytest.approx([-1, -2, -0.8])
    assert [point.bets for point in bets.curve("market", points=1)] == [3]


@cache
def facts():
    """The history, and then bets, markets, results and aliases about two matches, one to a record."""
    worker, later = Worker(), KICKOFF + 7 * DAY
    worker.send(*value(), *value(away="Derby", kickoff=later))
    worker.send(*value(START - 1, 2.0), now=START - 1)
    worker.send(*value(away="Derby", kickoff=later, closing=True), now=later.timestamp())
    worker.send(now=later.timestamp() + 9)
    events = [
        *(
            result(1, 0),
            result(0, 1, match_id="1"),
            result(status="void", revision=1),
            result(2, 2, home="B"),
        ),
        *(result(3, 1, match_id="1", away="Derby", kickoff=later, revision=2), result(status="postponed")),
        *(
            result(0, 2, home="Derby", away="Bury", kickoff=later, neutral=True),
            result(4, 0, kickoff=KICKOFF - 9 * DAY),
        ),
        *(
            Alias("B", "Bury"),
            Alias("Bury", "B"),
            Alias("B", "B"),
            Alias("Derby", "Como"),
            Alias("Derby", "Derby"),
        ),
    ]
    records = [Record.of([event]) for event in events]
    records += [Record(format=FORMAT, bets=[bet]) for bet in worker.bets]
    records += [Record(format=FORMAT, markets=[market]) for market in worker.markets]
    assert len(worker.bets) > 2 and len(worker.markets) == 2
    return worker.ledger[0], [decode_record(msgspec.json.encode(record)) for record in records]


@settings(max_examples=120)
@given(st.lists(st.integers(0, 99), min_size=10, max_size=30))
def test_a_restart_reaches_the_same_settlements_and_weights_and_so_does_a_consumer(order):
    history, records = facts()
    running = Worker([history], leads=False)
    for number in order:
        running.append(records[number % len(records)])
    restarted = Worker(running.ledger, leads=False, now=NOW).engine
    assert restarted.bets.settled() == running.engine.bets.settled()
    assert restarted.bets.records == running.engine.bets.records
    assert restarted.markets.weights() == running.engine.markets.weights()
    held = {one.signal_id: (one.status, one.clv) for one in running.settlements}
    assert {name: state for name, state in held.items() if state[0] != "unsettled"} == {
        one.signal_id: (one.status, one.clv) for one in restarted.bets.settled()
    }
