"""Where Faust 0.15.3 cannot be used as it comes. tests/streams/test_workarounds.py shows each need.

The largest is `Inlet`. Faust's consumer reads aborted transactions, can skip records after a restart, and
acknowledges an event whose agent raised. So it only elects the leader and recovers the tables, and the
agents get their records from `Reader`s.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterable
from typing import Any

import faust
import faust.cli.worker
from faust.app.base import BootStrategy
from faust.types import TP
from mode import ServiceT
from mode.utils.queues import FlowControlEvent, ThrowableQueue

from ..settings import Settings
from . import logs
from .kafka import tls_context
from .reading import Batch

#: For services of ours, whose starting and stopping is no more news than that of Faust's own.
FAUST_LOG = logging.getLogger("faust")


class Inlet(faust.Channel[Any]):
    """A channel that hands its agent one batch at a time, and waits until the agent asks for the next."""

    def __init__(self, app: faust.App) -> None:
        # A queue of our own: Faust empties its flow-controlled ones at every rebalance.
        queue = ThrowableQueue(flow_control=FlowControlEvent(initially_suspended=False))
        super().__init__(app, queue=queue, is_iterator=True)

    def clone(self, **_: Any) -> "Inlet":
        return self

    def offer(self, batch: Batch) -> asyncio.Future[None]:
        done = asyncio.get_running_loop().create_future()
        self.queue.put_nowait((batch, done))
        return done

    @staticmethod
    async def batches(stream: faust.StreamT[Any]) -> AsyncIterator[Batch]:
        async for batch, done in stream:
            yield batch
            if not done.cancelled():
                done.set_result(None)


def credentials(settings: Settings) -> Any:
    """With SASL, Faust ignores a TLS context that is not inside the credentials, and sends plain text."""
    context = tls_context(settings)
    if settings.sasl_mechanism:
        return faust.SASLCredentials(
            username=settings.sasl_username,
            password=settings.sasl_password,
            mechanism=settings.sasl_mechanism,
            ssl_context=context,
        )
    return faust.SSLCredentials(context) if context else None


class Boot(BootStrategy):
    """Starts `App.first` before Faust's clients, which would create topics unchecked, and `App.last` after.

    Faust's web server, which serves every table to every address, is left out.
    """

    def server(self) -> Iterable[ServiceT]:
        app: Any = self.app
        return [*app.first, *super().server(), *app.last]

    def web_server(self) -> Iterable[ServiceT]:
        return []


class Worker(faust.Worker):
    logger = FAUST_LOG

    def on_setup_root_logger(self, logger: Any, level: int) -> None:
        self.spinner = None
        app: Any = self.app
        logs.style(app.log_format)


# Faust's banner would be the only part of the output that cannot be parsed.
faust.cli.worker.worker.on_worker_created = lambda self, worker: None


class App(faust.App):
    BootStrategy = Boot
    logger = FAUST_LOG

    def __init__(self, name: str, settings: Settings) -> None:
        self.first: list[ServiceT] = []
        self.last: list[ServiceT] = []
        self.log_format = settings.log_format
        super().__init__(
            name,
            broker=[f"kafka://{address}" for address in settings.brokers],
            broker_credentials=credentials(settings),
            # Faust waits 60 s before it takes a worker for dead.
            broker_session_timeout=settings.session_timeout,
            broker_heartbeat_interval=settings.session_timeout / 6,
            store="memory://",
            table_standby_replicas=0,
            topic_allow_declare=False,
            topic_disable_leader=True,
            web_bind=settings.web_host,
            web_host=settings.web_host,
            web_port=settings.web_port,
            worker_redirect_stdouts=False,
            Worker=Worker,
        )

    async def _on_agent_error(self, agent: Any, exc: BaseException) -> None:
        """Faust would restart the agent and drop the batch in its hands."""
        logs.die(exc)

    def _create_directories(self) -> None:
        """Nothing is kept on disk, and the working directory may be read-only."""

    def holds(self, changelog: str) -> bool:
        """Whether this worker is the table's owner, with its rows recovered."""
        return (
            self.tables.actives_ready
            and not self.rebalancing
            and TP(changelog, 0) in self.assignor.assigned_actives()
        )
