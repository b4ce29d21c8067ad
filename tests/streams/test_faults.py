"""Whatever fails, consumers end with a clean replay's ratings, and no version has two contents."""

import signal
import time

from support.matches import as_json, clean_replay, quote, sample_results
from support.servers import Kafka, wait_until
from support.soak import soak
from support.system import System

RESULTS = sample_results()


def feed(system, results):
    system.send("matches.results", *map(as_json, results))


def leader_and_follower(*workers):
    wait_until(lambda: sum(worker.ready().leads() for worker in workers) == 1, "one leader")
    return sorted(workers, key=lambda worker: not worker.leads())


def test_kill_9_at_random_moments_for_both_workers(system):
    outcome = soak(system, RESULTS, kills=3, seed=1)
    assert (outcome.teams_differing, outcome.conflicting_versions, outcome.season_is_right) == (0, 0, True)


def test_workers_joining_and_leaving_with_a_backlog_lose_no_update(system):
    first = system.worker().ready()
    second, sent = system.worker(), 0
    while second.get("/readyz")[0] != 200:
        feed(system, RESULTS[sent : min(sent + 5, 1000)])
        sent = min(sent + 5, 1000)
        time.sleep(0.05)
    feed(system, RESULTS[sent:2000])
    for worker in (first, second):
        worker.popen.terminate()
    assert [worker.popen.wait(30) for worker in (first, second)] == [0, 0]
    feed(system, RESULTS[2000:])
    system.worker().ready()
    updates = system.ends_with(clean_replay(RESULTS))
    assert len({(update["team"], update["matches"]) for update in updates}) == 2 * len(RESULTS)


def test_a_leader_paused_past_its_session_does_no_harm_when_it_resumes_with_other_settings(system):
    steps = {system.worker(elo_k=k): {"elo": {"k": k}} for k in (25, 35)}
    old, new = leader_and_follower(*steps)
    feed(system, RESULTS[:300])
    system.ends_with(clean_replay(RESULTS[:300], steps[old]))
    feed(system, RESULTS[300:600])
    old.popen.send_signal(signal.SIGSTOP)
    feed(system, RESULTS[600:900])
    # Faust alone would wait a minute.
    new.wait_for(new.leads, "a takeover", timeout=45)
    system.ends_with(clean_replay(RESULTS[:900], steps[new]))
    old.popen.send_signal(signal.SIGCONT)
    feed(system, RESULTS[900:1200])
    leader, _ = leader_and_follower(old, new)
    system.ends_with(clean_replay(RESULTS[:1200], steps[leader]))


def test_a_broker_restart_is_ridden_out_and_shows_on_readyz(jvm, redis_url, tmp_path):
    with Kafka(tmp_path / "kafka") as broker, System(broker.address, redis_url, tmp_path) as system:
        worker = system.worker().ready()
        feed(system, RESULTS[:1000])
        broker.stop()
        worker.wait_for(lambda: worker.get("/readyz")[0] == 503, "/readyz to fail")
        assert worker.get("/healthz")[0] == 200
        broker.start()
        feed(system, RESULTS[1000:])
        worker.ready()
        system.ends_with(clean_replay(RESULTS))


def test_a_lost_bookmark_is_made_good_from_the_tables(system):
    worker = system.worker().ready()
    feed(system, RESULTS[:100])
    system.ends_with(clean_replay(RESULTS[:100]))
    worker.popen.terminate()
    worker.popen.wait()
    late = RESULTS[100]
    system.send("formline.ledger", {"format": 1, "results": [as_json(late)]})
    group = system.prefix + "formline.published"
    system.admin.delete_consumer_groups([group])[group].result()
    system.worker().ready()
    restated = system.ends_with(clean_replay(RESULTS[:101]))[200:]
    assert sorted(update["team"] for update in restated) == sorted((late.home, late.away))


def test_quotes_and_signals_outlive_a_takeover_and_a_restart_whichever_partitions_they_came_on(system):
    leader, follower = leader_and_follower(system.worker(), system.worker())
    feed(system, RESULTS)
    system.ends_with(clean_replay(RESULTS))
    teams, signals = ("Liverpool FC", "Southampton FC"), system.topic("bets.signals")

    def paper_signal_becomes(**wanted):
        def newest(seen):
            return max((s for s in seen if s["strategy"] == "paper"), key=lambda s: s["version"], default={})

        return newest(signals.wait(lambda seen: wanted.items() <= newest(seen).items()))

    for partition, price in enumerate((1.35, 1.45, 1.40)):
        system.send(
            "odds.quotes", quote(*teams, (price, 4.4, 7.0), f"book{partition}"), partition=2 * partition
        )
    first = paper_signal_becomes(status="open", bookmaker="book1", odds=1.45)

    leader.kill()
    system.send("odds.quotes", quote(*teams, (1.3, 4.4, 7.0), "book1"), partition=5)
    paper_signal_becomes(status="open", bookmaker="book2", signal_id=first["signal_id"])

    follower.kill()
    system.send("odds.quotes", quote(*teams, (1.3, 4.4, 7.0), "book2"), partition=1)
    system.worker()
    paper_signal_becomes(status="open", bookmaker="book0", signal_id=first["signal_id"])
