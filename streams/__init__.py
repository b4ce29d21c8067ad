"""The Faust app (`faust -A formline.streams worker`), the season worker, and their Kafka plumbing."""

from typing import Any


def __getattr__(name: str) -> Any:
    # Built on demand, so that commands which only need a topic's name do not load Faust.
    if name == "app":
        from .worker import app

        return app
    raise AttributeError(name)
