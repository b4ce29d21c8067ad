"""formline as its users meet it: real processes, and a client that shares no code with ours."""

import json
import os
import secrets
import subprocess
import sys
import urllib.error
import urllib.request
from pathlib import Path

import redis
from confluent_kafka import OFFSET_BEGINNING, Consumer, Producer, TopicPartition
from confluent_kafka.admin import AdminClient, AlterConfigOpType, ConfigEntry, ConfigResource, NewTopic

from support.servers import free_port, wait_until

BIN = Path(sys.executable).parent


class Process:
    def __init__(self, command, environment, log):
        self.log_file, self.port = log, environment.get("FORMLINE_WEB_PORT")
        with log.open("wb") as output:
            self.popen = subprocess.Popen(
                command, env=environment, stdout=output, stderr=output, cwd=log.parent
            )

    @property
    def log(self):
        return self.log_file.read_text()

    def get(self, path, headers=None):
        """The status and body of a request to this worker; (0, "") while it does not listen."""
        request = urllib.request.Request(f"http://127.0.0.1:{self.port}{path}", headers=headers or {})
        try:
            with urllib.request.urlopen(request, timeout=10) as response:
                return response.status, response.read().decode()
        except urllib.error.HTTPError as error:
            return error.code, error.read().decode()
        except OSError:
            return 0, ""

    def wait_for(self, condition, what, timeout=120):
        def check():
            assert self.popen.poll() is None, f"the process exited:\n{self.log}"
            return condition()

        wait_until(check, lambda: f"{what}:\n{self.log}", timeout)
        return self

    def ready(self):
        return self.wait_for(lambda: self.get("/readyz")[0] == 200, "/readyz")

    def leads(self):
        return "\nformline_leader 1.0" in self.get("/metrics")[1]

    def kill(self):
        self.popen.kill()
        self.popen.wait()


class Topic:
    """Everything on an output topic so far. `messages` are (key, value) pairs, decoded."""

    def __init__(self, broker, name):
        self._consumer = Consumer(
            {
                "bootstrap.servers": broker,
                "group.id": "unused",
                "enable.auto.commit": False,
                "fetch.wait.max.ms": 50,
                "log_level": 0,
            }
        )
        self.name, self.messages = name, []
        partitions = wait_until(
            lambda: self._consumer.list_topics(name, 10).topics[name].partitions, f"topic {name}"
        )
        self._consumer.assign([TopicPartition(name, number, OFFSET_BEGINNING) for number in partitions])

    def poll(self):
        while batch := self._consumer.consume(10_000, 0.1):
            self.messages += [
                ((m.key() or b"").decode(), json.loads(m.value())) for m in batch if not m.error()
            ]
        return [value for _, value in self.messages]

    def wait(self, condition, what="the expected messages", timeout=60):
        """Waits until `condition(values)` is true, and returns the values."""
        wait_until(
            lambda: condition(self.poll()),
            lambda: f"{what} on {self.name}; last: {self.messages[-3:]}",
            timeout,
        )
        return [value for _, value in self.messages]

    def close(self):
        self._consumer.close()


def latest(updates):
    """What a consumer that keeps each team's highest version ends up with."""
    ordered = sorted(updates, key=lambda update: update["version"])
    newest = {(update["pool"], update["team"]): update for update in ordered}
    return {
        team: (update["matches"], update["ratings"]) for team, update in newest.items() if update["matches"]
    }


def conflicts(updates):
    """The (team, version) pairs that were seen with more than one content."""
    seen, clashing = {}, set()
    for update in updates:
        key = update["pool"], update["team"], update["version"]
        if seen.setdefault(key, update) != update:
            clashing.add(key)
    return clashing


class System:
    """One installation, under a prefix of its own. As a context manager it ends every process it started."""

    def __init__(self, broker, redis_url, folder, launcher=()):
        self.broker, self.redis_url, self.folder, self._launcher = broker, redis_url, Path(folder), launcher
        self.prefix = f"t{secrets.token_hex(4)}."
        self.environment = {
            name: value for name, value in os.environ.items() if not name.startswith("FORMLINE_")
        }
        self.environment |= {
            "FORMLINE_BROKER": broker,
            "FORMLINE_REDIS": redis_url,
            "FORMLINE_PREFIX": self.prefix,
        }
        self.processes, self._topics = [], {}
        self.producer = Producer({"bootstrap.servers": broker, "enable.idempotence": True, "log_level": 0})
        self.admin = AdminClient({"bootstrap.servers": broker, "log_level": 0})

    def _with(self, settings):
        return self.environment | {f"FORMLINE_{name.upper()}": str(value) for name, value in settings.items()}

    def start(self, program, *arguments, **settings):
        log = self.folder / f"{program}-{len(self.processes)}.log"
        command = [*self._launcher, program] if self._launcher else [BIN / program]
        self.processes.append(Process([*command, *arguments], self._with(settings), log))
        return self.processes[-1]

    def worker(self, **settings):
        """Starts `faust worker`; `.ready()` waits for it. Settings are FORMLINE_* names in lower case."""
        return self.start(
            "faust", "-A", "formline.streams", "worker", **{"web_port": free_port(), **settings}
        )

    def season_worker(self, **settings):
        return self.start("formline", "season-worker", **settings)

    def run(self, *arguments, check=True, input=None, **settings):
        """Runs a `formline` command to its end."""
        command = [BIN / "formline", *map(str, arguments)]
        done = subprocess.run(
            command, env=self._with(settings), input=input, capture_output=True, text=True, cwd=self.folder
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    def create(self, topic, partitions=1, **config):
        config = {name.replace("_", "."): str(value) for name, value in config.items()}
        for future in self.admin.create_topics(
            [NewTopic(self.prefix + topic, partitions, config=config)]
        ).values():
            future.result()

    def send(self, topic, *values, **options):
        """Sends each value as a message: bytes and None as they are, anything else as JSON."""
        for value in values:
            data = value if value is None or isinstance(value, bytes) else json.dumps(value).encode()
            self.producer.produce(self.prefix + topic, data, on_delivery=_delivered, **options)
        assert self.producer.flush(60) == 0

    def topic(self, name):
        if name not in self._topics:
            self._topics[name] = Topic(self.broker, self.prefix + name)
        return self._topics[name]

    def ends_with(self, ratings, timeout=90):
        """Waits until a consumer holds exactly these ratings, and returns every update it saw."""
        updates = self.topic("ratings.updated").wait(
            lambda seen: latest(seen) == ratings, "a clean replay's ratings", timeout
        )
        assert not conflicts(updates)
        return updates

    def configure(self, topic, name, value):
        change = ConfigEntry(name, str(value), incremental_operation=AlterConfigOpType.SET)
        resource = ConfigResource("topic", self.prefix + topic, incremental_configs=[change])
        self.admin.incremental_alter_configs([resource])[resource].result()

    def stored(self, key):
        """The JSON under a Redis key, or None."""
        with redis.Redis.from_url(self.redis_url) as client:
            return json.loads(client.get(self.prefix + key) or "null")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes:
            process.kill()
        for topic in self._topics.values():
            topic.close()


def _delivered(error, _):
    assert error is None, error
