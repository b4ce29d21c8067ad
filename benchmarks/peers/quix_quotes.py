"""Quix Streams pricing each quote. With `decode` it only decodes them, as if the engine cost nothing."""

import sys

from pricing import BROKER, PREFIX, decode, signals_for
from quixstreams import Application

app = Application(
    BROKER,
    consumer_group=PREFIX + "peer",
    auto_offset_reset="earliest",
    commit_interval=1,
    loglevel="WARNING",
)
quotes = app.dataframe(app.topic(PREFIX + "odds.quotes", value_deserializer="bytes"))
if sys.argv[1:] == ["decode"]:
    quotes.apply(decode)
else:
    quotes.apply(signals_for, expand=True).to_topic(
        app.topic(PREFIX + "bets.signals", value_serializer="bytes")
    )
app.run()
