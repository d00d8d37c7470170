"""What a release stored opens in every later one. Never edit a fixture: add a folder a format.

Each folder has a model file, cut down to its commonest words, and the MongoDB collections and
Kafka messages of a deployment that served it.
"""

import gzip
from pathlib import Path

import orjson
import pytest
from bson import json_util

from tools.harness.audit import agree
from tools.harness.clients import Subscriber, publish, winners
from tools.harness.site import running_site
from tools.harness.workers import STAGES
from topicstars import Model, rate
from topicstars_services.store.document import read_rated, read_review


@pytest.fixture(params=sorted(Path(__file__).with_name("fixtures").iterdir()), ids=lambda p: p.name)
def stored(request):
    return request.param


@pytest.fixture
def messages(stored):
    topics = orjson.loads((stored / "messages.json").read_bytes())
    return {
        topic: [(m["key"] and m["key"].encode(), m["value"].encode()) for m in found]
        for topic, found in topics.items()
    }


@pytest.fixture
def events(messages):
    return winners(orjson.loads(value) for _, value in messages["rated"])


@pytest.fixture
def restored(site, stored):
    collections = json_util.loads(gzip.decompress((stored / "database.json.gz").read_bytes()))
    for name, documents in collections.items():
        site.database[name].insert_many(documents)
    return site


def test_the_model_file_rates_as_it_did(stored, events):
    then = events["r1"]
    [now] = rate([then], Model.load(stored / "flats.model"))
    assert len(now["ratings"]) == 2
    assert agree(now, then | {"sequence": now["sequence"]})


def test_the_database_opens_whole(restored, events):
    documents = list(restored.database.reviews.find())
    assert {d["_id"]: read_rated(d) for d in documents if d["rated"]} == events
    assert len([read_review(document) for document in documents if not document["rated"]]) == 130
    assert restored.active_model().version == events["r1"]["model_version"]
    assert "lacks tokenizer.json" in restored.models("list")
    with running_site(restored) as web:
        web.wait_for_count(1, topic="cleanliness", stars=1)


@pytest.mark.parametrize(
    ("topic", "reader"), [("cleaned", "tagger"), ("tagged", "scorer"), ("scored", "rater")]
)
def test_messages_left_in_kafka_are_finished(restored, messages, events, topic, reader):
    restored.database.reviews.drop()
    for name in ("models", "dead", topic):
        publish(restored.kafka, messages[name], getattr(restored.topics, name))
    readers = STAGES[STAGES.index(reader) :]
    restored.start_ready(*readers)
    restored.drain(readers)
    with Subscriber(restored.kafka) as rated:
        now = winners(rated.read_all())
    assert now.keys() == events.keys()
    assert all(agree(now[review_id], event) for review_id, event in events.items())
    assert restored.database.reviews.count_documents({"rated": True}) == len(events)
    assert "Input should be a valid string" in restored.run("dead", "list").stdout
