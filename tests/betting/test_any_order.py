from datetime import timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from formline.models.events import Alias
from support.betting import KICKOFF, NOW, Worker, quote, result

sides = st.sampled_from([("Bury", "Como"), ("Como", "Bury"), ("B", "Como"), ("Derby", "Newtown")])
kickoffs = st.sampled_from([KICKOFF + timedelta(hours=hours) for hours in (0, 0, 2, 10, 72)])
prices = st.sampled_from([(1.92, 3.84, 3.84), (2.2, 3.5, 3.5), (3.2, 3.4, 2.2), (1.01, 1.01, 1.01)])
statuses = st.sampled_from(["finished", "scheduled", "postponed"])
rarely = st.sampled_from([False] * 5 + [True])
quotes = st.tuples(st.just("quote"), sides, kickoffs, prices, st.sampled_from("abc"), rarely, rarely)
actions = st.one_of(
    quotes,
    quotes,
    st.tuples(st.just("result"), sides, kickoffs, statuses, st.integers(0, 2)),
    st.tuples(st.just("alias"), st.sampled_from(["Bury", "B", "Como"])),
    st.tuples(st.just("wait"), st.sampled_from([1, 700, 1500, 21_000])),
    st.tuples(st.sampled_from(["take over", "restart"])),
)


def act(worker, kind, *details):
    if kind == "quote":
        (home, away), kickoff, odds, book, neutral, closing = details
        worker.now += 1
        fixture = {"home": home, "away": away, "kickoff": kickoff, "neutral": neutral, "closing": closing}
        return worker.send(quote(odds, book, worker.now, **fixture))
    if kind == "result":
        (home, away), kickoff, status, revision = details
        return worker.send(result(1, 0, home, away, kickoff, status=status, revision=revision))
    if kind == "alias":
        return worker.send(Alias("B", *details))
    if kind == "take over":
        worker.take_over()
    return worker.send(now=worker.now + sum(details))


@settings(max_examples=150)
@given(st.lists(actions, min_size=8, max_size=40))
def test_whatever_happens_a_consumer_holds_just_the_open_signals_and_each_has_one_bet(script):
    worker, held, version = Worker(now=NOW), {}, 0
    for action in script:
        if action[0] == "restart":
            snapshot = worker.engine.desk.snapshot()
            worker = Worker(worker.ledger, now=worker.now)
            for batch in snapshot:
                worker.engine.desk.take(batch, worker.now)
        for signal in act(worker, *action):
            assert signal.version > version
            held[signal.signal_id], version = signal, signal.version
        live = [signal for signal in held.values() if signal.status == "open"]
        assert sorted(live, key=lambda s: (s.kickoff, s.signal_id)) == worker.engine.desk.open_signals()
        placed = [bet.signal_id for bet in worker.bets]
        assert len(set(placed)) == len(placed) and held.keys() == set(placed)
        for signal in live:
            assert worker.now < signal.expires_at.timestamp() <= signal.kickoff.timestamp()
