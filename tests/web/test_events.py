"""The stream of server-sent events."""

import asyncio
import json
from urllib.request import urlopen

from formline.streams.web.following import GAP, MAX_WAITING_BYTES, Listener


def read_events(stream):
    fields = {}
    for line in stream:
        name, _, value = line.decode().rstrip("\n").partition(": ")
        if name:
            fields[name] = value
        elif "event" in fields:
            yield fields.pop("event"), json.loads(fields["data"])


def test_a_listener_gets_its_topics_messages_from_ready_on_and_is_then_forgotten(api, installation, events):
    with urlopen(f"{api.url}/api/events?topics=ratings.updated", timeout=30) as stream:
        heard = read_events(stream)
        assert next(heard) == ("ready", {})
        assert api("health")["listeners"] >= 1
        installation.send(
            "matches.results", b"for another topic", events.result("A", "B", 3, 1, pool="heard")
        )
        received = [next(heard), next(heard)]
    published = installation.topic("ratings.updated").wait(lambda seen: seen[-1]["pool"] == "heard")
    assert received == [("ratings.updated", update) for update in published[-2:]]
    api.wait(lambda health: health["listeners"] == 0, "health")


def test_a_listener_that_falls_behind_is_told_of_the_gap_and_holds_no_more_than_the_limit():
    async def flood():
        listener, frame = Listener(["ratings.updated"]), b"data: %b\n\n" % (b"1" * 100_000)
        for _ in range(10 * MAX_WAITING_BYTES // len(frame) + 5):
            listener.put(frame)
        listener.put(b"data: 2\n\n")
        return await listener.take(1), await listener.take(0.01)

    waiting, afterwards = asyncio.run(flood())
    assert waiting.startswith(GAP)
    assert waiting.endswith(b"1\n\ndata: 2\n\n")
    assert len(waiting) <= MAX_WAITING_BYTES
    assert afterwards == b""
