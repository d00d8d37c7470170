"""The published schemas and the examples, against real events."""

import os
import sys

import orjson
import pytest

from tests.ops.schemas import validator
from tools.harness.clients import publish
from tools.harness.servers import running
from tools.harness.waiting import wait_until
from tools.harness.workers import Deployment
from tools.schemas import FOLDER, documents
from topicstars.errors import InvalidReview
from topicstars.intake import erasure, parse_review
from topicstars.ordering import Arrival
from topicstars.stages import run_all
from topicstars_services.local.process import Process


def test_the_published_documents_are_those_of_the_event_types():
    published = {path.name: path.read_bytes() for path in FOLDER.iterdir()}
    assert published == documents(), "run `make schemas`"


@pytest.mark.parametrize(
    "record",
    [
        {"review_id": "r1", "text": "Good"},
        {"review_id": 7, "text": None, "item_id": 3, "stars": 4.5, "unknown": 1},
        {"review_id": "r1", "text": "Good", "created_at": "2026-05-01", "metadata": {"a": [1]}},
        {"review_id": "r1", "deleted": True},
    ],
)
def test_the_schema_and_the_cleaner_both_accept(record):
    validator("reviews.raw").validate(record)
    assert parse_review(record, Arrival())["review_id"] == str(record["review_id"])


@pytest.mark.parametrize(
    "record",
    [
        {"text": "Good"},
        {"review_id": "r1"},
        {"review_id": "r1", "deleted": False},
        {"review_id": "", "text": "Good"},
        {"review_id": "r1", "text": 5},
        {"review_id": "r1", "text": "Good", "stars": "five"},
        {"review_id": "r1", "text": "a" * 100_001},
    ],
)
def test_the_schema_and_the_cleaner_both_refuse(record):
    assert not validator("reviews.raw").is_valid(record)
    with pytest.raises(InvalidReview):
        parse_review(record, Arrival())


def test_rated_events_of_every_status_fit_their_schema(sample_reviews, sample_model):
    texts = ["N/A", "We arrived on Tuesday.", "ክፍሉ በጣም ንጹህ ነበር እና አስተናጋጁ ደግ ነበር።"]
    others = [parse_review({"review_id": "r", "text": text}, Arrival()) for text in texts]
    events = run_all([*sample_reviews, *others, erasure("r", Arrival())], sample_model)
    rated = validator("reviews.rated")
    for event in events:
        rated.validate(orjson.loads(orjson.dumps(event)))
        assert event.keys() == rated.schema["properties"].keys() - {"original"}
    assert {e["status"] for e in events} == set(rated.schema["properties"]["status"]["enum"])


@pytest.fixture
def unprefixed(deployment_env, tmp_path):
    """The examples name the default topics. With one partition, order is certain."""
    env = deployment_env | {"TOPICSTARS_PREFIX": "", "TOPICSTARS_PARTITIONS": "1"}
    with Deployment(env, tmp_path) as deployment:
        yield deployment


def test_the_example_subscriber_drops_repeats_and_outdated_results(
    root, unprefixed, sample_model, tmp_path
):
    edits = [
        parse_review({"review_id": "r1", "text": text}, Arrival(offset=offset))
        for offset, text in enumerate(["The location is perfect.", "N/A"])
    ]
    first, edited, erased = run_all([*edits, erasure("r1", Arrival())], sample_model)
    publish(unprefixed.kafka, [first, first, edited, first, erased], unprefixed.topics.rated)
    command = [sys.executable, root / "docs/examples/subscriber.py"]
    subscriber = Process("example", command, tmp_path / "out", os.environ | unprefixed.env)
    with running(subscriber):
        wait_until(lambda: "deleted" in subscriber.log.read_text(), "the last event")
    stars = {rating["topic"]: rating["stars"] for rating in first["ratings"]}
    assert stars["location"] >= 4
    assert subscriber.log.read_text().splitlines() == [
        f"r1 rated {stars}",
        "r1 skipped {}",
        "r1 deleted {}",
    ]
