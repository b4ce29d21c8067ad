"""Real servers for tests and benchmarks: Apache Kafka and Redis on loopback."""

import hashlib
import os
import shutil
import socket
import subprocess
import time
from functools import cache
from pathlib import Path

POM = Path(__file__).with_name("pom.xml")
CLUSTER_ID = "Zm9ybWxpbmUtdGVzdHMtMQ"
KAFKA_IMAGE = "confluentinc/cp-kafka:7.9.0"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, what, timeout=60, pause=0.05):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {timeout} s for {what() if callable(what) else what}")
        time.sleep(pause)
    return value


@cache
def has_docker():
    return (
        bool(shutil.which("docker"))
        and not subprocess.run(["docker", "info"], capture_output=True).returncode
    )


def has_jvm():
    return bool(shutil.which("java") and shutil.which("mvn"))


def kafka_classpath():
    version = hashlib.sha256(POM.read_bytes()).hexdigest()[:12]
    jars = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "formline" / f"kafka-{version}"
    if not jars.is_dir():
        partial = jars.with_name(f"{jars.name}-{os.getpid()}")
        goal = ["dependency:copy-dependencies", f"-DoutputDirectory={partial}"]
        subprocess.run(["mvn", "-q", "-B", "-f", POM, *goal], check=True)
        partial.rename(jars)
    return f"{jars}/*"


class Server:
    """A server process that a test can stop and start again on the same port and data."""

    def __init__(self, folder):
        self.folder, self.port, self.process = Path(folder), free_port(), None
        self.folder.mkdir(parents=True, exist_ok=True)

    def command(self):
        raise NotImplementedError

    def answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def start(self):
        log = self.folder / "server.log"
        with log.open("ab") as output:
            self.process = subprocess.Popen(self.command(), stdout=output, stderr=output, cwd=self.folder)
        wait_until(lambda: self.process.poll() is not None or self.answers(), f"port {self.port}")
        if self.process.poll() is not None:
            raise RuntimeError(f"the server exited:\n{log.read_text()[-3000:]}")
        return self

    def stop(self):
        self.process.kill()
        self.process.wait()

    __enter__ = start

    def __exit__(self, *_):
        self.stop()


class Redis(Server):
    def __init__(self, folder, *options):
        super().__init__(folder)
        self.options, self.url = options, f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        return ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", "", *self.options]


class Kafka(Server):
    """One KRaft node. `listeners` adds {name: (protocol, port)}; `properties` adds broker settings."""

    def __init__(self, folder, listeners=None, properties=None, format_options=(), quick_start=True):
        super().__init__(folder)
        self.address = f"127.0.0.1:{self.port}"
        controller = free_port()
        every = {
            "PLAINTEXT": ("PLAINTEXT", self.port),
            "CONTROLLER": ("PLAINTEXT", controller),
            **(listeners or {}),
        }
        settings = {
            "process.roles": "broker,controller",
            "node.id": 1,
            "controller.quorum.voters": f"1@127.0.0.1:{controller}",
            "controller.listener.names": "CONTROLLER",
            "listeners": ",".join(f"{name}://127.0.0.1:{port}" for name, (_, port) in every.items()),
            "listener.security.protocol.map": ",".join(f"{name}:{kind}" for name, (kind, _) in every.items()),
            "log.dirs": self.folder / "data",
            "auto.create.topics.enable": "false",
            "offsets.topic.replication.factor": 1,
            "offsets.topic.num.partitions": 1,
            "transaction.state.log.replication.factor": 1,
            "transaction.state.log.min.isr": 1,
            "transaction.state.log.num.partitions": 1,
            "group.initial.rebalance.delay.ms": 0,
            "log.cleaner.dedupe.buffer.size": 16 << 20,
            **(properties or {}),
        }
        self.config = self.folder / "server.properties"
        self.config.write_text("".join(f"{name}={value}\n" for name, value in settings.items()))
        self.java = ["java", "-Xmx768m", "-XX:+UseSerialGC", "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"]
        self.java += ["-XX:TieredStopAtLevel=1"] * quick_start + ["-cp", kafka_classpath()]
        storage = ["kafka.tools.StorageTool", "format", "-t", CLUSTER_ID, "-c", self.config, *format_options]
        subprocess.run([*self.java, *storage], check=True, capture_output=True)

    def command(self):
        return [*self.java, "kafka.Kafka", self.config]

    def answers(self):
        from confluent_kafka import KafkaException
        from confluent_kafka.admin import AdminClient

        try:
            client = super().answers() and AdminClient({"bootstrap.servers": self.address, "log_level": 0})
            return client is not False and bool(client.list_topics(timeout=2).brokers)
        except KafkaException:
            return False
