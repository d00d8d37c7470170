"""Changing models on a running stream. One set of workers serves all these tests."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from threading import Event

import pytest
import yaml
from confluent_kafka import OFFSET_END, TopicPartition
from confluent_kafka.admin import AdminClient

from tests.conftest import SAMPLE_TOPICS
from tests.versions.helpers import EAGER, Site, raw, review
from tools.harness.audit import texts_after_erasure
from tools.harness.clients import Subscriber, client_config, publish
from tools.harness.comparing import agree
from tools.harness.waiting import wait_until
from tools.harness.workers import STAGES, TOPICSTARS
from topicstars import stages
from topicstars_services.store.corpus import Corpus
from topicstars_services.store.document import read_rated


@pytest.fixture(scope="module")
def running(new_deployment, tmp_path_factory):
    with Site(new_deployment(), tmp_path_factory.mktemp("stream")) as site:
        site.start_ready(*STAGES)
        yield site


@pytest.fixture
def site(running, sample_model):
    """Idle, with no trainer and an empty store."""
    running.activate(sample_model)
    running.drain()
    running.database.reviews.delete_many({})
    yield running
    for trainer in [worker for worker in running.workers if worker.name == "trainer"]:
        running.remove(trainer)


@pytest.fixture
def subscriber(site):
    with Subscriber(site.kafka) as subscriber:
        subscriber.read_all().clear()
        yield subscriber


def test_given_topics_rate_at_once_and_again_when_a_model_is_trained(
    site, sample_reviews, tmp_path
):
    site.database.state.delete_many({})
    (tmp_path / "topics.yaml").write_text(yaml.safe_dump(SAMPLE_TOPICS))
    site.start("trainer", **EAGER, topics=tmp_path / "topics.yaml", auto_rerate_limit=0)
    provisional = wait_until(site.active, "a provisional model")["version"]
    wait_until(lambda: site["tagger"].metric("topicstars_model_info", version=provisional), "it")
    publish(site.kafka, raw(sample_reviews[:20]))
    site.wait_for_ratings(20, model_version=provisional)

    publish(site.kafka, raw(sample_reviews[20:]))
    wait_until(lambda: site.active()["version"] != provisional, "a trained model")
    trained = site.active_model()
    assert trained.names.keys() == SAMPLE_TOPICS.keys()
    site.wait_for_ratings(len(sample_reviews), model_version=trained.version)


def test_swaps_under_load_drop_nothing_and_never_mix_versions(
    site, subscriber, sample_reviews, sample_model
):
    other = sample_model.edited(rename={"host": "Owner"}, merge={"cleanliness": "room"})
    sent, enough = [], Event()

    def keep_publishing():
        for round_ in count():
            batch = raw(sample_reviews[round_ % 3 :: 3], f"swap{round_}-")
            publish(site.kafka, batch)
            sent.extend(batch)
            if enough.wait(0.1):
                return

    with ThreadPoolExecutor() as pool:
        load = pool.submit(keep_publishing)
        try:
            for model in (other, sample_model, other):
                site.activate(model)
                number = f"-{site.active()['activation']:08d}"
                wait_until(
                    lambda n=number: any(e["sequence"].endswith(n) for e in subscriber.poll()),
                    "a rating by the new version",
                )
        finally:
            enough.set()
        load.result()

    events = subscriber.wait_for_all(item["review_id"] for item in sent).values()
    for model in (sample_model, other):
        stamped = [event for event in events if event["model_version"] == model.version]
        alone = stages.run_all([review(e["review_id"], e["text"]) for e in stamped], model)
        assert stamped
        assert list(map(topics_of, stamped)) == list(map(topics_of, alone))


def test_rerate_resumes_and_keeps_one_batch_ahead_of_live_reviews(
    site, subscriber, sample_reviews, sample_model
):
    total = len(sample_reviews)
    publish(site.kafka, raw(sample_reviews))
    site.wait_for_ratings(total)
    before = {document["_id"]: document for document in site.database.reviews.find()}
    site.models("rename", "room", "Bedroom")
    new = site.active()["version"]

    slowly = site._environment({"rerate_batch": 1})
    with subprocess.Popen([*TOPICSTARS, "models", "rerate"], env=slowly) as rerate:
        try:
            site.wait_for_ratings(3, model_version=new)
            publish(site.kafka, [{"review_id": "live", "text": "A lovely room."}])
            subscriber.wait_for("live")
        finally:
            rerate.kill()
    site.drain()
    left = site.database.reviews.count_documents({"model_version": sample_model.version})
    assert total / 2 < left < total

    assert f"Re-rated {left} reviews" in site.models("rerate")
    assert "Re-rated 0 reviews" in site.models("rerate")
    for document in site.database.reviews.find({"_id": {"$ne": "live"}}):
        old = before[document["_id"]]
        assert (document["model_version"], document["revision"]) == (new, old["revision"])
        assert document["status"] == old["status"]
        assert agree(document["passages"], old["passages"])


@pytest.mark.parametrize("limit", [100_000, 1])
def test_a_rollback_gets_its_restored_topics_rated_unasked(site, sample_model, limit):
    site.activate(sample_model.edited(hide=["host"]))
    hidden = site.active()["version"]
    wait_until(lambda: site["tagger"].metric("topicstars_model_info", version=hidden), "it")
    publish(site.kafka, [{"review_id": n, "text": "The host was rude."} for n in range(3)])
    site.wait_for_ratings(3, model_version=hidden)

    assert "rollback holds" in site.models("activate", sample_model.version)
    site.start("trainer", **EAGER, auto_rerate_limit=limit)

    site.wait_for_ratings(3, **{"ratings.topic": "host"})


def test_a_backlog_is_not_sent_again_but_reviews_whose_messages_expired_are(
    site, subscriber, sample_reviews
):
    site.remove(site["tagger"])
    publish(site.kafka, raw(sample_reviews[:30], "expired"))
    site.drain(["cleaner", "archiver"])
    admin = AdminClient(client_config(site.kafka))
    ends = [
        TopicPartition(site.topics.cleaned, n, OFFSET_END) for n in range(site.kafka.partitions)
    ]
    for deletion in admin.delete_records(ends).values():
        deletion.result(60)
    publish(site.kafka, raw(sample_reviews[:30], "backlog"))
    site.drain(["cleaner", "archiver"])

    trainer = site.start("trainer", **EAGER)
    assert trainer.wait_for_log("waiting for a backlog to pass")["stage"] == "tagger"
    site.start("tagger")
    site.wait_for_ratings(60)
    sent = wait_until(lambda: trainer.metric("topicstars_reviews_total"), "the trainer's count")
    site.drain()
    assert (sent, len(subscriber.poll())) == (30, 60)


def test_an_erased_review_stays_out_through_replays_and_rerating(site, subscriber):
    secret = {"review_id": "secret", "text": "My secret room.", "metadata": {"name": "Secret"}}
    publish(site.kafka, [secret, {"review_id": "kept", "text": "A lovely room."}])
    first = subscriber.wait_for("secret")
    publish(site.kafka, [(b"secret", None)])
    site.wait_for_ratings(1, deleted=True)

    publish(site.kafka, [secret])
    publish(site.kafka, [first], site.topics.rated)
    site.drain()
    subscriber.poll().clear()
    site.models("rename", "room", "Bedroom")
    site.start("trainer", **EAGER)
    site.wait_for_ratings(1, model_version=site.active()["version"])
    assert "Re-rated 0 reviews" in site.models("rerate")

    assert {event["review_id"] for event in subscriber.poll()} == {"kept"}
    marker = read_rated(site.database.reviews.find_one("secret"), "default")
    assert (marker["status"], marker["text"], marker["metadata"]) == ("deleted", "", {})
    samples = [site.call(lambda db, h=h: Corpus(db).sample(10, held_back=h)) for h in (False, True)]
    assert [r["review_id"] for sample in samples for r in sample] == ["kept"]


def test_no_text_follows_an_erasure_that_overtakes_a_rerating(site, subscriber, sample_reviews):
    reviews = raw(sample_reviews[:50], "overtaken")
    publish(site.kafka, reviews)
    site.drain()
    site.models("rename", "room", "Bedroom")
    texts = list(site.database.reviews.find())
    publish(site.kafka, [(item["review_id"].encode(), None) for item in reviews])
    site.drain()
    # What a re-rating sees if it reads its batch just before the archiver stores the erasures.
    site.database.reviews.delete_many({})
    site.database.reviews.insert_many(texts)
    assert "Re-rated 50 reviews" in site.models("rerate")
    wait_until(lambda: len(subscriber.poll()) == 150, "an event for each re-rated review")
    assert texts_after_erasure(subscriber.events) == 0


def test_a_misshapen_event_on_the_public_topic_is_not_stored(site, subscriber):
    publish(site.kafka, [{"review_id": "good", "text": "A lovely room."}])
    event = subscriber.wait_for("good")
    huge = [{"start": 2**63, "end": 0, "topics": [], "sentiment": 0.0, "opinions": []}]
    faults = [{"ratings": "five"}, {"passages": huge}, {"schema": 2}] * 10
    publish(site.kafka, [event | {"review_id": "bad"} | f for f in faults], site.topics.rated)
    site.drain()
    assert site.database.reviews.distinct("_id") == ["good"]
    assert site.status().dead_letters == 30


def topics_of(event):
    rated = [(rating["topic"], rating["name"]) for rating in event["ratings"]]
    return rated, [passage["topics"] for passage in event["passages"]]
