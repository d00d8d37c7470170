"""The running stream, as a foreign client and an operator see it."""

import json
from base64 import b64decode

import orjson
import pytest
from confluent_kafka import Producer

from tools.harness.audit import texts_after_erasure
from tools.harness.clients import Subscriber, client_config, publish
from tools.harness.comparing import agree
from tools.harness.waiting import wait_until
from tools.harness.workers import CHAIN, STAGES
from topicstars import stages
from topicstars.files.read.source import SAMPLE
from topicstars.intake import MAX_RECORD_BYTES, MAX_TEXT_CHARACTERS, erasure
from topicstars.ordering import Arrival
from topicstars_services.kafka.batches import MAX_UNPACKED_BYTES
from topicstars_services.store.document import content_of, read_rated

TEXT = "Great location but a filthy bathroom."


def stored(stream, review_id):
    stream.drain()
    return stream.database["reviews"].find_one({"_id": review_id})


def test_a_foreign_client_publishes_and_subscribes(stream, rated, sample_model):
    publish(stream.kafka, [{"review_id": 7, "text": TEXT, "metadata": {"source": "app"}}])
    event = rated.wait_for("7")
    stars = {rating["topic"]: rating["stars"] for rating in event["ratings"]}
    assert stars["location"] >= 4
    assert min(stars.values()) <= 2
    assert (event["model_version"], event["metadata"]) == (sample_model.version, {"source": "app"})
    assert rated.keys[rated.events.index(event)] == b"7"


def test_a_file_and_the_stream_give_the_same_ratings(stream, rated, sample_model_path, tmp_path):
    out = tmp_path / "rated.jsonl"
    assert stream.run("rate", SAMPLE, "--model", sample_model_path, "--out", out).returncode == 0
    from_file = [orjson.loads(line) for line in out.read_bytes().splitlines()]
    assert f"Published {len(from_file)} " in stream.run("publish", SAMPLE).stdout
    from_stream = rated.wait_for_all(event["review_id"] for event in from_file)
    assert len(from_stream) == len(from_file) > 200
    for event in from_file:
        assert agree(event | {"sequence": ""}, from_stream[event["review_id"]] | {"sequence": ""})


BAD_RECORDS = {
    "not JSON": b'{"review_id": "cut", "text": "sho',
    "not list": b'["a", "list"]',
    "text: Input should be a valid string": b'{"review_id": "typed", "text": 5}',
    "nested more than": b'{"review_id": 1, "text": "", "metadata": {"a": %b}}'
    % (b"[" * 99 + b"]" * 99),
    f"the limit is {MAX_RECORD_BYTES:,}": orjson.dumps({"review_id": 2, "text": "x" * 1_000_000}),
    "its event has": orjson.dumps({"review_id": 3, "text": "Ok! " * (MAX_TEXT_CHARACTERS // 4)}),
}


@pytest.mark.parametrize(("cause", "value"), BAD_RECORDS.items(), ids=BAD_RECORDS)
def test_a_bad_record_is_dead_lettered_whole_and_the_stream_flows_on(
    stream, rated, dead, cause, value
):
    publish(stream.kafka, [(b"key", value), {"review_id": cause, "text": TEXT}], partition=0)
    assert rated.wait_for(cause)["status"] == "rated"
    [letter] = wait_until(lambda: [x for x in dead.poll() if cause in x["cause"]], "the letter")
    assert (b64decode(letter["key"]), b64decode(letter["original"])) == (b"key", value)
    assert (letter["topic"], letter["partition"]) == (stream.topics.raw, 0)
    assert (letter["stage"], letter["truncated"]) == ("cleaner", False)


def test_a_record_too_large_for_a_dead_letter_is_cut_and_says_so(stream, dead):
    publish(stream.kafka, [(None, b" " * 5_000_000)])
    [letter] = wait_until(lambda: [x for x in dead.poll() if "5,000,000 bytes" in x["cause"]], "it")
    assert letter["truncated"]


@pytest.mark.parametrize("codec", ["none", "gzip", "snappy", "lz4", "zstd"])
def test_a_header_whose_name_is_not_utf_8_stops_nothing(stream, rated, codec):
    producer = Producer(client_config(stream.kafka) | {"compression.type": codec, "linger.ms": 500})
    for number, name in enumerate(["plain", b"caf\xe9", "plain"]):
        review = orjson.dumps({"review_id": f"{codec}{number}", "text": TEXT})
        producer.produce(stream.topics.raw, review, partition=0, headers=[(name, b"1")])
    assert producer.flush(60) == 0
    events = rated.wait_for_all(f"{codec}{number}" for number in range(3))
    assert {event["text"] for event in events.values()} == {TEXT}


def test_a_small_batch_that_unpacks_to_a_huge_one_is_set_aside_unopened(stream, rated, dead):
    config = {"compression.type": "zstd", "message.max.bytes": 100_000_000}
    producer = Producer(client_config(stream.kafka) | config)
    producer.produce(stream.topics.raw, b" " * (MAX_UNPACKED_BYTES + 1), partition=0)
    assert producer.flush(60) == 0
    publish(stream.kafka, [{"review_id": "behind", "text": TEXT}], partition=0)
    rated.wait_for("behind")
    wait_until(lambda: [x for x in dead.poll() if "unpacks to over" in x["cause"]], "the letter")


def test_the_longest_review_is_rated(stream, rated):
    text = (f"{TEXT} " * 3000)[:MAX_TEXT_CHARACTERS]
    publish(stream.kafka, [{"review_id": "long", "text": text}])
    assert rated.wait_for("long")["status"] == "rated"


def test_the_latest_edit_wins_whatever_the_keys(stream, rated):
    def edit(text, partition, **fields):
        publish(
            stream.kafka, [{"review_id": "edited", "text": text, **fields}], partition=partition
        )
        rated.wait_for("edited", lambda event: event["text"] == text)

    edit("The very first draft.", 3)
    edit("The room was lovely.", 0)
    edit("An old copy, sent late.", 1, updated_at="2001-01-01T00:00:00Z")
    assert rated.wait_for_all(["edited"])["edited"]["text"] == "The room was lovely."
    assert stored(stream, "edited")["text"] == "The room was lovely."


ERASURES = {
    "flag": {"review_id": "flag", "deleted": True},
    "careless": {"review_id": "careless", "deleted": True, "stars": "5", "text": "x" * 500_000},
    "tomb": (b"tomb", None),
    "connect": (b"Struct{review_id=connect}", None),
}


def test_an_erased_review_is_announced_and_its_text_never_goes_out_again(stream, rated, dead):
    reviews = [{"review_id": id_, "item_id": "flat", "text": TEXT} for id_ in ERASURES]
    publish(stream.kafka, reviews)
    rated.wait_for_all(ERASURES)
    publish(stream.kafka, ERASURES.values())
    for review_id in ERASURES:
        rated.wait_for(review_id, lambda event: event["status"] == "deleted")
    stream["rater"].start()
    publish(stream.kafka, [*reviews, {"review_id": "flag", "text": TEXT, "stars": "five"}])
    assert dead.wait_for("flag")["original"] is None
    stream.drain()
    for marker in map(stream.database["reviews"].find_one, ERASURES):
        assert (marker["deleted"], marker["text"], marker["item_id"]) == (True, "", None)
    assert texts_after_erasure(rated.read_all()) == 0


def test_an_erasure_that_only_mongodb_knows_holds_too(stream, rated):
    [marker] = stages.clean([erasure("long-gone", Arrival(1, 2, 3))])
    stream.database["reviews"].insert_one(content_of(marker))
    stream["archiver"].start()
    stream["archiver"].wait_until_ready()
    publish(stream.kafka, [{"review_id": "long-gone", "text": TEXT}])
    assert rated.wait_for("long-gone")["text"] == ""


def test_an_edit_that_loses_in_an_unknown_order_is_reported(stream, dead):
    def versions(review_id, texts=("The first draft.", "The edit.")):
        return [{"review_id": review_id, "text": text} for text in texts]

    ids = [f"hasty-{number}" for number in range(300)]
    keyed = [(b"keyed", orjson.dumps(version)) for version in versions("keyed")]
    repeats = versions("repeated", ["The same."] * 20)
    publish(stream.kafka, [*(v for id_ in ids for v in versions(id_)), *keyed, *repeats])
    stream.drain()
    letters = {x["review_id"]: x for x in dead.read_all() if "order is unknown" in x["cause"]}
    lost = stream.database["reviews"].distinct("_id", {"text": "The first draft."})
    assert lost
    for review_id in lost:
        assert orjson.loads(b64decode(letters[review_id]["original"]))["text"] == "The edit."
    assert not letters.keys() & {"keyed", "repeated"}
    assert stream.run("dead", "replay").returncode == 0
    stream.drain(["cleaner", "archiver"])
    assert "order is unknown" not in stream.run("dead", "list").stdout


def test_big_integers_in_metadata_stay_as_published(stream):
    metadata = {"order": 10**30 + 1, "more": [-(2**63) - 1, 2**64]}
    record = {"review_id": 2**70 + 1, "text": TEXT, "metadata": metadata}
    with Subscriber(stream.kafka, from_beginning=False) as subscriber:
        publish(stream.kafka, [(None, json.dumps(record).encode())])
        [message] = wait_until(subscriber.receive, "the event")
    assert json.loads(message.value())["metadata"] == metadata
    assert read_rated(stored(stream, str(2**70 + 1)), "default")["metadata"] == metadata


def test_only_committed_transactions_are_rated_and_no_lag_remains(stream, rated):
    producer = Producer(client_config(stream.kafka) | {"transactional.id": stream.kafka.prefix})
    producer.init_transactions(60)
    for number, outcome in enumerate(["abort", "commit", "commit", "abort"]):
        producer.begin_transaction()
        review = {"review_id": f"{outcome}-{number}", "text": TEXT}
        producer.produce(stream.topics.raw, orjson.dumps(review), partition=0)
        producer.flush(60)
        getattr(producer, f"{outcome}_transaction")(60)
    stream.drain(CHAIN)
    rated_ids = {event["review_id"] for event in rated.read_all()}
    assert {"commit-1", "commit-2"} <= rated_ids
    assert not {"abort-0", "abort-3"} & rated_ids


def test_every_worker_serves_checks_and_metrics(stream, rated, sample_model):
    publish(stream.kafka, [{"review_id": "counted", "text": TEXT}, (None, b"bad")])
    stream.drain()
    for stage in STAGES:
        worker = stream[stage]
        assert [worker.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 200]
        assert worker.metric("topicstars_reviews_total", stage=stage) > 0
        assert worker.metric("topicstars_batch_seconds_count", stage=stage) > 0
    assert stream["cleaner"].metric("topicstars_dead_letters_total") > 0
    assert stream["rater"].metric("topicstars_model_info", version=sample_model.version) == 1


def test_status_and_subscribe_show_the_stream(stream, rated, sample_model):
    publish(stream.kafka, [{"review_id": "shown", "text": TEXT}])
    rated.wait_for("shown")
    status = stream.run("status").stdout
    assert f"model: {sample_model.version}" in status
    assert all(f"\n{stage} " in status for stage in STAGES)
    printed = stream.run("subscribe", "--from-beginning", "--count", 1).stdout
    assert orjson.loads(printed) in rated.read_all()
