import asyncio
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.versions.helpers import AMHARIC, Site, review
from topicstars import stages
from topicstars.intake import MAX_NESTING, erasure
from topicstars.ordering import Arrival
from topicstars.training.fitting import provisional_model
from topicstars_services.local.servers import free_port
from topicstars_services.store.connection import StoreUnavailable, connect, server_time
from topicstars_services.store.corpus import Corpus
from topicstars_services.store.document import read_rated, read_review
from topicstars_services.store.reviews import ReviewStore
from topicstars_services.store.settings import MongoSettings

MODEL = provisional_model({"room": ["room", "bed"]})
IDS = (f"r{number}" for number in count())
JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**64 - 1)
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)


@pytest.fixture(scope="module")
def site(new_deployment, tmp_path_factory):
    with Site(new_deployment(), tmp_path_factory.mktemp("store")) as site:
        yield site


def cleaned(review):
    return stages.clean([review])[0]


def rated(review, activation=1):
    tagged = stages.tag([cleaned(review)], MODEL, activation)
    return stages.rate(stages.score(tagged, MODEL), MODEL)[0]


def save(site, *batches):
    async def work(database):
        for batch in batches:
            await ReviewStore(database).save(batch)

    site.call(work)


@settings(max_examples=30)
@given(st.lists(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=1), min_size=1))
def test_the_latest_edit_and_activation_win_in_any_order(site, batches):
    review_id = next(IDS)

    def event(edit, activation):
        edited = review(review_id, f"The room was great on day {edit}.", offset=edit)
        return rated(edited, activation) if activation else cleaned(edited)

    save(site, *[[event(*pair) for pair in batch] for batch in batches])

    edit, activation = max(pair for batch in batches for pair in batch)
    stored = site.database.reviews.find_one(review_id)
    assert stored["text"] == f"The room was great on day {edit}."
    assert read_rated(stored, "default") == (event(edit, activation) if activation else None)


@settings(max_examples=30)
@given(st.dictionaries(st.text(), JSON, max_size=3))
def test_any_metadata_comes_back_whole(site, metadata):
    original = review(next(IDS), metadata=metadata)
    save(site, [cleaned(original)])
    assert read_review(site.database.reviews.find_one(original["review_id"]), "default") == original


def test_what_bson_would_refuse_or_interpret_stays_data(site):
    deep = 1
    for _ in range(MAX_NESTING - 1):
        deep = {"$in": deep}
    metadata = {"$set": deep, "a.b": {"$ref": "x", "$id": 1}, "nul\0": 2**64 - 1, "": -0.0}
    original = review("$id.\0😀", "$text \0 room", item_id="$item", stars=2**63, metadata=metadata)
    save(site, [cleaned(original)], [rated(original)])
    assert read_rated(site.database.reviews.find_one("$id.\0😀"), "default") == rated(original)


def test_a_repeat_changes_nothing(site):
    event = rated(review(next(IDS)))
    save(site, [event])
    before = site.database.reviews.find_one(event["review_id"])
    save(site, [event], [cleaned(review(event["review_id"]))])
    assert site.database.reviews.find_one(event["review_id"]) == before


def test_archivers_that_race_to_insert_keep_the_latest(site):
    ids = [next(IDS) for _ in range(300)]
    edits = [[cleaned(review(id_, f"Room {n}.", offset=n)) for id_ in ids] for n in range(4)]
    site.call(lambda database: asyncio.gather(*map(ReviewStore(database).save, edits)))
    assert site.database.reviews.distinct("text", {"_id": {"$in": ids}}) == ["Room 3."]


def test_an_erasure_leaves_only_a_marker_that_nothing_undoes(site):
    secret = review("gone", "Secret room.", item_id="secret", metadata={"name": "secret"})
    later = review("gone", "Secret edit.", offset=9, updated_at="9999-01-01T00:00:00Z")
    marker = cleaned(erasure("gone", Arrival(offset=1)))
    save(site, [rated(secret)], [marker], [cleaned(secret), rated(later, activation=7)])

    assert "secret" not in str(site.database.reviews.find_one("gone")).lower()
    assert site.call(lambda db: anext(ReviewStore(db).erased())) == ["gone"]


def test_the_training_sample_has_only_usable_reviews_and_none_held_back(deployment_env, tmp_path):
    usable = [review(f"usable{number}") for number in range(200)]
    unusable = [review("blank", ""), review("amharic", AMHARIC), erasure("erased", Arrival())]
    with Site(deployment_env, tmp_path) as site:
        site.save(usable + unusable)
        sample = site.call(lambda database: Corpus(database).sample(1000))
        held_back = site.call(lambda database: Corpus(database).sample(1000, held_back=True))
        assert site.call(lambda database: Corpus(database).sample(50)) == sample[:50]
    assert 0 < len(held_back) < 30
    assert sorted(r["review_id"] for r in sample + held_back) == sorted(
        r["review_id"] for r in usable
    )


@pytest.mark.parametrize(
    ("uri", "message"),
    [
        ("mongodb://me:hunter2@127.0.0.1:{port}", "MongoDB does not answer at 127.0.0.1:"),
        ("mongodb://me:hunter2@{live}", "MongoDB denies access"),
        ("mongodb://me:hunter2@127.0.0.1:port", "check TOPICSTARS_MONGO"),
        ("postgres://me:hunter2@127.0.0.1", "check TOPICSTARS_MONGO"),
    ],
)
def test_a_wrong_connection_string_is_named_without_its_password(site, uri, message):
    host, port = site.database.client.address
    wrong = MongoSettings(
        mongo=uri.format(port=free_port(), live=f"{host}:{port}"),
        mongo_timeout_seconds=30 if "live" in uri else 0.1,
    )

    async def use():
        async with connect(wrong) as database:
            await server_time(database)

    with pytest.raises(StoreUnavailable, match=message) as caught:
        asyncio.run(use())
    assert "hunter2" not in str(caught.value)
