"""Impact, the top complaints and requests, and “Reviewers say”."""

import numpy as np
import pytest

from tests.web.events import corpus_of, month, overview_of, rated, saying
from topicstars.analytics.figures import selection
from topicstars.analytics.figures.profiles import by_impact, item_profile
from topicstars.analytics.figures.sides import Question
from topicstars.analytics.listing import ReviewQuery, list_reviews


@pytest.fixture(scope="module")
def planted():
    """Mould costs 2 stars. Hair, and complaints of the host, are commoner and cost nothing, though
    they often come with mould."""
    random, events = np.random.default_rng(2), []
    for number in range(2000):
        mould = random.random() < 0.1
        hair, host = random.random(2) < (0.7 if mould else 0.15)
        event = rated(f"planted {number}", cleanliness=1 if mould else 5, host=1 if host else 5)
        event = saying(event, *["mould"] * mould, *["hair"] * int(hair))
        events.append(event | {"stars": 4 - 2 * mould + int(random.integers(-1, 2))})
    return events


@pytest.mark.parametrize("sample", [40_000, 400])
def test_impact_is_what_a_complaint_costs_and_not_what_it_comes_with(planted, sample, monkeypatch):
    monkeypatch.setattr(selection, "_SAMPLE", sample)

    overview = overview_of(planted)

    mould, hair = overview.subtopics.complaints
    cleanliness, host, location = by_impact(overview.topics)
    assert (overview.impact_on, mould.subject.id) == ("reviewer_stars", "mould")
    assert mould.reviews == sum("Mould" in event["text"] for event in planted) < hair.reviews
    for costly in (mould.impact, cleanliness.impact):
        assert 1.5 < costly.per_review.low < 2 < costly.per_review.high < 2.5
        assert 0.1 < costly.stars.low < 0.2 < costly.stars.high < 0.3
    for harmless in (hair.impact, host.impact):
        assert -0.1 < harmless.stars.low < 0 < harmless.stars.high < 0.1
    assert location.impact is None


def test_vague_complaints_do_not_make_a_named_one_look_cheap():
    content = [rated(host=5) | {"stars": 5} for _ in range(40)]
    vague = [rated() | {"status": "rated", "overall": 1.0, "stars": 1} for _ in range(40)]
    named = [saying(rated(cleanliness=1), "mould") | {"stars": 2} for _ in range(20)]

    overview = overview_of(content + vague + named)

    for each in (overview.subtopics.complaints[0], by_impact(overview.topics)[0]):
        assert each.impact.per_review.value == pytest.approx(3)


def test_without_reviewers_stars_impact_is_on_the_overall_rating():
    overview = overview_of(month("2025-01", 20, 100))

    impact = by_impact(overview.topics)[0].impact
    assert overview.impact_on == "overall"
    assert (impact.per_review.value, impact.stars.value) == pytest.approx((2, 0.4))


def test_a_subtopic_has_its_count_its_trend_and_only_sure_quotes():
    events = month("2025-01", 0, 100) + month("2025-02", 0, 70)
    events += [saying(e, "mould", "kettle") for e in month("2025-02", 15, 15)]
    events += [saying(e, "mould", "hair", sure=False) for e in month("2025-02", 15, 15)]

    found = overview_of(events, unit="month").subtopics

    complaints = {each.subject.id: each for each in found.complaints}
    mould, [kettle] = complaints["mould"], found.requests
    assert (mould.reviews, mould.counts, mould.verdict) == (30, [0, 30], "worse")
    assert mould.per_100.value == 15
    assert [quote.text for quote in mould.quotes] == ["Mould in the shower."]
    assert (complaints["hair"].quotes, kettle.reviews, found.praise) == ([], 15, [])


def test_every_phrase_of_what_reviewers_say_lists_its_own_reviews():
    events = month("2025-01", 0, 200, item="barn") + month("2025-01", 0, 30, item="attic")
    events += [saying(e, "mould", "kettle") for e in month("2025-02", 30, 30, item="attic")]
    events += [saying(rated(item="attic", host=5), "welcome", *one) for one in ([], ["hair"])]
    corpus = corpus_of(events)

    says = corpus.answer(item_profile, "attic", Question(unit="month")).says

    assert ["".join(phrase.text for phrase in sentence) for sentence in says] == [
        "Its reviews read as 4.0 stars, below the 4.8 of all items.",
        "They praise “Warm welcome”.",
        "They complain of “Mould in the shower”.",
        "They ask for “A kettle”.",
        "It is rated below other items on Cleanliness.",
        "Complaints rose (Feb 2025) about “Mould in the shower” and Cleanliness.",
    ]
    claims = [phrase for sentence in says for phrase in sentence if phrase.filter]
    listed = [corpus.answer(list_reviews, ReviewQuery(**each.filter)).total for each in claims]
    assert listed == [each.reviews for each in claims] == [62, 2, 30, 30, 60, 30, 30]
