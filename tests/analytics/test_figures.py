import asyncio

import pytest

from tests.web.events import TOPICS, corpus_of, overview_of, rated
from topicstars.analytics.figures.profiles import item_profile, overview
from topicstars.analytics.figures.ranking import ItemQuery, list_items
from topicstars.analytics.figures.sides import Question
from topicstars.analytics.filters import Filter
from topicstars.stages import run_all
from topicstars.topic import edit_topics
from topicstars_services.web.highlights import stretches
from topicstars_services.web.topics import list_topics


def distributions(overview):
    return {topic.summary.subject.id: topic.summary.distribution for topic in overview.topics}


def ranked(events, **query):
    return [row.ranked for row in corpus_of(events).answer(list_items, ItemQuery(**query)).items]


def of_item(item, *stars):
    return [rated(item=item, host=value) for value in stars]


def test_coverage_accounts_for_every_review():
    events = [
        rated(host=5),
        rated(retired_topic=5),
        rated(),
        rated() | {"status": "skipped"},
        rated() | {"status": "unsupported_language"},
    ]

    coverage = overview_of(events).coverage

    assert coverage.reviews == 5
    assert coverage.groups == {"with_topic": 1, "no_topic": 2, "foreign": 1, "skipped": 1}


def test_merged_topics_count_a_review_once_and_hidden_ones_not_at_all():
    topics = edit_topics(TOPICS, {"host": "Stay"}, {"cleanliness": "host"}, {"location"}, set())
    events = [rated("both", host=5, cleanliness=2, location=1), rated(cleanliness=1)]

    [review] = asyncio.run(corpus_of(events, topics).read(["both"]))

    assert distributions(overview_of(events, topics)) == {"host": [1, 0, 0, 1, 0]}
    assert [(r["name"], r["stars"], r["mixed"]) for r in review["ratings"]] == [("Stay", 4, True)]
    assert [passage["topics"] for passage in review["passages"]] == [["host"], ["host"], []]
    assert [passage["opinions"] for passage in review["passages"]] == [
        [{"topic": "host", "sentiment": 1}],
        [{"topic": "host", "sentiment": -0.5}],
        [],
    ]


def test_one_sentence_is_praise_for_one_topic_and_a_complaint_of_another():
    event = rated("both", location=5, cleanliness=1)
    opinions = [opinion for passage in event["passages"] for opinion in passage["opinions"]]
    sentence = {"start": 0, "end": len(event["text"]), "sentiment": 0.1, "opinions": opinions}
    event["passages"] = [event["passages"][0] | sentence | {"topics": ["location", "cleanliness"]}]
    corpus = corpus_of([event])

    opinions = {entry.topic.id: entry.opinion for entry in corpus.answer(list_topics, Filter())}
    [tags] = [stretch.tags for stretch in stretches(event, corpus.catalogue) if stretch.tags]

    assert [quote.sentiment for quote in opinions["location"].praise] == [1]
    assert [quote.sentiment for quote in opinions["cleanliness"].complaints] == [-1]
    assert [(tag.subject.id, tag.sentiment) for tag in tags] == [
        ("location", 1),
        ("cleanliness", -1),
    ]


def test_a_few_reviews_never_top_a_ranking():
    events = [
        *of_item("one rave", 5),
        *of_item("one rant", 1),
        *of_item("three raves", 5, 5, 5),
        *of_item("proven", *[5] * 36, *[4] * 4),
        *of_item("poor", *[3] * 40),
    ]

    best, worst = (ranked(events, topic="host", order=order) for order in ("best", "worst"))

    assert [item.item_id for item in best[:3]] == ["proven", "three raves", "poor"]
    assert [item.item_id for item in worst[:3]] == ["poor", "three raves", "proven"]
    assert [item.stars for item in best[3:] + worst[3:]] == [None] * 4
    extremes = overview_of(events).rankings[0]
    assert [item.item_id for item in extremes.best] == ["proven", "three raves"]
    assert [item.item_id for item in extremes.worst] == ["poor"]


def test_items_are_searched_and_paged_and_reviews_without_one_are_no_item():
    events = [rated(item=item, host=5) for item in ("Loft 1", "Loft 2", "Loft 2", "Barn", None)]

    second = ranked(events, search="loft", order="most_reviewed", per_page=1, page=2)

    assert [item.item_id for item in second] == ["Loft 1"]
    assert len(ranked(events)) == 3


def test_an_item_stands_beside_the_average_with_its_own_typical_words():
    complaints = ["The host never answered messages.", "Nobody answered our messages.", "Rude."]
    events = [rated(item="attic", host=1, says={"host": words}) for words in complaints]
    events += [rated(item="attic", location=5), *of_item("barn", 5, 5, 5)]

    profile = corpus_of(events).answer(item_profile, "attic", Question())

    host, location = profile.topics
    assert (profile.reviews, host.summary.stars.value, host.average.value) == (4, 1, 3)
    assert {quote.text for quote in host.complaints} == set(complaints[:2])
    assert host.praise == []
    assert location.summary.stars is None


def test_means_are_of_scores_and_not_of_rounded_stars():
    def scoring(item, score):
        event = rated(item=item, host=5) | {"overall": score}
        return event | {"ratings": [event["ratings"][0] | {"score": score}]}

    events = [scoring("good", score) for score in (4.5, 4.6, 4.7) * 2]
    events += [scoring("best", score) for score in (4.4, 5, 5) * 2]

    for topic in (None, "host"):
        means = [(each.item_id, each.stars.value) for each in ranked(events, topic=topic)]
        assert means == [("best", pytest.approx(4.8)), ("good", pytest.approx(4.6))]
    assert overview_of(events).overall.summary.stars.value == pytest.approx(4.7)


def test_ties_do_not_depend_on_the_order_of_arrival():
    for order in ("abcd", "dcba"):
        events = [event for item in order for event in of_item(item, 5, 4, 4)]

        extremes = overview_of(events).rankings[0]

        assert [each.item_id for each in ranked(events)] == list("abcd")
        assert [each.item_id for each in extremes.best + extremes.worst] == list("abcd")


def test_a_doubtful_passage_is_counted_but_never_quoted():
    doubtful = [rated(day="2025-02-01", host=1, says={"host": "Way bigger."}) for _ in range(30)]
    for event in doubtful:
        event["passages"][0]["sure"] = False

    host = overview_of([rated(host=1, says={"host": "Rude."}), *doubtful]).topics[0]

    assert (host.summary.complaints.count, [q.text for q in host.complaints]) == (31, ["Rude."])


def test_merged_topics_show_what_rating_again_would_give(sample_model, sample_reviews):
    first, second, *_ = sample_model.names
    merged = sample_model.edited(merge={second: first})
    reviews = sample_reviews[:120]
    corpus = corpus_of(run_all(reviews, sample_model), merged.topics, rate=merged.engine.rate)
    again = run_all(reviews, merged)

    shown = asyncio.run(corpus.read([review["review_id"] for review in reviews]))
    figures = corpus.answer(overview, Question())

    assert [event["ratings"] for event in shown] == [event["ratings"] for event in again]
    with corpus.view() as view:
        assert view.sql.rows("FROM mentions WHERE pooled")
    expected = overview_of(again, merged.topics)
    assert [each.summary for each in figures.topics] == [each.summary for each in expected.topics]
