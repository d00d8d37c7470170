import pytest
from hypothesis import given
from hypothesis import strategies as st
from topicstars.default.rating import rate_passages

from tests.library.test_cleaning import reviews
from tools.harness.audit import agree
from topicstars import rate

sentiments = st.lists(st.integers(-1000, 1000).map(lambda n: n / 1000), min_size=1, max_size=6)


def verdict(**topics):
    return rate_passages(
        [{"topics": [t], "sentiment": s, "words": ""} for t, felt in topics.items() for s in felt]
    )


def test_each_topic_gets_its_own_stars_and_the_words_that_earned_them(rated):
    event = rated("🏠 Great location but a filthy bathroom.")
    stars = {rating["topic"]: rating["stars"] for rating in event["ratings"]}
    assert (stars["location"], stars["cleanliness"]) == (5, 1)
    assert "host" not in stars
    [blamed] = [passage for passage in event["passages"] if "cleanliness" in passage["topics"]]
    assert event["text"][blamed["start"] : blamed["end"]] == "a filthy bathroom."


def test_the_scale_is_the_same_in_every_review(stars):
    assert min(stars("Perfect location. Wonderful host. The bed was good.").values()) >= 4
    assert max(stars("Horrible location. Rude host. The bed was poor.").values()) <= 2


@pytest.mark.parametrize(
    ("text", "topic", "lowest", "highest"),
    [
        ("The kitchen isn't very clean.", "cleanliness", 1, 2),
        ("We never had any problem with the host.", "host", 4, 5),
        ("The price couldn't have been fairer.", "value", 4, 5),
        ("The bed could have been softer.", "room", 1, 3),
        ("The bed was comfortable but too narrow and it creaked.", "room", 1, 3),
        ("We expected a dirty flat, but it was spotless.", "cleanliness", 4, 5),
        ("I was hoping for a friendly host but he was rude.", "host", 1, 2),
        ("The host? Dreadful.", "host", 1, 2),
        ("The location was average.", "location", 3, 3),
    ],
)
def test_negations_idioms_and_half_praise(stars, text, topic, lowest, highest):
    assert lowest <= stars(text)[topic] <= highest


def test_a_glowing_review_hides_neither_a_complaint_nor_a_shrug(stars):
    praise = "Perfect location. Wonderful host. We loved it! " * 3
    assert stars(f"{praise}The bed was uncomfortable.")["room"] <= 2
    assert stars(f"{praise}The bed was average.")["room"] == 3


def test_an_opinion_on_no_topic_is_rated_and_a_fact_is_not(rated):
    opinion, fact = rated("I hate this app"), rated("We arrived on Friday.")
    assert (opinion["status"], opinion["ratings"]) == ("rated", [])
    assert opinion["overall"] < 2
    assert (fact["status"], fact["ratings"], fact["overall"]) == ("no_opinion", [], None)


def test_praise_and_blame_for_one_topic_are_marked_as_mixed():
    [both, praise] = verdict(room=[0.9, -0.9], host=[0.9, 0.5]).topics
    assert (both.mixed, both.mentions, praise.mixed) == (True, 2, False)


@given(sentiments, sentiments)
def test_scores_stay_on_the_scale_and_round_to_the_stars(room, host):
    found = verdict(room=room, host=host)
    assert [topic.topic for topic in found.topics] == ["room"] * any(room) + ["host"] * any(host)
    assert (found.overall is None) == (not found.topics)
    for topic in found.topics:
        assert 1 <= topic.score <= 5
        assert abs(topic.score - topic.stars) <= 0.5


@given(st.lists(reviews, max_size=5))
def test_a_result_does_not_depend_on_its_batch(sample_model, texts):
    together = list(rate(texts, sample_model))
    for event in together:
        [alone] = rate([{"review_id": event["review_id"], "text": event["text"]}], sample_model)
        assert agree(event, alone | {"sequence": event["sequence"]})
    assert len(together) == len(texts)
