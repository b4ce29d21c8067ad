"""What a worker refuses to start on, and how it says so."""

import socket

import pytest
from confluent_kafka import TopicPartition

from formline.streams.topics import FOR_EVER
from support.servers import free_port
from support.system import System


def last_words(process):
    assert process.popen.wait(60) == 1
    assert "Traceback" not in process.log
    return process.log.splitlines()[-1]


def test_an_unreachable_broker_is_one_line_with_the_address_and_the_setting(tmp_path):
    address = f"127.0.0.1:{free_port()}"
    with System(address, "redis://127.0.0.1:1", tmp_path) as system:
        for process in (system.worker(), system.season_worker(), system.start("formline", "status")):
            assert f"cannot reach Kafka at {address}" in (line := last_words(process))
            assert "FORMLINE_BROKER" in line
            assert (
                sum(address.partition(":")[2] in line for line in process.log.splitlines() if line[0] != "|")
                == 1
            )


def test_an_unreachable_redis_is_one_line_without_the_password(any_system):
    port = free_port()
    worker = any_system.season_worker(redis=f"redis://:hunter2@127.0.0.1:{port}/0")
    assert f"cannot reach Redis at 127.0.0.1:{port}" in (line := last_words(worker))
    assert "FORMLINE_REDIS" in line
    assert "hunter2" not in worker.log


@pytest.mark.parametrize(
    ("setting", "value"), [("pi_learning_rate", "fast"), ("elo_k", "-1"), ("broker", "kafka")]
)
def test_a_bad_setting_is_named(tmp_path, setting, value):
    with System(f"127.0.0.1:{free_port()}", "", tmp_path) as system:
        assert f"FORMLINE_{setting.upper().split('_')[0]}" in last_words(system.worker(**{setting: value}))


def test_a_web_port_in_use_is_named(any_system):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "FORMLINE_WEB_PORT" in last_words(any_system.worker(web_port=taken.getsockname()[1]))


def test_a_ledger_that_retention_could_empty_is_refused_with_the_cure(system):
    system.create("formline.ledger")
    assert "--add-config retention.ms=-1" in last_words(system.worker())


def test_a_ledger_with_two_partitions_is_refused(system):
    system.create("formline.ledger", partitions=2, **FOR_EVER)
    assert "has 2 partitions and must have 1" in last_words(system.worker())


def test_more_replicas_than_brokers_is_explained(system):
    assert "FORMLINE_REPLICATION" in last_words(system.worker(replication=3))


def test_a_ledger_that_a_later_release_wrote_or_that_lost_records_is_refused(system):
    system.create("formline.ledger", **FOR_EVER)
    system.send("formline.ledger", {"format": 1}, {"format": 2})
    assert "at offset 1: it has format 2" in last_words(system.worker())
    for deletion in system.admin.delete_records(
        [TopicPartition(system.prefix + "formline.ledger", 0, 2)]
    ).values():
        deletion.result()
    assert "has lost its first 2 records" in last_words(system.worker())
