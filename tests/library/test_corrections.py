"""Applying corrections to events, and measuring a model by them."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

import topicstars
from tests.web.events import TOPICS, rated
from topicstars.corrected import corrected, uncorrected
from topicstars.corrections import Correction, amended, side, stars_of
from topicstars.errors import InvalidCorrection
from topicstars.ordering import correction_in, revision_of, sequence, with_correction
from topicstars.topic import edit_topics
from topicstars.training.accuracy import Tally, accuracy, contest, paired_test, tally
from topicstars.training.lots import mixed

IDS = st.sampled_from([topic.id for topic in TOPICS])
STARS = st.integers(1, 5)
KINDS = {-1: "complaint", 0: "request", 1: "praise"}
MERGED = edit_topics(TOPICS, {}, {"host": "location"}, set(), set())


def saying(event, **ratings):
    return Correction(event["review_id"], event["text"], ratings)


@st.composite
def events(draw):
    """Passages that may disagree about a topic, each with a subtopic of its own kind."""
    said = draw(st.lists(st.tuples(IDS, STARS), max_size=6))
    event = rated(**dict(said)) | {"passages": []}
    for n, (topic, stars) in enumerate(said):
        [passage] = rated(**{topic: stars})["passages"]
        subtopic = {"id": f"s{n}", "name": "", "kind": KINDS[side(stars)], "topic": topic}
        event["passages"].append(passage | {"start": n, "end": n + 1, "subtopics": [f"s{n}"]})
        event["subtopics"].append(subtopic)
    return event


@given(events(), *[st.dictionaries(IDS, STARS | st.none())] * 2)
def test_a_correction_sets_the_stars_leaves_no_contradiction_and_can_be_undone(event, first, said):
    result = corrected(
        corrected(event, saying(event, **first), TOPICS), saying(event, **said), TOPICS
    )
    before, after = stars_of(event), stars_of(result)
    assert after == {topic: stars for topic, stars in (before | said).items() if stars}
    assert uncorrected(result) == event
    assert result["status"] == "rated" or not after
    kinds = {subtopic["id"]: subtopic for subtopic in result["subtopics"]}
    assert kinds.keys() == {s for passage in result["passages"] for s in passage["subtopics"]}
    for topic, stars in said.items():
        felt = [o for p in result["passages"] for o in p["opinions"] if o["topic"] == topic]
        claims = {s["kind"] for s in kinds.values() if s["topic"] == topic}
        if stars is None:
            assert not felt
            assert not claims
        elif stars != 3 and side(stars) != side(before.get(topic, stars)):
            assert {side(3 + 2 * opinion["sentiment"]) for opinion in felt} == {side(stars)}
            assert KINDS[-side(stars)] not in claims


def test_a_misread_passage_is_not_quoted_and_a_confirmed_one_is_left_alone():
    event = rated(location=5, host=4)
    result = corrected(event, saying(event, location=1, host=4), TOPICS)
    assert [(p["sentiment"], p["sure"]) for p in result["passages"]] == [(-1, False), (0.5, True)]
    assert result["ratings"][1] == event["ratings"][1]
    assert (event["overall"], result["overall"]) == (4.5, 2.5)


def test_a_correction_of_another_text_has_lapsed():
    event = rated(location=5)
    assert corrected(event, replace(saying(event, location=1), text="Other"), TOPICS) == event


@pytest.mark.parametrize("stars", [0, 6, 2.5, True, "4"])
def test_stars_are_whole_numbers_from_1_to_5(stars):
    with pytest.raises(InvalidCorrection):
        Correction("r", "text", {"host": stars})


def test_a_correction_follows_merges_hiding_and_rollbacks():
    event = rated(location=5)
    assert stars_of(corrected(event, saying(event, host=1), MERGED)) == {"location": 1}
    removed = saying(event, host=None)
    assert stars_of(corrected(event, removed, MERGED)) == {}
    assert stars_of(corrected(event, replace(removed, left=("location",)), MERGED)) == {
        "location": 5
    }
    hidden = edit_topics(TOPICS, {}, {}, {"host"}, set())
    assert stars_of(corrected(event, saying(event, host=1), hidden)) == {"location": 5}
    assert stars_of(corrected(event, saying(event, pool=2), TOPICS)) == {"location": 5, "pool": 2}


def test_correcting_a_theme_overrules_its_parts_under_either_model():
    event = rated(host=1)
    earlier = saying(event, host=2, cleanliness=4)
    now = amended(earlier, saying(event, location=5), {"host": 2}, MERGED, {})
    assert stars_of(corrected(event, now, TOPICS)) == {"host": 5, "cleanliness": 4}
    assert now.under(MERGED) == {"location": 5, "cleanliness": 4}


def test_corrected_sequences_lie_between_a_result_and_the_next():
    first = rated()["sequence"]
    once, often = with_correction(first, 1), with_correction(with_correction(first, 9), 10)
    assert first < once < often < sequence(revision_of(first), 2) < rated()["sequence"]
    assert list(map(correction_in, (first, once, often))) == [0, 1, 10]
    assert revision_of(often) == revision_of(first)


def test_rating_in_python_keeps_corrections(sample_model):
    texts = ["The room was dirty.", "The room was dirty."]
    said = topicstars.Correction("2", texts[1], {"host": 5})
    plain, changed = topicstars.rate(texts, sample_model, corrections=[said])
    assert (plain["corrected"], changed["corrected"]) == (False, True)
    assert stars_of(changed) == stars_of(plain) | {"host": 5}


def test_a_rating_is_right_on_the_same_side_and_only_named_topics_count():
    verdict = Correction("r", "", {"location": 4, "host": 1, "pool": 5})
    assert tally(verdict, {"location": 5, "host": 3, "cleanliness": 2}, TOPICS) == (1, 2, 2)


@pytest.mark.parametrize(("right", "total"), [(3, 3), (0, 4), (15, 20), (160, 200)])
def test_with_one_rating_a_review_the_interval_is_the_exact_one(right, total):
    found = accuracy([Tally(int(n < right), 1, 1) for n in range(total)]).f1
    exact = binomtest(right, total).proportion_ci()
    assert (found.value, found.low, found.high) == pytest.approx((right / total, *exact), abs=0.03)


def test_the_interval_holds_when_a_reviews_ratings_err_together():
    chance = np.random.default_rng(0)

    def covers():
        sizes, is_right = chance.integers(1, 7, 20), chance.random(20) < 0.75
        found = accuracy([Tally(n * right, n, n) for n, right in zip(sizes, is_right, strict=True)])
        return found.f1.low <= 0.75 <= found.f1.high

    assert sum(covers() for _ in range(60)) >= 56


def test_the_paired_test_refuses_a_clear_loss_and_no_other():
    right, wrong = Tally(1, 1, 1), Tally(0, 1, 1)
    same = [right, wrong] * 50

    def is_worse(lost, won):
        new, old = [wrong] * lost + [right] * won, [right] * lost + [wrong] * won
        return paired_test(same + new, same + old).is_clearly_worse

    assert [is_worse(7, 0), is_worse(20, 5)] == [True, True]
    assert not any([is_worse(0, 0), is_worse(4, 0), is_worse(12, 8), is_worse(0, 30)])


def test_hiding_a_topic_costs_a_model_nothing(sample_model):
    verdicts = [Correction(str(n), "The host was rude.", {"host": 1}, True) for n in range(10)]
    assert not contest(sample_model.edited(hide=["host"]), sample_model, verdicts).is_clearly_worse


def test_one_review_in_five_is_drawn_and_not_always_the_same_one():
    queue = list(mixed(["lot"] * 20, ["chosen"] * 80))
    groups = [queue[start : start + 5] for start in range(0, 100, 5)]
    assert {group.count("lot") for group in groups} == {1}
    assert len({group.index("lot") for group in groups}) == 5
    assert list(mixed(["lot"] * 20, ["chosen"] * 80, done=7))[:50] == queue[7:57]
    assert list(mixed("ab", "")) == ["a", "b"]
