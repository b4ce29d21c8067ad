"""The published documents are valid, and describe what is really sent."""

import json
import warnings

import pytest
from jsonschema import Draft7Validator, Draft202012Validator
from openapi_spec_validator import validate

from formline.settings import Settings
from formline.streams.topics import Topics

TOPICS = Topics(Settings())
PUBLIC = [*TOPICS.of_event.values(), *TOPICS.outputs]


def fetch(api, path):
    status, text = api.worker.get(path)
    assert status == 200, text
    return json.loads(text)


def validators(api, installation, topic):
    """One from the topic's JSON Schema, and one from its message in the AsyncAPI document."""
    schema, document = fetch(api, f"/schemas/{topic}.json"), fetch(api, "/asyncapi.json")
    Draft202012Validator.check_schema(schema)
    (channel,) = (
        each for each in document["channels"].values() if each["address"] == installation.prefix + topic
    )
    (message,) = channel["messages"].values()
    return Draft202012Validator(schema), Draft7Validator(
        {"allOf": [message["payload"]], "components": document["components"]}
    )


def test_the_openapi_document_is_valid(api):
    validate(api.document)
    parameters = {each["name"]: each for each in api.document["paths"]["/api/history"]["get"]["parameters"]}
    assert [name for name, each in parameters.items() if each["required"]] == ["team"]
    assert parameters["limit"]["schema"]["maximum"] == 500


def test_the_asyncapi_document_is_valid_and_names_every_public_topic(api, installation):
    with warnings.catch_warnings(action="ignore"):  # about its own field names
        from asyncapi3 import AsyncAPI3

    document = fetch(api, "/asyncapi.json")
    AsyncAPI3.model_validate(document)
    for schema in document["components"]["schemas"].values():
        Draft7Validator.check_schema(schema)
    addresses = {channel["address"] for channel in document["channels"].values()}
    assert addresses == {installation.prefix + topic for topic in PUBLIC}


@pytest.mark.parametrize("topic", TOPICS.outputs)
def test_published_messages_fit_their_schemas(api, installation, topic):
    messages = installation.topic(topic).wait(len)
    for validator in validators(api, installation, topic):
        for message in messages[:50] + messages[-50:]:
            validator.validate(message)
        assert not validator.is_valid(messages[0] | {"schema": "one"})
        assert not validator.is_valid({})


def test_input_schemas_take_one_event_or_many_and_refuse_what_the_worker_refuses(api, installation, events):
    result, (quote, _) = events.result("A", "B", 1, 0), events.quotes("A", "B", installation.kickoff)
    for topic, good, bad in (
        ("matches.results", result, result | {"home_goals": -1}),
        ("odds.quotes", quote, quote | {"odds": {"home": 1, "draw": 3, "away": 3}}),
        ("seasons.ended", {"competition": "E0", "season": "2024-25"}, {"competition": "E0"}),
        ("teams.aliases", {"alias": "A", "team": "B"}, {"alias": "", "team": "B"}),
    ):
        for validator in validators(api, installation, topic):
            assert [validator.is_valid(each) for each in (good, [good, good], bad, [good, bad])] == [
                True,
                True,
                False,
                False,
            ]


def test_an_unknown_path_or_topic_is_a_404_with_suggestions(api):
    for path, suggestion in (("/api/rating", "/api/ratings"), ("/schemas/results.json", "matches.results")):
        status, text = api.worker.get(path)
        assert status == 404
        assert suggestion in json.loads(text)["suggestions"]
