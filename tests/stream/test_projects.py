import orjson
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import topicstars
from tools.harness.clients import Subscriber, publish, winners
from tools.harness.person import drain_corrections, dropped_corrections
from tools.harness.waiting import wait_until
from tools.harness.workers import STAGES, Deployment
from topicstars.corrections import stars_of
from topicstars.ordering import Arrival
from topicstars_services.kafka.announcements import Cutoff
from topicstars_services.kafka.keys import kept_key, label_in, public_key
from topicstars_services.store.corrections import Corrections
from topicstars_services.stream.replay import list_dead_letters
from topicstars_services.stream.tombstones import read_tombstone

APP = {"stability": ["crash", "freeze", "bug"], "price": ["price", "subscription"]}
TEXT = "The room was dirty. The app crashes all the time."
NAMES = st.sampled_from(["default", "a", "a-1"])
IDS = st.text('a-1/."{}\\\n\xff', min_size=1, max_size=5)


@pytest.fixture(scope="module")
def stream(new_deployment, tmp_path_factory):
    """Every worker, and no model in the default project."""
    with Deployment(new_deployment(), tmp_path_factory.mktemp("projects")) as running:
        running.start("trainer", trainer_poll_seconds=0.2)
        running.start_ready(*STAGES)
        yield running


def review(project, review_id="r1", text=TEXT):
    return {"project": project, "review_id": review_id, "text": text}


def event_of(rated, project, review_id="r1", status="rated"):
    return rated.wait_for(review_id, lambda e: (e["project"], e["status"]) == (project, status))


def kept_keys(stream, topic):
    """What compaction would leave."""
    with Subscriber(stream.kafka, topic) as reader:
        messages, size = [], reader.size()
        wait_until(lambda: messages.extend(reader.receive(0.1)) or len(messages) >= size, "the end")
    return {key for key, value in {m.key(): m.value() for m in messages}.items() if value}


def test_a_project_with_no_model_holds_up_no_other_and_loses_nothing(
    stream, rated, sample_model, tmp_path
):
    publish(stream.kafka, [review(None), review("", "r2")])
    stream["tagger"].wait_for_log("paused")
    (tmp_path / "app.yaml").write_bytes(orjson.dumps(APP))
    (tmp_path / "app.csv").write_text(f"id,text,project\nr1,{TEXT},Apollo\n")
    assert not stream.run("projects", "create", "app", "--topics", tmp_path / "app.yaml").returncode
    stream.create_project("flats")
    publish(stream.kafka, [review("flats"), review("flats", "r2")])
    stream.run("publish", tmp_path / "app.csv", "--project", "app", "--keep", "project")

    event = event_of(rated, "app")
    assert [rating["topic"] for rating in event["ratings"]] == ["stability"]
    assert event["metadata"] == {"project": "Apollo"}
    assert rated.keys == [b'{"project":"app","review_id":"r1"}']
    publish(stream.kafka, [(b'{"project":"flats","review_id":"r2"}', None)])
    event_of(rated, "flats", "r2", "deleted")

    stream.activate(sample_model, "flats")
    assert event_of(rated, "flats")["model_version"] == sample_model.version
    assert "default" not in {event["project"] for event in rated.poll()}
    stream.activate(sample_model)
    assert event_of(rated, "default", "r2")["text"] == event_of(rated, "default")["text"] == TEXT
    assert b"r2" in rated.keys
    listed = orjson.loads(stream.run("projects", "list", "--json").stdout)
    assert [(p["name"], p["reviews"]) for p in listed] == [("default", 2), ("app", 1), ("flats", 2)]
    assert "stability" in stream.run("models", "show", "--project", "app").stdout


def test_an_unknown_project_is_a_dead_letter_until_it_exists(stream, rated, dead, sample_model):
    stream.activate(sample_model)
    strays = [review("later"), review("Apollo 11", "old1"), review("gemini", "old2")]
    publish(stream.kafka, strays)
    assert "projects create later" in dead.wait_for("r1")["cause"]
    assert [dead.wait_for(id_)["project"] for id_ in ("old1", "old2")] == [None, "gemini"]

    stream.create_project("later", APP)
    assert "Kept 2" in stream.run("dead", "replay").stdout
    assert event_of(rated, "later")["text"] == TEXT
    assert "Replayed 2" in stream.run("dead", "replay", "--ignore-project").stdout
    assert event_of(rated, "default", "old1")["text"] == event_of(rated, "default", "old2")["text"]


def test_nothing_of_a_deleted_project_stays_or_reaches_one_of_the_same_name(stream, rated, dead):
    stream.create_project("shop", APP)
    erasure = {"project": "shop", "review_id": "r1", "deleted": True}
    publish(stream.kafka, [erasure, review("shop", "kept"), review("shop", "bad", ["secret"])])
    event_of(rated, "shop", "kept"), event_of(rated, "shop", status="deleted"), dead.wait_for("bad")
    cache = stream.folder / stream.env["TOPICSTARS_MODEL_CACHE"] / "projects" / "shop.1"
    assert list(cache.iterdir())

    # Some are left between two stages, and some before the first.
    stream["scorer"].stop()
    publish(stream.kafka, [review("shop", "halfway", "A secret crash.")])
    wait_until(lambda: stream.lags()["scorer"], "the tagger")
    stream["cleaner"].stop()
    publish(stream.kafka, [review("shop", "unread", "A secret crash."), (None, b"{}")])
    assert stream.run("projects", "delete", "shop", "--yes").stdout == "Deleted the project shop.\n"
    stream.create_project("shop", {"delivery": ["delivery", "parcel"]})
    publish(stream.kafka, [review("shop", text="The delivery was very slow.")])
    stream.drain()

    assert [rating["topic"] for rating in event_of(rated, "shop")["ratings"]] == ["delivery"]
    assert stream.reviews("shop").distinct("_id") == ["r1"]
    assert "secret" not in str(rated.read_all())
    assert not {"halfway", "unread"} & {letter["review_id"] for letter in dead.read_all()}
    assert not [name for name in stream.database.list_collection_names() if "shop.1" in name]
    assert not cache.exists()
    for topic in (stream.topics.models, stream.topics.erasures):
        assert "shop.1" not in set(map(label_in, kept_keys(stream, topic)))

    async def originals(_database):
        found = list_dead_letters(stream.kafka, False, "shop")
        return [letter.original async for letters in found for letter in letters]

    assert stream.within("default", originals) == [None]
    assert all(worker.running for worker in stream.workers)


def test_a_model_that_will_not_load_holds_up_no_other_project(stream, rated, sample_model):
    stream.create_project("sound", APP)
    stream.create_project("damaged")
    chunks = stream.database["project.damaged.1.model_files.chunks"]
    stream["scorer"].stop()
    stream.activate(sample_model, "damaged")
    publish(stream.kafka, [review("damaged")])
    wait_until(lambda: stream.lags()["scorer"], "the tagger")
    stream["rater"].wait_for_log("took up a model")
    backup = list(chunks.find())
    chunks.delete_many({})
    for file in (stream.folder / stream.env["TOPICSTARS_MODEL_CACHE"]).glob("*/damaged.1/*"):
        file.unlink()
    stream["scorer"].start()
    publish(stream.kafka, [review("sound")])
    event_of(rated, "sound")
    wait_until(lambda: stream["scorer"].metric("topicstars_passed_over_total"), "it to pass")

    chunks.insert_many(backup)
    assert event_of(rated, "damaged")["model_version"] == sample_model.version


def test_a_correction_outlives_all_but_an_edit_and_goes_with_its_review_or_project(
    stream, rated, sample_model
):
    def correct(review_id, **ratings):
        stream.within("inn", lambda found: Corrections(found).correct(review_id, ratings))

    def latest(review_id):
        drain_corrections(stream, ["inn"], 60)
        event = winners(e for e in rated.read_all() if e["project"] == "inn")[review_id]
        assert stream.reviews("inn").find_one(review_id)["sequence"] == event["sequence"]
        return event

    def rerated(model):
        stream.activate(model, "inn")
        outdated = {"model_version": {"$ne": model.version}}
        wait_until(lambda: not stream.reviews("inn").find_one(outdated), "re-rating")
        return latest("c1")

    def kept():
        return {key for key in kept_keys(stream, stream.topics.corrections) if b"inn" in key}

    stream.create_project("inn")
    stream.activate(sample_model, "inn")
    reviews = [review("inn", id_, "The host was lovely.") for id_ in ("c1", "c2", "c3")]
    publish(stream.kafka, [*reviews, reviews[0] | {"project": "default"}])
    first = latest("c1")
    # While Kafka takes no correction, the review is published and rated again.
    with stream.rejecting(stream.topics.corrections):
        correct("c1", host=1, value=2)
        publish(stream.kafka, reviews[:1])
        stream.drain()
        assert stars_of(stream.reviews("inn").find_one("c1")) == {"host": 1, "value": 2}
    corrected = latest("c1")
    assert (corrected["corrected"], stars_of(corrected)) == (True, {"host": 1, "value": 2})
    assert corrected["original"]["ratings"] == first["ratings"]

    publish(stream.kafka, [reviews[0], reviews[0] | {"project": "default"}])
    assert stars_of(rerated(sample_model.edited(merge={"value": "room"}))) == {"host": 1, "room": 2}
    assert not dropped_corrections(e for e in rated.events if e["project"] == "inn")
    assert not any(e["corrected"] for e in rated.events if e["project"] != "inn")

    correct("c2", host=2), correct("c3", host=2)
    publish(
        stream.kafka, [review("inn", "c1", "The host was kind."), reviews[1] | {"deleted": True}]
    )
    assert not latest("c1")["corrected"]
    assert kept() == {kept_key("inn.1", "c1"), kept_key("inn.1", "c3")}
    stream.delete_project("inn")
    assert not kept()


@given(st.tuples(NAMES, IDS), st.tuples(NAMES, IDS))
@example(("a", "r1"), ("default", '{"project":"a","review_id":"r1"}'))
@example(("a", "r1"), ("default", "\xffa/r1"))
def test_two_reviews_never_share_a_key(one, other):
    assert (public_key(*one) == public_key(*other)) == (one == other)
    assert (kept_key(*one) == kept_key(*other)) == (one == other)
    assert label_in(kept_key(*other)) == other[0]


@pytest.mark.parametrize(
    ("key", "project", "review_id"),
    [
        (public_key("a", 'r"1'), "a", 'r"1'),
        (public_key("default", '{"project":"a","review_id":"r"}'), "default", None),
        (b"Struct{project=a,review_id=r1}", "a", "r1"),
        (b'{"schema": {}, "payload": {"review_id": 7, "project": "a"}}', "a", "7"),
        (b"a/r1", "default", "a/r1"),
    ],
)
def test_a_tombstone_may_name_its_project(key, project, review_id):
    found = read_tombstone(key, Arrival())
    expected = review_id or '{"project":"a","review_id":"r"}'
    assert (found["project"], found["review_id"]) == (project, expected)


def test_a_cutoff_spares_what_came_after_it_or_to_a_new_cluster():
    cutoff = Cutoff(offsets=(5, 0), time_ms=1000)
    arrivals = [(900, 0, 4), (900, 0, 5), (900, 1, 0), (900, 2, 0), (1001, 0, 4)]
    assert [cutoff.covers(Arrival(*a)) for a in arrivals] == [True, False, False, False, False]


def test_outside_the_stream_a_field_called_project_is_the_callers_own(sample_model):
    [event] = topicstars.rate([review("Apollo 11")], sample_model)
    assert (event["project"], event["status"]) == ("default", "rated")
