"""A plain Faust agent pricing each quote."""

from plain_faust import PREFIX, app
from pricing import signals_for

signals = app.topic(PREFIX + "bets.signals", value_serializer="raw")


@app.agent(app.topic(PREFIX + "odds.quotes", value_serializer="raw"))
async def price(quotes):
    async for quote in quotes:
        for signal in signals_for(quote):
            await signals.send(value=signal)


app.main()
