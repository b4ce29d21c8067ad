import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from formline.cli import embedded
from support.servers import KAFKA_IMAGE, Kafka, Redis, has_docker, has_jvm
from support.system import System

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The papers' data and reference values, which sit beside the checkout and may not be redistributed."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("the evaluation data is not in ../shared/data")
    return folder


def _lacking(what):
    if os.environ.get("CI") == "true":
        pytest.fail(f"CI must have {what}")
    pytest.skip(f"needs {what}")


@pytest.fixture(scope="session")
def jvm():
    """For tests that configure or restart a broker of their own."""
    if not has_jvm():
        _lacking("Java 17 and Maven, to run Apache Kafka")


@pytest.fixture(scope="session")
def redis_server():
    """For tests that configure or restart a Redis of their own."""
    if not shutil.which("redis-server"):
        _lacking("redis-server")


@pytest.fixture(scope="session")
def kafka(tmp_path_factory):
    """The address of an Apache Kafka broker."""
    if has_docker():
        from testcontainers.kafka import KafkaContainer

        with KafkaContainer(KAFKA_IMAGE).with_kraft() as container:
            yield container.get_bootstrap_server()
    elif has_jvm():
        with Kafka(tmp_path_factory.mktemp("kafka")) as server:
            yield server.address
    else:
        _lacking("Apache Kafka: a Docker engine, or Java 17 and Maven")


@pytest.fixture(scope="session")
def redis_url(tmp_path_factory):
    if has_docker():
        from testcontainers.redis import RedisContainer

        with RedisContainer("redis:7") as container:
            yield f"redis://{container.get_container_host_ip()}:{container.get_exposed_port(6379)}/0"
    elif shutil.which("redis-server"):
        with Redis(tmp_path_factory.mktemp("redis")) as server:
            yield server.url
    else:
        _lacking("Redis: a Docker engine, or redis-server")


@pytest.fixture
def system(kafka, redis_url, tmp_path):
    """A fresh installation on Apache Kafka and a real Redis, with no worker running yet."""
    with System(kafka, redis_url, tmp_path) as installation:
        yield installation


@pytest.fixture
def any_system(request, tmp_path):
    """As `system`, but on the demo's embedded broker where Apache Kafka or Redis cannot run."""
    if os.environ.get("CI") == "true" or has_docker() or (has_jvm() and shutil.which("redis-server")):
        yield request.getfixturevalue("system")
        return
    with (
        embedded.broker(tmp_path) as (_, address, url),
        System(address, url, tmp_path, embedded.LAUNCHER) as installation,
    ):
        yield installation
