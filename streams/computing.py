"""Analysing seasons in a child process, so that heartbeats go on however long a spectrum takes."""

import asyncio
import multiprocessing
import os
import signal
import threading
from contextlib import suppress
from multiprocessing.connection import Connection

from ..models.events import Result
from ..models.season.analysis import SeasonAnalysis, analyse
from ..state.memory import memory_budget
from .kafka import Fault


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
    os._exit(0)


def _serve(parent: Connection, memory: int | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.nice(10)  # live results and quotes come first
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        while True:
            parent.send(analyse(parent.recv(), memory_budget=memory_budget(memory)))


class Computer:
    def __init__(self, megabytes: int | None) -> None:
        self._child, theirs = multiprocessing.Pipe()
        memory = None if megabytes is None else megabytes * 10**6
        multiprocessing.get_context("spawn").Process(
            target=_serve, args=(theirs, memory), daemon=True
        ).start()
        theirs.close()

    def _ask(self, results: list[Result]) -> SeasonAnalysis:
        try:
            self._child.send(results)
            return self._child.recv()
        except (EOFError, ConnectionError):
            raise Fault(f"the process analysing {results[0].competition} {results[0].season} ended") from None

    async def analyse(self, results: list[Result]) -> SeasonAnalysis:
        return await asyncio.to_thread(self._ask, results)
