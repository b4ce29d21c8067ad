"""formline's engine as the quote peers call it: once for each quote."""

import os
import time

import msgspec

from formline.feeds import read
from formline.models.betting.prices import pack
from formline.models.events import Quote
from formline.state.engine import Engine

BROKER, PREFIX = os.environ["FORMLINE_BROKER"], os.environ["FORMLINE_PREFIX"]
engine = Engine.of(read(os.environ["HISTORY"]))
decode = msgspec.json.Decoder(Quote).decode


def signals_for(message):
    quote, now = decode(message), time.time()
    for batch in pack([quote], now):
        engine.desk.take(batch, now)
    signals, record = engine.desk.price(now)
    if record:
        engine.apply([record], announce=False)
    return [msgspec.json.encode(signal) for signal in signals]
