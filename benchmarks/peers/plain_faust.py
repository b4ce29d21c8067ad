"""A Faust app with its best ordinary settings."""

import os

import faust

PREFIX = os.environ["FORMLINE_PREFIX"]
app = faust.App(
    PREFIX + "peer",
    broker=f"kafka://{os.environ['FORMLINE_BROKER']}",
    store="memory://",
    topic_partitions=1,
    topic_disable_leader=True,
    web_enabled=False,
    broker_commit_interval=1,
    broker_check_crcs=False,
    stream_buffer_maxsize=32_768,
    producer_linger=0.005,
    producer_max_batch_size=500_000,
)
