"""Running a command's coroutine against the broker that the settings name."""

from collections.abc import Callable, Coroutine
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from ..settings import Settings

T = TypeVar("T")


def with_broker(job: "Callable[[Settings], Coroutine[Any, Any, T]]", settings: "Settings | None" = None) -> T:
    import asyncio

    from aiokafka.errors import KafkaError

    from ..settings import Settings, from_environment
    from ..streams.kafka import Fault
    from ..streams.logs import silenced

    settings = settings or from_environment(Settings)
    try:
        # The client's own log would only repeat, at length, the one line that we print.
        with silenced("aiokafka"):
            return asyncio.run(job(settings))
    except Fault as error:
        raise click.ClickException(str(error)) from None
    except KafkaError as error:
        raise click.ClickException(f"Kafka at {settings.broker} (FORMLINE_BROKER): {error}") from None
