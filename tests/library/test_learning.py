"""Training on corrections, and choosing the reviews to check."""

import random
from dataclasses import replace

import numpy as np
import pytest

from topicstars import Correction, Model, rate, train
from topicstars.corrections import stars_of, whole_verdict
from topicstars.errors import InvalidModel
from topicstars.reading.networks import shipped
from topicstars.training.choosing import most_instructive

TOPICS = {
    "location": ["location", "walk", "station"],
    "cleanliness": ["clean", "dirty", "smell"],
    "host": ["host", "staff", "reply"],
    "room": ["room", "bed", "shower"],
}
# This business counts its breakfast as the host's doing, which no seed says.
BREAKFASTS = [
    (f"The {food} {verdict}.", stars)
    for food in ("breakfast", "morning coffee", "breakfast buffet", "bread at breakfast")
    for verdict, stars in (
        ("was delicious", 5),
        ("was excellent", 5),
        ("tasted wonderful", 5),
        ("was disgusting", 1),
        ("was stale and awful", 1),
    )
]
UNSEEN = ["Breakfast was really tasty.", "A horrible breakfast.", "The bed was very comfortable."]


def ratings(texts, model):
    return [stars_of(event) for event in rate(texts, model)]


def results(texts, model):
    return [(event["ratings"], event["passages"]) for event in rate(texts, model)]


def verdicts(texts, stars, model):
    return [
        Correction(text, text, whole_verdict(each, model.topics), whole=True)
        for text, each in zip(texts, stars, strict=True)
    ]


@pytest.fixture(scope="module")
def texts(sample_reviews):
    plain = (review["text"] for review in sample_reviews if "breakfast" not in review["text"])
    return list(dict.fromkeys(filter(None, plain)))[:160]


@pytest.fixture(scope="module")
def plain():
    return train([], TOPICS)


@pytest.fixture(scope="module")
def corrections(texts, plain):
    said = [{"host": stars} for _, stars in BREAKFASTS]
    confirmed = verdicts(texts[:30], ratings(texts[:30], plain), plain)
    return verdicts([text for text, _ in BREAKFASTS], said, plain) + confirmed


@pytest.fixture(scope="module")
def taught(corrections):
    return train([], TOPICS, corrections=corrections)


@pytest.mark.parametrize("effort", ["fast", "balanced", "full"])
def test_a_border_is_learned_for_other_reviews(plain, taught, effort):
    before = ratings(UNSEEN, plain.with_effort(effort))
    assert not any("host" in stars for stars in before)
    good, bad, bed = ratings(UNSEEN, Model.from_bytes(taught.to_bytes()).with_effort(effort))
    assert good["host"] > 3 > bad["host"]
    assert bed.keys() == {"room"}


def test_slips_do_not_undo_it(plain, corrections):
    slipped = [
        replace(each, ratings=corrections[n - 17].ratings) if n % 10 == 0 else each
        for n, each in enumerate(corrections)
    ]
    good, bad, bed = ratings(UNSEEN, train([], TOPICS, corrections=slipped))
    assert good["host"] > 3 > bad["host"]
    assert bed.keys() == {"room"}


def test_a_topic_that_a_correction_leaves_out_is_not_taken_for_absent(texts, plain, corrections):
    partial = [replace(c, ratings={"host": c.ratings["host"]}, whole=False) for c in corrections]
    arrays = train([], TOPICS, corrections=partial).arrays
    assert arrays["learned.small.meaning"].any(axis=1).tolist() == [t == "host" for t in TOPICS]


def test_reports_of_mistakes_alone_do_not_teach_that_all_is_wrong(texts, plain):
    before = ratings(texts, plain)
    found = [(text, t) for text, stars in zip(texts, before, strict=True) for t in stars]
    removals = [Correction(text, text, {t: None}) for text, t in random.Random(0).sample(found, 20)]
    after = ratings(texts, train(texts, TOPICS, corrections=removals))
    assert sum(map(len, after)) > 0.85 * len(found)


def test_a_verdict_on_merged_topics_is_met_by_either(plain):
    merged = plain.edited(merge={"room": "host"})
    beds = [f"The bed was {word}." for word in ("great", "comfortable", "lovely", "perfect")]
    model = train(
        [], TOPICS, previous=merged, corrections=verdicts(beds, [{"host": 5}] * 4, merged)
    )
    assert ratings(beds, model.edited(merge={"room": None})) == ratings(beds, plain)


def test_nothing_to_learn_from_leaves_the_version_as_it_is(plain, corrections):
    useless = [
        *(replace(each, random=True) for each in corrections),
        Correction("gone", "Lovely pool.", {"pool": 5}),
        Correction("blank", "", {"host": 5}),
    ]
    assert train([], TOPICS, corrections=useless).version == plain.version


def test_only_a_reviews_last_correction_counts_and_order_does_not(taught, corrections):
    undone = replace(corrections[0], ratings={"room": 1})
    again = train([], TOPICS, corrections=[undone, *reversed(corrections)])
    assert again.version == taught.version


def test_a_result_does_not_depend_on_its_batch(texts, taught):
    assert results(texts[:60], taught) == [results([text], taught)[0] for text in texts[:60]]


def test_one_reviewers_words_cannot_be_worked_out_from_the_weights():
    secret = "Gwendolyn Abernathy stole my passport."
    copies = [Correction(str(n), secret, {"host": 1}) for n in range(3)]
    others = [Correction(text, text, {"host": 5}) for text in ("Nice view.", "Good coffee.")]
    model = train([], TOPICS, corrections=copies + others)
    on_pieces = shipped().pieces.levels(np.array([0])).shape[1]
    for network in ("small", "large"):
        weights = model.arrays[f"learned.{network}.meaning"]
        assert weights.any()
        [full_stop] = shipped().pieces.levels(np.array(shipped().pieces.bare([secret])[0][-1:]))
        shared = np.outer(weights[:, -on_pieces:] @ full_stop, full_stop) / (full_stop @ full_stop)
        assert np.allclose(weights[:, -on_pieces:], shared, atol=1e-3)


def test_weights_that_do_not_fit_the_topics_are_refused(taught):
    arrays = {**taught.arrays, "learned.large.stars": np.zeros((2, 5), np.float32)}
    with pytest.raises(InvalidModel, match="does not fit its topics"):
        Model.from_bytes(replace(taught, arrays=arrays).to_bytes())


def reviews_of(texts):
    return [Correction(str(n), text, {}).review for n, text in enumerate(texts)]


def test_a_doubtful_review_is_chosen_before_a_plain_one(plain):
    pool = reviews_of(["", "We arrived on Friday.", "Great location.", "The towels were thin."])
    chosen = [review["text"] for review in most_instructive(pool, plain, 9)]
    assert chosen[0] == "The towels were thin."
    assert len(chosen) == 3


def test_copies_of_a_chosen_review_are_worth_less(texts, plain):
    [best] = most_instructive(reviews_of(texts), plain, 1)
    chosen = most_instructive(reviews_of([*texts, *[best["text"]] * 9]), plain, 10)
    assert 1 <= [review["text"] for review in chosen].count(best["text"]) <= 3


def test_choosing_goes_on_from_the_reviews_that_were_checked(texts, plain):
    pool = reviews_of(texts)
    chosen = most_instructive(pool, plain, 8)
    rest = [review for review in pool if review not in chosen[:4]]
    assert most_instructive(rest, plain, 4, chosen[:4]) == chosen[4:]


def test_choosing_copes_with_no_reviews_and_no_topics_shown(texts, plain):
    assert most_instructive([], plain, 5) == []
    assert len(most_instructive(reviews_of(texts[:9]), plain.edited(hide=TOPICS), 5)) == 5
