"""What the release with model format 2 stored opens today. It had no projects or subtopics.

`flats.model` has given and discovered topics, edits and a footer. A deployment served it the same
reviews four times: the ids begin with the topic whose messages were kept.
"""

from dataclasses import asdict

import orjson
import pytest

from tests.versions.stored import FIXTURES, in_shape_of, manifest_of, read_messages, restore
from tools.harness.clients import Subscriber, publish, winners
from tools.harness.site import running_site
from tools.harness.workers import STAGES
from topicstars import Model, rate
from topicstars_services.store.document import read_rated

STORED = FIXTURES / "format-2"
FLATS = Model.load(STORED / "flats.model")
MESSAGES = read_messages(STORED)
EVENTS = winners(orjson.loads(value) for _, value in MESSAGES["rated"])


@pytest.fixture
def restored(site):
    return restore(site, STORED)


def test_the_model_keeps_all_that_was_chosen_or_learned():
    manifest = manifest_of((STORED / "flats.model").read_bytes())
    assert manifest["format"] == 2
    topics = orjson.loads(orjson.dumps(list(map(asdict, FLATS.topics))))
    assert in_shape_of(manifest["topics"], topics) == manifest["topics"]
    assert FLATS.settings == manifest["settings"]
    for name in ("words", "translations", "rivals", "footers"):
        assert FLATS.data[name] == manifest["data"][name]


def test_the_model_rates_under_its_names_and_passes_over_its_footer():
    text = "The host was rude.\nThank you for the wonderful review of our lovely host."
    [event] = rate([text], FLATS)
    assert [(rating["name"], rating["stars"] <= 2) for rating in event["ratings"]] == [
        ("Owner", True)
    ]


def test_the_database_opens_whole_and_takes_a_correction(restored):
    events = {d["_id"]: read_rated(d, "default") for d in restored.database.reviews.find()}
    assert events.keys() == EVENTS.keys()
    assert in_shape_of(EVENTS, events) == EVENTS
    with running_site(restored) as web:
        web.wait_for_count(1, topic="cleanliness", stars=1)
        correction = {"review_id": "rated-mixed", "ratings": {"cleanliness": 3}}
        web.http.post("/api/corrections", json=correction).raise_for_status()
        web.wait_for_count(1, topic="cleanliness", stars=3)


def test_messages_left_in_kafka_are_finished_with_no_trainer(restored):
    for name in ("models", "erasures", "dead", "cleaned", "tagged", "scored"):
        publish(restored.kafka, MESSAGES[name], getattr(restored.topics, name))
    restored.start_ready(*STAGES[1:])
    restored.drain(STAGES[1:])
    with Subscriber(restored.kafka) as rated:
        now = winners(rated.read_all())

    assert len(now) == 3 * len(EVENTS)
    for review_id, event in now.items():
        if review_id.endswith("erased"):
            assert (event["status"], event["text"]) == ("deleted", "")
        else:
            [alone] = rate([event], FLATS)
            assert event == alone | {"sequence": event["sequence"]}
    assert restored.database.reviews.count_documents({"rated": True}) == 4 * len(EVENTS)
    assert "Input should be a valid string" in restored.run("dead", "list").stdout
