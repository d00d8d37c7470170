"""What the release with model format 1 stored opens today.

`flats.model` is cut down to its commonest words, and comes with the MongoDB collections and Kafka
messages of a deployment that served it. `discovered.model` has edited topics, and hardly a weight.
"""

from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import orjson
import pytest
from gridfs import GridFSBucket

from tests.versions.helpers import AMHARIC, EAGER, review
from tests.versions.stored import FIXTURES, in_shape_of, manifest_of, read_messages, restore
from tools.harness.clients import Subscriber, publish, winners
from tools.harness.site import running_site
from tools.harness.workers import STAGES
from topicstars import Model, rate
from topicstars_services.store.corpus import Corpus
from topicstars_services.store.document import read_rated, read_review
from topicstars_services.versions.choosing import apply_settings
from topicstars_services.versions.gate import compare
from topicstars_services.versions.recipe import choose_recipe
from topicstars_services.versions.settings import TrainerSettings

STORED = FIXTURES / "format-1"
FLATS, DISCOVERED = (Model.load(STORED / f"{name}.model") for name in ("flats", "discovered"))
MESSAGES = read_messages(STORED)
EVENTS = winners(orjson.loads(value) for _, value in MESSAGES["rated"])


@pytest.fixture
def restored(site):
    return restore(site, STORED)


@pytest.fixture
def rolled_back(restored):
    """The earlier release served `discovered.model` too, and then went back."""
    raw, database = (STORED / "discovered.model").read_bytes(), restored.database
    GridFSBucket(database, "model_files").upload_from_stream(DISCOVERED.stored_as, raw)
    flats = database.models.find_one()
    later = {"_id": DISCOVERED.stored_as, "created_at": flats["created_at"] + timedelta(hours=1)}
    database.models.insert_one(flats | later | {"topics": manifest_of(raw)["topics"]})
    hold(restored, "rollback")
    return restored


def hold(site, kind):
    site.database.state.update_one({"_id": "active"}, {"$set": {"hold": kind}})


def serving(site):
    active = site.active()
    return active["version"], active["hold"], active["activation"]


def stars_of(event):
    return {rating["topic"]: rating["stars"] for rating in event["ratings"]}


@pytest.mark.parametrize("name", ["flats", "discovered"])
def test_a_model_file_opens_as_a_new_version_with_its_topics(name):
    raw = (STORED / f"{name}.model").read_bytes()
    model = Model.from_bytes(raw)
    fields = "id", "name", "seeds", "merged_into", "hidden"

    topics = orjson.loads(orjson.dumps([[getattr(t, f) for f in fields] for t in model.topics]))
    assert topics == [[topic[f] for f in fields] for topic in manifest_of(raw)["topics"]]
    assert model.stored_as != model.version == Model.from_bytes(raw).version
    assert Model.from_bytes(model.to_bytes()).stored_as == model.version


def test_discovered_topics_rate_under_their_names_and_merges():
    owner, bed = rate(["The host was very rude.", "The bed was very comfortable."], DISCOVERED)
    assert stars_of(owner)["host"] <= 2
    assert "Owner" in [rating["name"] for rating in owner["ratings"]]
    assert stars_of(bed)["bedroom"] >= 4
    assert "bed" not in stars_of(bed)
    assert owner["model_version"] == DISCOVERED.version


def test_the_database_opens_whole(restored):
    documents = list(restored.database.reviews.find())
    events = {d["_id"]: read_rated(d, "default") for d in documents if d["rated"]}
    assert events.keys() == EVENTS.keys()
    assert in_shape_of(EVENTS, events) == EVENTS
    assert [passage["opinions"] for passage in events["r1"]["passages"]] == [
        [{"topic": "location", "sentiment": 0.729}],
        [{"topic": "cleanliness", "sentiment": -0.977}],
    ]
    assert (
        len([read_review(document, "default") for document in documents if not document["rated"]])
        == 130
    )
    assert "lacks tokenizer.json" in restored.models("list")
    with running_site(restored) as web:
        web.wait_for_count(1, topic="cleanliness", stars=1)
        assert "Cleanliness</bdi> −1.0" in web.http.get("/review?id=r1").text
        assert FLATS.stored_as in web.http.get("/topics").text


@pytest.mark.parametrize(
    ("topic", "reader"), [("cleaned", "tagger"), ("tagged", "scorer"), ("scored", "rater")]
)
def test_messages_left_in_kafka_are_finished_with_no_trainer(restored, topic, reader):
    restored.database.reviews.drop()
    for name in ("models", "dead", topic):
        publish(restored.kafka, MESSAGES[name], getattr(restored.topics, name))
    readers = STAGES[STAGES.index(reader) :]
    restored.start_ready(*readers)
    restored.drain(readers)
    with Subscriber(restored.kafka) as rated:
        now = winners(rated.read_all())

    assert now.keys() == EVENTS.keys()
    assert in_shape_of(EVENTS["erased"], now.pop("erased")) == EVENTS["erased"]
    for event, alone in zip(now.values(), rate(now.values(), FLATS), strict=True):
        assert event == alone | {"sequence": EVENTS[event["review_id"]]["sequence"]}
    assert now["french"]["status"] == "rated"
    assert restored.database.reviews.count_documents({"rated": True}) == len(EVENTS)
    assert "Input should be a valid string" in restored.run("dead", "list").stdout
    cached = Path(restored.env["TOPICSTARS_MODEL_CACHE"], f"{FLATS.stored_as}.model")
    assert Model.load(cached).stored_as == FLATS.stored_as


def test_the_trainer_upgrades_a_held_version_and_rates_only_what_had_no_rating(restored):
    reviews = restored.database.reviews
    hold(restored, "rollback")
    french = reviews.find_one("french")
    reviews.insert_one(french | {"_id": "amharic", "text": AMHARIC})
    # The archiver must take the earlier release's rated events too.
    reviews.delete_one({"_id": "r1"})
    for name in ("models", "rated"):
        publish(restored.kafka, MESSAGES[name], getattr(restored.topics, name))
    restored.start_ready(*STAGES[1:])
    restored.drain(["archiver"])

    def sent_by_a_trainer():
        with Subscriber(restored.kafka, from_beginning=False) as rated:
            before = rated.size()
            run = restored.run("worker", "trainer", "--once", **EAGER, auto_rerate_limit=0)
            assert run.returncode == 0, run.stderr
            return rated.size() - before

    assert sent_by_a_trainer() == 130 + 2
    assert serving(restored) == (FLATS.version, "rollback", 2)
    french = reviews.find_one("french")
    assert (french["status"], french["model_version"]) == ("rated", FLATS.version)
    assert french["sample_rank"] is not None
    assert reviews.find_one("amharic")["status"] == "unsupported_language"
    assert in_shape_of(EVENTS["r1"], read_rated(reviews.find_one("r1"), "default")) == EVENTS["r1"]

    restored.models("rename", "host", "Owner")
    assert sent_by_a_trainer() == 0
    assert "Re-rated 137 reviews" in restored.models("rerate")
    assert reviews.count_documents({"stuck": {"$exists": True}}) == 0


def test_reviews_that_await_a_first_model_count_in_any_language(restored):
    unread = {"status": "unsupported_language", "rated": False, "sample_rank": None}
    assert restored.database.reviews.count_documents(unread) == 3
    restored.call(lambda database: Corpus(database).admit_readable())
    assert restored.database.reviews.count_documents(unread) == 0
    assert restored.database.reviews.count_documents({"status": None, "sample_rank": None}) == 0


def test_upgraded_versions_keep_their_order_for_rollbacks(rolled_back):
    said = rolled_back.models("activate", DISCOVERED.stored_as)
    assert f"opens as {DISCOVERED.version}" in said
    assert serving(rolled_back)[:2] == (DISCOVERED.version, None)
    rolled_back.models("activate", FLATS.stored_as)
    assert serving(rolled_back)[:2] == (FLATS.version, "rollback")
    assert [(v["_id"], v["origin"], v["parent"]) for v in rolled_back.versions()[::2]] == [
        (model.version, "upgraded", model.stored_as) for model in (DISCOVERED, FLATS)
    ]


def test_an_edit_before_any_trainer_builds_on_the_upgraded_version(rolled_back):
    rolled_back.models("rename", "host", "Owner")
    assert serving(rolled_back)[:2] == (FLATS.edited(rename={"host": "Owner"}).version, "rollback")
    assert [v["_id"] for v in rolled_back.versions()].count(FLATS.version) == 1


def test_an_export_is_upgraded_and_an_import_mends_the_original(restored, tmp_path):
    restored.models("export", "--out", tmp_path / "out.model")
    assert Model.load(tmp_path / "out.model").stored_as == FLATS.version
    restored.database["model_files.chunks"].delete_many({})

    restored.models("import", STORED / "flats.model", "--activate")
    assert serving(restored) == (FLATS.version, None, 2)
    assert restored.registry(lambda r: r.load(FLATS.stored_as)).stored_as == FLATS.stored_as


def test_the_upgrade_does_not_apply_the_model_setting_anew(restored):
    """The earlier release began with TOPICSTARS_MODEL, and a user then chose another version."""
    noted = {"_id": "model_setting", "format": 1, "version": DISCOVERED.stored_as}
    restored.database.state.insert_one(noted)
    for _ in range(2):
        restored.registry(lambda registry: apply_settings(registry, DISCOVERED, None))
        assert serving(restored) == (FLATS.version, None, 2)


def test_the_upgrade_is_no_change_of_recipe(restored):
    recorded = restored.database.training_runs.find_one()["recipe"]
    restored.registry(lambda registry: registry.upgrade_active())
    for version in restored.versions():
        assert choose_recipe(TrainerSettings(), None, version).digest == recorded


def test_the_gate_asks_of_an_upgraded_version_only_how_much_it_tags():
    reviews = [review(n, "The host was rude. The room was dirty.") for n in range(5)]
    reviews += [review(n, "We came by train.") for n in range(5, 20)]
    coherent = replace(
        FLATS, topics=tuple(replace(t, words=("host", "rude")) for t in FLATS.topics)
    )
    loose = replace(FLATS, topics=tuple(replace(t, words=("host", "train")) for t in FLATS.topics))
    blind = replace(FLATS, data={**FLATS.data, "judged_from": 2})
    settings = TrainerSettings()

    assert compare(loose, coherent, reviews, settings).passed
    assert not compare(loose, replace(coherent, quality={"coherence": 1}), reviews, settings).passed
    assert not compare(blind, coherent, reviews, settings).passed
