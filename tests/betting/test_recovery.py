import tracemalloc
from datetime import timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from formline.models.betting.prices import pack
from formline.models.events import Alias, Quote
from formline.models.ledger import FORMAT, Record, Takeover
from formline.state.betting import board, closing
from formline.state.engine import Engine
from support.betting import HISTORY, KICKOFF, NOW, Worker, league, quote, result, value

START = KICKOFF.timestamp()


def content(signals):
    return sorted(
        (s.signal_id, s.status, s.outcome, s.bookmaker, s.odds, s.probability, s.expires_at) for s in signals
    )


@settings(max_examples=40)
@given(st.permutations([*value(NOW - 9, 2.0), *value(NOW - 5, 2.3), *value()] * 2), st.integers(1, 23))
def test_any_order_and_repetition_of_quotes_gives_the_same_signals(quotes, cut):
    worker = Worker()
    worker.take(quotes[:cut])
    assert content(worker.send(*quotes[cut:])) == content(Worker().send(*value()))


def test_a_snapshot_rebuilds_the_books_and_never_undoes_a_later_quote():
    leader = Worker()
    leader.send(*value(), *value(away="Derby"))
    snapshot, later = leader.engine.desk.snapshot(), quote((2.3, 3.5, 3.5), "generous")
    leader.send(later)
    restarted = Worker(leader.ledger)
    restarted.take([later])
    for batch in snapshot:
        restarted.engine.desk.take(batch, NOW)
    assert content(restarted.send()) == content(leader.engine.desk.open_signals())
    assert restarted.bets == leader.bets


def test_a_successor_restates_every_signal_above_anything_a_deposed_leader_can_say():
    old = Worker(strategies="market")
    kept, lost = old.send(*value(), *value(away="Derby"))
    new = Worker(old.ledger, leads=False, strategies="market")
    new.send(*value())
    new.take_over()
    restated = new.send()
    assert [(s.signal_id, s.status) for s in restated] == [
        (kept.signal_id, "open"),
        (lost.signal_id, "withdrawn"),
    ]
    old.append(Record(format=FORMAT, takeover=Takeover("other", {})))
    (late,) = old.send(quote((2.3, 3.5, 3.5), "generous"))
    assert late.version < min(signal.version for signal in restated) == 2 * 10**9 + 1
    assert new.send() == []


def test_a_successor_offers_the_bets_and_markets_that_the_ledger_lacks():
    follower, tomorrow = Worker(leads=False, strategies="market"), KICKOFF + timedelta(days=1)
    for now, quotes in (
        (NOW, value()),
        (START, []),
        (START + 900, value(START + 900, away="Derby", kickoff=tomorrow)),
    ):
        follower.now = now
        follower.take(quotes)
        assert follower.engine.desk.price(now).record  # and drops it
    follower.take_over()
    assert [signal.away for signal in follower.send()] == ["Derby"]
    assert [bet.away for bet in follower.bets] == ["Derby"]
    assert [market.away for market in follower.markets] == ["Como"]


def test_quotes_are_priced_from_the_old_ratings_during_a_refold_and_the_new_ones_after():
    worker, late = Worker(), result(0, 9, home="Newtown", away="Bury", kickoff=KICKOFF - timedelta(days=9000))
    record = Record.of([late, Alias("Fulham", "Elche")])
    step = worker.engine.begin([record])
    worker.take([*value(), *value(home="Newtown")])
    assert {signal.home for signal in worker.engine.desk.price(NOW).signals} == {"Bury"}
    worker.engine.work(step)
    worker.engine.finish(step)
    worker.send()
    clean = Worker([*worker.ledger[:1], record]).send(*value(), *value(home="Newtown"))
    assert content(worker.engine.desk.open_signals()) == content(clean)


def test_old_quotes_raise_no_signal_and_become_one_market_a_match_before_or_after_their_results():
    events = league(4)
    quotes, results = [e for e in events if type(e) is Quote], [e for e in events if type(e) is not Quote]
    expected = Engine.of(events)
    for first, last in (([], results), (results, [])):
        worker = Worker([Record.of(first)])
        for i in range(0, len(quotes), 7):
            assert worker.send(*quotes[i : i + 7], now=NOW + i / 50) == []
        worker.send(*last, now=NOW + 60)
        worker.send(*quotes, now=NOW + 9000)
        worker.send(now=NOW + 9060)
        assert len(worker.markets) == len(results) and worker.bets == []
        assert worker.engine.ratings.standings() == expected.ratings.standings()
        assert worker.engine.markets.weights() == expected.markets.weights()
        assert worker.engine.desk.snapshot() == []
    assert expected.ratings.standings() != Engine.of(results).ratings.standings()


def test_a_market_from_part_of_a_matchs_quotes_gives_way_to_the_whole():
    parts = [value(NOW), value(NOW + 60, 2.0), [quote((1.8, 3.9, 4.6), "a", START - 60)]]
    worker = Worker(now=START + 9000)
    for part in parts:
        worker.send(*part)
        worker.send(now=worker.now + 5)
    worker.send(result(1, 0))
    whole = Engine.of([*HISTORY, result(1, 0), *(one for part in parts for one in part)])
    assert len(worker.markets) == 3 and worker.engine.ratings.standings() == whole.ratings.standings()


def test_the_desks_memory_is_flat_as_matches_pass(monkeypatch):
    monkeypatch.setattr(closing, "MAX_UNRECORDED", 300)
    desk, sizes = Worker(leads=False).engine.desk, []
    desk.take(pack(value(), NOW)[0], NOW)
    desk.price(NOW)
    tracemalloc.start()
    for day in range(400):
        now, kickoff = NOW + day * 86400, KICKOFF + timedelta(days=day)
        quotes = [
            one
            for away in ("Ajax", "Como", "Derby", "Nobody")
            for one in value(now, away=away, kickoff=kickoff)
        ]
        desk.take(pack(quotes, now)[0], now)
        assert desk.price(now).signals
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert max(sizes[300:]) < 1.2 * max(sizes[100:200])


def test_a_far_off_match_that_nobody_quotes_again_is_forgotten():
    worker = Worker()
    worker.send(*value(kickoff=KICKOFF + timedelta(days=9000)))
    worker.send(now=NOW + 86400)
    assert worker.engine.desk.snapshot()
    worker.send(now=NOW + 31 * 86400)
    assert worker.engine.desk.snapshot() == []


def test_quotes_past_a_limit_are_counted_and_the_rest_are_priced(monkeypatch):
    monkeypatch.setattr(board, "MAX_LISTINGS", 1)
    worker = Worker(strategies="market")
    (signal,) = worker.send(*value(), *value(away="Derby"))
    assert (signal.away, worker.engine.desk.refused) == ("Como", 4)
