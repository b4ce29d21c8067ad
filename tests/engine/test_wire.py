import json
from datetime import UTC, datetime

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from formline.models.events import Quote, Result
from formline.models.ledger import Record, decode_record
from formline.models.wire import decode

NOW = datetime(2025, 1, 1, tzinfo=UTC)
GOOD = {
    "competition": "E0",
    "season": "2024-25",
    "kickoff": "2024-08-16T19:00:00Z",
    "home": "A",
    "away": "B",
    "home_goals": 1,
    "away_goals": 0,
}


def read(value, kind=Result):
    events = []
    message = value if value is None or isinstance(value, bytes) else json.dumps(value).encode()
    return events, decode(kind, message, NOW, events)


@pytest.mark.parametrize(
    "same",
    [
        {"kickoff": "2024-08-16T19:00:00"},
        {"kickoff": "2024-08-16T21:00:00+02:00"},
        {"home_goals": 1.0},
        {"type": "anything", "extra": [1]},
        {"pool": None, "match_id": None},
    ],
)
def test_other_spellings_of_the_same_event_are_taken(same):
    assert read(GOOD | same) == (
        [Result("E0", "2024-25", datetime(2024, 8, 16, 19, tzinfo=UTC), "A", "B", 1, 0)],
        [],
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"away": " a"}, "cannot play itself"),
        ({"home_goals": -1}, "home goals -1 is not a whole number"),
        ({"home_goals": 1.5}, "home_goals"),
        ({"home_goals": True}, "home_goals"),
        ({"away_goals": None}, "away goals are missing"),
        ({"home_goals": 1e9}, "home goals 1000000000"),
        ({"kickoff": "2031-08-16T19:00:00Z"}, "in the future"),
        ({"kickoff": "0001-01-01T00:00:00+05:00"}, "not between"),
        ({"kickoff": "1850-01-01T00:30:00+14:00"}, "not between"),
        ({"kickoff": "2024-02-30"}, "not a date"),
        ({"home": "x" * 201}, "the limit is 200"),
        ({"home": "  "}, "home is empty"),
        ({"home": "A\x00"}, "control character"),
        ({"status": "done"}, "status"),
        ({"pool": "a/b"}, "pool"),
    ],
)
def test_a_bad_event_names_its_cause_and_costs_its_neighbours_nothing(change, cause):
    events, (problem,) = read([GOOD, GOOD | change, GOOD | {"home": "C"}])
    assert [event.home for event in events] == ["A", "C"]
    assert problem.reason.startswith("event 1 of the array")
    assert cause in problem.reason
    assert json.loads(problem.payload) == GOOD | change


@pytest.mark.parametrize(
    ("message", "code"),
    [
        (None, "empty"),
        (b"", "empty"),
        (b"{nope", "not_json"),
        (b'{"home": "\xff"}', "not_utf8"),
        (b"[" * 100_000, "too_deep"),
        (b'{"x":' * 100_000, "too_deep"),
        (b" " * 1_000_001, "too_large"),
        ([0] * 10_001, "too_large"),
        (7, "invalid"),
    ],
    ids=range(9),
)
def test_an_unusable_message_is_one_problem(message, code):
    events, problems = read(message)
    assert (events, [problem.code for problem in problems]) == ([], [code])


values = st.recursive(st.none() | st.booleans() | st.integers() | st.floats() | st.text(), st.lists)


@given(
    st.dictionaries(st.sampled_from([*GOOD, "revision", "pool", "odds", "at", "match_id"]), values)
    | st.binary()
)
def test_any_input_ends_in_an_event_or_a_problem(noise):
    for kind in (Result, Quote):
        events, problems = read(noise if isinstance(noise, bytes) else GOOD | noise, kind)
        assert events or problems or noise.strip() == b"[]"


def test_format_one_of_the_ledger_opens_and_a_later_format_is_refused():
    stored = {"format": 1, "results": [GOOD], "aliases": [{"alias": "a", "team": "b"}]}
    record = decode_record(json.dumps(stored).encode())
    assert record == Record.of([*record.aliases, *read(GOOD)[0]])
    assert msgspec.json.decode(msgspec.json.encode(record)) == stored
    with pytest.raises(ValueError, match="format 2"):
        decode_record(b'{"format": 2, "results": "anything"}')
