"""Each test fails if its workaround is taken out of streams/workarounds.py.

Three more are where their fixtures are: the aborted transaction (test_bad_input.py), the takeover from
a paused leader (test_faults.py), and SASL over TLS (test_security.py).
"""

import asyncio

import psutil
import pytest

from formline.settings import Settings
from formline.streams.workarounds import App, Inlet
from support.matches import as_json, clean_replay, sample_results

RESULTS = sample_results()[:50]


@pytest.mark.parametrize("topic", ["formline.ledger", "ratings.updated", "formline-elo-changelog"])
def test_a_failed_produce_ends_the_worker_before_the_ack_and_nothing_is_lost(system, topic):
    worker = system.worker().ready()
    system.configure(topic, "max.message.bytes", 300)
    system.send("matches.results", [as_json(result) for result in RESULTS])
    assert worker.popen.wait(30) == 1
    assert f"cannot write to topic {system.prefix}{topic}" in worker.log.splitlines()[-1]
    system.configure(topic, "max.message.bytes", 1 << 20)
    system.worker()
    updates = system.ends_with(clean_replay(RESULTS))
    assert len({(update["team"], update["matches"]) for update in updates}) == 2 * len(RESULTS)
    system.topic("formline-elo-changelog").wait(lambda rows: len(rows) >= 20)


def test_a_rebalance_does_not_drop_the_batch_that_an_agent_is_about_to_take():
    async def hand_over_during_a_rebalance():
        app = App("test", Settings())
        inlet = Inlet(app)
        inlet.offer(["record"])
        app.flow_control.suspend()
        app.flow_control.clear()
        batch, _ = await asyncio.wait_for(inlet.clone(is_iterator=True).get(), 5)
        return batch

    assert asyncio.run(hand_over_during_a_rebalance()) == ["record"]


def test_a_worker_listens_on_loopback_serves_no_tables_and_leaves_no_files(any_system):
    worker = any_system.worker().ready()
    listening = [
        c.laddr.ip for c in psutil.Process(worker.popen.pid).net_connections() if c.status == "LISTEN"
    ]
    assert listening == ["127.0.0.1"]
    assert [worker.get(path)[0] for path in ("/table/", "/router/")] == [404, 404]
    assert not list(any_system.folder.glob("*formline-data"))
