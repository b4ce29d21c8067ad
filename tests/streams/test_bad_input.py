import base64
import json
from itertools import pairwise

from confluent_kafka import Producer
from msgspec.structs import replace

from support.matches import as_json, clean_replay, played, quote, sample_results

GOOD = as_json(played("A", "B", 1, 0))
POISON = [
    (b"not json", "not_json"),
    (b'{"home": "\xe9"}', "not_utf8"),
    (b"", "empty"),
    (None, "empty"),
    (b"[" * 200_000 + b"]" * 200_000, "too_deep"),
    (GOOD | {"home": "x" * 500_000}, "invalid"),
    ([{}] * 10_001, "too_large"),
    (GOOD | {"away": "a"}, "invalid"),
    (GOOD | {"home_goals": 1e9}, "invalid"),
    (GOOD | {"kickoff": "2099-01-01T15:00:00Z"}, "invalid"),
]


def test_poison_is_rejected_with_its_place_and_reason_and_its_neighbours_are_rated(any_system):
    system = any_system
    worker = system.worker(log_format="json").ready()
    results = [played("A", "B", day % 3, 1, day) for day in range(len(POISON) + 2)]
    for (poison, _), result in zip(POISON, results, strict=False):
        system.send("matches.results", poison, as_json(result))
    system.send("matches.results", [as_json(results[-2]), GOOD | {"home_goals": -1}, as_json(results[-1])])
    system.ends_with(clean_replay(results))

    rejected = system.topic("events.rejected").wait(lambda seen: len(seen) == len(POISON) + 1)
    assert [(r["offset"], r["code"]) for r in rejected[:-1]] == [
        (2 * n, code) for n, (_, code) in enumerate(POISON)
    ]
    assert base64.b64decode(rejected[1]["payload_base64"]) == POISON[1][0]
    assert [r["truncated"] for r in rejected[3:6]] == [False, True, True]
    assert rejected[-1]["reason"] == "event 1 of the array: home goals -1 is not a whole number from 0 to 200"

    others = {
        "odds.quotes": quote("A", "B", (0, 3, 3)),
        "teams.aliases": {"alias": "A"},
        "seasons.ended": "E0",
    }
    for topic, value in others.items():
        system.send(topic, value)
    rejected = system.topic("events.rejected").wait(lambda seen: len(seen) == len(POISON) + 4)
    assert {r["topic"] for r in rejected[-3:]} == {system.prefix + topic for topic in others}
    assert (
        f'_rejected_total{{reason="empty",topic="{system.prefix}matches.results"}} 2.0'
        in worker.get("/metrics")[1]
    )
    assert any("rejected" in json.loads(line)["message"] for line in worker.log.splitlines())


def test_keys_partitions_and_compression_make_no_difference(system):
    system.create("matches.results", partitions=5)
    system.create("ratings.updated", partitions=3)
    system.worker().ready()
    results = sample_results()[:400]
    clients = [
        ("consistent_random", "lz4"),
        ("murmur2_random", "zstd"),
        ("random", "snappy"),
        ("random", "gzip"),
    ]
    for number, (partitioner, codec) in enumerate(clients):
        producer = Producer(
            {"bootstrap.servers": system.broker, "partitioner": partitioner, "compression.type": codec}
        )
        for result in results[number // 2 :: 2]:  # so each result comes twice, by different routes
            key = None if partitioner == "random" else result.home
            producer.produce(system.prefix + "matches.results", json.dumps(as_json(result)), key)
        assert producer.flush(30) == 0
    system.ends_with(clean_replay(results))
    for team in {result.home for result in results}:
        versions = [
            update["version"] for update in system.topic("ratings.updated").poll() if update["team"] == team
        ]
        assert all(earlier < later for earlier, later in pairwise(versions))


def test_a_result_in_an_aborted_transaction_is_never_rated(system):
    worker = system.worker().ready()
    producer = Producer(
        {"bootstrap.servers": system.broker, "transactional.id": system.prefix, "log_level": 0}
    )
    producer.init_transactions()
    kept = [played("A", "B", 1, 0), played("B", "C", 1, 0, 7)]
    aborted = replace(kept[0], home="Ghost")
    for result in (aborted, kept[0], kept[1], aborted):
        producer.begin_transaction()
        producer.produce(system.prefix + "matches.results", json.dumps(as_json(result)))
        producer.flush()
        producer.abort_transaction() if result is aborted else producer.commit_transaction()
    assert len(system.ends_with(clean_replay(kept))) == 4

    def no_lag():
        return not any(topic["lag"] for topic in json.loads(system.run("status", "--json").stdout)["topics"])

    worker.wait_for(no_lag, "the aborted record and its marker to count as read")
