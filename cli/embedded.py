"""The demo's throwaway broker, noida-db, which speaks Kafka and Redis. It is not for production.

`python -m formline.cli.embedded PROGRAM ARGUMENT…` runs `faust` or `formline` against it.
"""

import asyncio
import shutil
import socket
import subprocess
import sys
import sysconfig
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

import click
import psutil

LAUNCHER = (sys.executable, "-P", "-m", __spec__.name)
#: Seconds that a consumer waits after a fetch which brought nothing.
IDLE_PAUSE = 0.01


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        return [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)
        ]


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Child:
    """A process that lives for a `with` block. Its data is thrown away, so it is simply killed."""

    def __init__(
        self, name: str, command: Sequence[str], folder: Path, environment: dict[str, str] | None = None
    ) -> None:
        self._name, self._log = name, folder / f"{name}.log"
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                command, env=environment, cwd=folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )

    def check(self) -> None:
        if self._process.poll() is not None:
            raise click.ClickException(
                f"the {self._name} stopped:\n{self._log.read_text(errors='replace')[-2000:]}"
            )

    def __enter__(self) -> "Child":
        return self

    def __exit__(self, *_: object) -> None:
        # The broker's command is a wrapper around the server, and the season worker has a helper.
        with suppress(psutil.NoSuchProcess):
            children = psutil.Process(self._process.pid).children(recursive=True)
            for process in children:
                process.kill()
            psutil.wait_procs(children, timeout=0.2)  # so that their parent reaps them
        self._process.kill()
        self._process.wait()


@contextmanager
def broker(folder: Path) -> Iterator[tuple[Child, str, str]]:
    """The process, its Kafka address and its Redis URL."""
    if not (
        program := shutil.which("noida-db", path=sysconfig.get_path("scripts")) or shutil.which("noida-db")
    ):
        raise click.ClickException(
            "the demo needs its broker: pip install noida-db==0.2.3 (the extra `demo`)"
        )
    kafka, redis = free_ports(2)
    command = [
        program,
        "start",
        "--only",
        "kafka,redis",
        "--host",
        "127.0.0.1",
        "--data-dir",
        str(folder / "data"),
    ]
    with Child("broker", [*command, "--kafka-port", str(kafka), "--redis-port", str(redis)], folder) as child:
        while not (listens(kafka) and listens(redis)):
            child.check()
            time.sleep(0.02)
        yield child, f"127.0.0.1:{kafka}", f"redis://127.0.0.1:{redis}/0"


def pause_idle_consumers() -> None:
    """noida-db answers an empty fetch at once where Kafka would wait, which would keep consumers spinning."""
    from aiokafka.consumer.fetcher import Fetcher

    fetch = Fetcher._proc_fetch_request

    async def patient_fetch(*arguments: Any) -> bool:
        if not (got_records := await fetch(*arguments)):
            with suppress(asyncio.CancelledError):  # a consumer that stops expects its fetches to return
                await asyncio.sleep(IDLE_PAUSE)
        return got_records

    Fetcher._proc_fetch_request = patient_fetch  # pyright: ignore[reportAttributeAccessIssue]


if __name__ == "__main__":
    pause_idle_consumers()
    del sys.argv[0]
    entry_points(group="console_scripts")[sys.argv[0]].load()()
