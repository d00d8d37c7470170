"""The index of words, and the marks that show why a review was found."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.web.events import TOPICS, corpus_of, erased, rated, rerated
from topicstars.analytics import purging
from topicstars.analytics.catalogue import Catalogue
from topicstars.analytics.listing import ReviewFilter, ReviewQuery, all_matching, list_reviews
from topicstars.analytics.search import index
from topicstars.analytics.search.finding import found_by
from topicstars.analytics.search.query import matches
from topicstars.analytics.store import Store
from topicstars.errors import Refusal
from topicstars_services.web.highlights import stretches

TEXTS = [
    ("en", "No hot water."),
    ("en", "The water was not hot"),
    ("en", "A CAFÉ with Wi-Fi 😀"),
    ("en", "cleaned or not"),
    ("en", "Near the Park.<br/>We checked in<BR>late &amp; <b>hun</b>gry"),
    ("en", "Free parking for the car; see https://example.org/garage or ask jo@example.org"),
    ("zh", "酒店有免费停车场，房间很干净。WiFi很快"),
    ("zh", "停，车来了"),
    ("ja", "駅から近くてｽｰﾊﾟｰも便利でした"),
    ("ko", "침대가 편하고 방이 깨끗해요"),
    ("th", "ห้องน้ำสะอาดมาก อาหารเช้าอร่อย"),
    ("tr", "İSTANBUL'da ILIK su"),
    ("ar", "الفُنْدُقُ نظيف والإفطار في الطابق ٣"),
    ("hi", "कमरे बहुत साफ़ थे"),
    ("ru", "Ещё в комнате чистый пол"),
    ("el", "ΚΑΘΑΡΟΣ χώρος"),
    ("de", "Die Zimmer zur Straße"),
    ("es", "Las habitaciones, sin ban\u0303o"),
    ("fr", "Près de l’hôtel, au cœur"),
    ("vi", "Phòng đẹp"),
    ("pl", "Mała łazienka"),
    (None, "Version 8.117"),
]


def saying(text, language="en", review_id=None):
    return rated(review_id) | {"text": text, "language": language}


def found(store, search):
    with store.snapshot() as snapshot:
        return np.flatnonzero(found_by(snapshot, search)).tolist()


def marked(search, text, language):
    return [text[start:end] for start, end in matches(search, text, language)]


def count(store, table):
    with store.snapshot() as snapshot:
        return snapshot.value(f"SELECT count(*) FROM {table}")


@pytest.fixture(scope="module")
def store():
    with Store(searchable=True) as store:
        store.add(saying(text, language) for language, text in TEXTS)
        yield store


@pytest.mark.parametrize(
    ("search", "marks"),
    [
        ("hot water", {0: ["hot", "water"], 1: ["water", "hot"]}),
        ('"hot water"', {0: ["hot water"]}),
        ("„hot water“", {0: ["hot water"]}),
        ('"hot water', {0: ["hot", "water"], 1: ["water", "hot"]}),
        ('"the water was not hot"', {1: ["The water was not hot"]}),
        ('"the water not hot"', {}),
        ('"water the"', {}),
        ('"hot water" hot', {0: ["hot water"]}),
        ("cafe wi-fi 😀 -", {2: ["CAFÉ", "Wi-Fi"]}),
        ("cleaning", {3: ["cleaned"]}),
        ("parking", {4: ["Park"], 5: ["parking"]}),
        ('"parking"', {5: ["parking"]}),
        ('"PARK"', {4: ["Park"]}),
        ("check-ins", {4: ["checked in"]}),
        ("water OR cafe", {}),
        ("water NOT hot", {1: ["water", "not", "hot"]}),
        ("wat*", {}),
        ("text:water", {}),
        ("br", {}),
        ("amp", {}),
        ('"in late hungry"', {4: ["in<BR>late &amp; <b>hun</b>gry"]}),
        ("garage jo@example.org", {5: ["garage", "jo@example.org"]}),
        # Spanish takes the ending off "care", but this review is English.
        ("care", {}),
        ("停车", {6: ["停车"]}),
        ("干净 wifi", {6: ["干净", "WiFi"]}),
        ("「停车场,房间」", {6: ["停车场，房间"]}),
        ("スーパー 駅", {8: ["駅", "ｽｰﾊﾟｰ"]}),
        ("スーハー", {}),
        ("침대 깨끗", {9: ["침대", "깨끗"]}),
        ("สะอาด อาหารเช้า", {10: ["สะอาด", "อาหารเช้า"]}),
        ("istanbul ılık", {11: ["İSTANBUL", "ILIK"]}),
        ("فندق نظيفة افطار 3", {12: ["الفُنْدُقُ", "نظيف", "والإفطار", "٣"]}),
        ("कमरा", {13: ["कमरे"]}),
        ("еще комната чистая", {14: ["Ещё", "комнате", "чистый"]}),
        ('"καθαρός"', {15: ["ΚΑΘΑΡΟΣ"]}),
        ("zimmern strasse", {16: ["Zimmer", "Straße"]}),
        ("habitación baño", {17: ["habitaciones", "ban\u0303o"]}),
        ('"l\'hotel" coeur', {18: ["l’hôtel", "cœur"]}),
        ('"phong dep"', {19: ["Phòng đẹp"]}),
        ("lazienki", {20: ["łazienka"]}),
        ("8.117", {21: ["8.117"]}),
    ],
)
def test_a_search_finds_and_marks_words_and_phrases_and_is_never_syntax(store, search, marks):
    assert found(store, search) == list(marks)
    assert {n: marked(search, TEXTS[n][1], TEXTS[n][0]) for n in marks} == marks


@pytest.mark.parametrize("search", ["?!", '""', "<br/>", "the " * 13])
def test_a_search_for_no_word_or_too_many_is_refused(store, search):
    with pytest.raises(Refusal, match="1 to 12 words"):
        found(store, search)


@settings(max_examples=300, derandomize=True)
@given(st.text(st.sampled_from('a1 "“\0*(-:\u0301😀停，ก\u0e49\u0640ß\ud800'), max_size=12))
@example("ﷺ ½ ㌔")
def test_whatever_is_typed_is_refused_or_matches_a_review_that_says_it(text):
    try:
        assert matches(text, text, None) or not text.strip()
    except Refusal as refusal:
        assert refusal.field == "words"


def test_the_index_agrees_with_the_texts_through_edits_erasures_runs_and_purges(
    monkeypatch, tmp_path
):
    monkeypatch.setattr(index, "RUN_POSTINGS", 60)
    random, texts = np.random.default_rng(1), {}
    searches = ["park", '"parks"', "a  b", '"a b"', '"a a b"', '"b a b a"  parks', "a-park"]
    with Store(tmp_path / "store", searchable=True) as store:
        for step in range(12):
            events = []
            for key in map(str, random.choice(20, 8, replace=False)):
                words = random.choice(["a", "a", "b", "b", "park", "parks"], random.integers(9))
                texts[key] = " ".join(words)
                events.append(saying(texts[key], review_id=key) if texts[key] else erased(key))
            store.add(events)
            monkeypatch.setattr(purging, "_LONGEST_WAIT", 0 if step % 4 == 2 else 1000)
            store.purge()
            for search in searches:
                assert found(store, search) == [
                    number
                    for number, text in enumerate(texts.values())
                    if all(matches(part, text, "en") for part in search.split("  "))
                ]
        assert count(store, "outdated")
        monkeypatch.setattr(purging, "_LONGEST_WAIT", 0)
        store.purge()
        assert count(store, "postings") == sum(len(text.split()) for text in texts.values())


def test_rating_a_review_again_leaves_its_words_where_they_are(monkeypatch):
    monkeypatch.setattr(index, "RUN_POSTINGS", 2)
    review = saying("Cold water")
    with Store(searchable=True) as store:
        store.add([review])
        store.add([rerated(review)])

        assert (found(store, "cold"), count(store, "postings")) == ([0], 2)


def test_the_file_is_searched_after_a_restart_and_never_held_a_word(tmp_path):
    with Store(tmp_path / "store", searchable=True) as store:
        store.add([saying("quokka marmalade", review_id="only-the-id")])
        while_open = b"".join(file.read_bytes() for file in tmp_path.iterdir())
    with Store(tmp_path / "store", searchable=True) as store:
        assert found(store, '"quokka marmalade"') == [0]

    kept = while_open + (tmp_path / "store").read_bytes()
    assert b"only-the-id" in kept
    assert b"quokka" not in kept


@pytest.mark.parametrize("wanted", [{}, {"topic": "host", "stars": [1]}, {"since": "2025-01-02"}])
def test_a_search_s_count_pages_and_export_agree(wanted):
    days = [None, "2025-01-01", "2025-01-02", "2025-01-03", "2025-01-03"]
    events = [
        rated(day=days[n % 5], host=1 + n % 2, location=1 + 4 * (n % 3 > 0)) for n in range(30)
    ]
    with Store(searchable=True) as store:
        corpus = corpus_of(events, store=store)
        unsearched = corpus.answer(list_reviews, ReviewQuery(**wanted, per_page=30)).reviews
        expected = [review for review in unsearched if "lovely" in review["text"]]
        pages = [
            corpus.answer(list_reviews, ReviewQuery(**wanted, words="lovely", per_page=4, page=n))
            for n in range(1, 7)
        ]
        exported = corpus.answer(all_matching, ReviewFilter(**wanted, words="lovely"))

    assert 4 < len(expected) < len(unsearched)
    assert {page.total for page in pages} == {len(expected)}
    assert [review for page in pages for review in page.reviews] == expected
    assert [events[n]["review_id"] for n in exported] == [e["review_id"] for e in expected]


def test_a_page_marks_a_match_across_passages_and_keeps_all_else():
    review = rated(host=1, location=5, says={"host": "Rude<br/>host.", "location": "Hosts near"})
    catalogue = Catalogue("v1", TOPICS)

    cut = [s.pieces for s in stretches(review, catalogue, '"host hosts"') if s.pieces]

    assert cut == [
        [("Rude<br/>", False), ("host.", True)],
        [(" ", True)],
        [("Hosts", True), (" near", False)],
        [(" ", False)],
    ]
