"""The store against a plain count of the same events, and what it keeps on disk."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.web.events import SUBTOPICS, TOPICS, corpus_of, erased, rated, saying
from topicstars.analytics import corpus as corpus_module
from topicstars.analytics import memory, purging, writing
from topicstars.analytics.catalogue import Catalogue
from topicstars.analytics.corpus import Corpus
from topicstars.analytics.entries import digest
from topicstars.analytics.figures.profiles import overview
from topicstars.analytics.figures.selection import Selection
from topicstars.analytics.figures.sides import Question
from topicstars.analytics.filters import Filter
from topicstars.analytics.listing import ReviewQuery, list_reviews
from topicstars.analytics.schema import ROLLUPS
from topicstars.analytics.search import index
from topicstars.analytics.search.terms import packed_terms
from topicstars.analytics.store import Store
from topicstars.errors import Unavailable
from topicstars.topic import edit_topics

RATINGS = st.dictionaries(st.sampled_from([topic.id for topic in TOPICS]), st.integers(1, 5))
REVIEW = st.tuples(RATINGS, st.sets(st.sampled_from(["mould", "hair"])), st.sampled_from("xy"))
BATCH = st.dictionaries(st.sampled_from("abcde"), st.none() | REVIEW, min_size=1)
MERGED = edit_topics(TOPICS, {}, {"cleanliness": "host"}, {"location"}, set())
MERGED_SUBTOPICS = edit_topics(SUBTOPICS, {}, {"hair": "mould"}, set(), set())
CATALOGUES = [
    Catalogue("v1", TOPICS, None, SUBTOPICS),
    Catalogue("v1", MERGED, None, MERGED_SUBTOPICS),
]


def event_of(key, review):
    if review is None:
        return erased(key)
    stars, subtopics, item = review
    return saying(rated(key, item, **stars), *sorted(subtopics))


def stars_by_subject(view, wanted):
    return +Counter(
        {
            (subject, stars): count
            for subject, tally in Selection(view, wanted).totals.items()
            for stars, count in enumerate(tally.by_stars)
            if subject
        }
    )


def counted_plainly(events):
    ratings = [(each["topic"], each["stars"]) for event in events for each in event["ratings"]]
    return Counter(ratings + [(each["id"], 0) for event in events for each in event["subtopics"]])


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.lists(BATCH | st.sampled_from(CATALOGUES), min_size=3, max_size=6))
def test_figures_equal_a_count_of_the_reviews_as_shown_after_any_edits_and_merges(steps):
    latest = {}
    with Store() as store, pytest.MonkeyPatch.context() as patch:
        patch.setattr(writing, "_UNTIDY_ROWS", 5)
        store.use(CATALOGUES[0])
        for step in steps:
            if isinstance(step, Catalogue):
                store.use(step)
                store.add(latest[key] for key in store.stale(100))
            else:
                latest |= {key: event_of(key, review) for key, review in step.items()}
                store.add(latest[key] for key in step)
        shown = [store.catalogue.present(e) for e in latest.values() if e["status"] != "deleted"]

        with Corpus(store, lambda keys: [latest[key] for key in keys]).view() as view:
            assert stars_by_subject(view, Filter()) == counted_plainly(shown)
            of_x = [event for event in shown if event["item_id"] == "x"]
            assert stars_by_subject(view, Filter(item="x")) == counted_plainly(of_x)
            with_topic = list_reviews(view, ReviewQuery(group="with_topic")).total
            assert with_topic == sum(bool(event["ratings"]) for event in shown)
            for rollup in ROLLUPS:
                kept, afresh = view.sql.rows(rollup.compacted()), view.sql.rows(rollup.of_facts())
                assert Counter(kept) == Counter(afresh)


def test_a_large_store_lists_exactly_and_its_sums_catch_up_within_seconds(monkeypatch):
    monkeypatch.setattr(corpus_module, "_LARGE_STORE", 0)
    corpus = corpus_of([rated("a", host=1), rated("b", host=1)])

    def counts():
        figures = corpus.answer(overview, Question(language="en"))
        listed = corpus.answer(list_reviews, ReviewQuery(topic="host"))
        return figures.coverage.reviews, figures.overall.summary.complaints.count, listed.total

    assert counts() == counts() == (2, 2, 2)
    corpus.store.add([erased("b")])
    assert counts()[2] == 1
    monkeypatch.setattr(memory, "monotonic", lambda: time.monotonic() + 30)
    assert counts() == (1, 1, 1)


@pytest.mark.parametrize("quotable", [0, 100, 199])
def test_a_large_store_finds_a_quote_wherever_it_lies(monkeypatch, quotable):
    monkeypatch.setattr(corpus_module, "_LARGE_STORE", 0)
    events = [rated(host=1) for _ in range(200)]
    for number, event in enumerate(events):
        event["passages"][0]["sure"] = number == quotable

    [quote] = corpus_of(events).answer(overview, Question()).topics[0].complaints

    assert quote.review_id == events[quotable]["review_id"]


def test_the_file_never_holds_a_reviews_text_or_metadata(tmp_path):
    secrets = {"text": "Xylophonist", "value": "jo@example.com", "field": "passport_number"}
    review = rated("kept-id", host=1, says={"host": secrets["text"]})
    review["metadata"] = {"mail": secrets["value"], "guest": {secrets["field"]: 7}}

    def on_disk():
        written = b"".join(file.read_bytes() for file in tmp_path.iterdir())
        return {word for word in [*secrets.values(), "kept-id"] if word.encode() in written}

    with Store(tmp_path / "store.duckdb", searchable=True) as store:
        found = corpus_of([review], store=store).answer(
            list_reviews, ReviewQuery(**{"metadata.mail": secrets["value"]})
        )
        assert (found.total, on_disk()) == (1, {"kept-id"})
        store.add([erased("kept-id")])
        with store.snapshot() as snapshot:
            assert snapshot.rows("FROM metadata") == []
    assert on_disk() <= {"kept-id"}


@pytest.mark.parametrize("run_postings", [1, 1000])
def test_a_purge_leaves_no_digest_of_an_erased_review_and_fails_no_reader(
    tmp_path, monkeypatch, run_postings
):
    monkeypatch.setattr(index, "RUN_POSTINGS", run_postings)
    events = [
        rated(word.upper(), host=1, says={"host": word}) | {"metadata": {"mail": word}}
        for word in ("kept", "secret")
    ]
    traces = {
        (word, trace)
        for word in ("kept", "secret")
        for trace in (packed_terms(word, 0), digest(word).to_bytes(8, "little", signed=True))
    }

    def on_disk():
        written = b"".join(file.read_bytes() for file in tmp_path.iterdir())
        return Counter(word for word, trace in traces if trace in written)

    with Store(tmp_path / "store", searchable=True) as store, ThreadPoolExecutor(2) as readers:
        corpus = corpus_of(events, store=store)
        store.add([erased("SECRET")])
        store.purge()
        assert on_disk() == {"kept": 2, "secret": 2}
        monkeypatch.setattr(purging, "_LONGEST_WAIT", 0)

        query = ReviewQuery(words="kept")
        lists = readers.map(corpus.answer, [list_reviews] * 20, [query] * 20)
        store.purge()

        assert {each.total for each in lists} == {1}
        assert on_disk()["secret"] == 0
        store.add([rated(host=5)])
    with Store(tmp_path / "store", searchable=True) as store:
        assert (store.size(), [file.name for file in tmp_path.iterdir()]) == (3, ["store"])


@pytest.mark.parametrize("fault", ["junk", "empty", "cut short", "other schema", "other tables"])
def test_a_file_that_cannot_be_used_gives_way_to_an_empty_one(tmp_path, fault):
    path = tmp_path / "it's.duckdb"
    with Store(path) as store:
        store.add([rated(host=5)])
    with Store(path) as store:
        assert store.size() == 1
    if fault.startswith("other"):
        with duckdb.connect(path) as file:
            file.sql("UPDATE notes SET value = '0'" if "schema" in fault else "DROP TABLE notes")
    else:
        spoilt = {"junk": b"junk" * 9000, "empty": b"", "cut short": path.read_bytes()[:20_000]}
        path.write_bytes(spoilt[fault])

    with Store(path) as store:
        assert store.size() == 0
        store.add([rated(host=5)])


def test_duckdb_fetches_no_extension():
    with Store() as store, store.snapshot() as snapshot:
        allowed = "SELECT bool_or(value::BOOL) FROM duckdb_settings() WHERE name LIKE 'auto%known%'"
        assert snapshot.value(allowed) is False


def test_deleting_a_store_lets_its_readers_finish_and_turns_later_ones_away(tmp_path):
    store = Store(tmp_path / "figures.duckdb")
    with ThreadPoolExecutor(1) as thread, store.snapshot() as snapshot:
        deleted = thread.submit(store.delete)
        assert not wait([deleted], 0.3).done
        assert snapshot.size() == 0
    with pytest.raises(Unavailable):
        store.size()
