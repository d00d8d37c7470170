"""What a new version keeps of the subtopics before it."""

from tests.subtopics.reviews import KNOWN, REVIEWS, TOPICS, commonest, found_in, saying, unseen
from topicstars import Model, rate, train
from topicstars.training.subtopics.finding import MOST

GROWN = REVIEWS + saying("battery")


def test_ids_and_names_last_while_a_new_complaint_gets_its_own(model, ids):
    # The reviews that named the ads' subtopic are gone, and nobody speaks of logging in any more.
    kept = [r for r in GROWN if not r["review_id"].startswith(("ads", "login"))]
    reworded = [{"text": text} for text in ["Too many adverts.", "Too many commercials."] * 8]

    retrained = train(kept[::-1] + reworded, TOPICS, previous=Model.from_bytes(model.to_bytes()))

    for thing in KNOWN:
        assert commonest(thing, retrained) == commonest(thing, model)
    assert found_in(unseen("battery"), retrained) == [commonest("battery", retrained)["id"]]
    assert commonest("battery", retrained)["id"] not in ids.values()


def test_retraining_on_the_same_reviews_adds_no_subtopic(model):
    again = train(REVIEWS, TOPICS, previous=train(REVIEWS, TOPICS, previous=model))
    assert again.subtopics == model.subtopics


def test_a_renaming_a_merge_and_hiding_hold_at_once_and_after_retraining(model, ids):
    edited = model.edited(
        rename={ids["crashes"]: "Cannot get in"},
        merge={ids["login"]: ids["crashes"]},
        hide=[ids["ads"]],
    )
    retrained = train(GROWN, TOPICS, previous=edited)

    for version in (edited, retrained):
        [event] = rate([f"{unseen('login')} {unseen('crashes')} {unseen('ads')}"], version)
        shown = [(subtopic["id"], subtopic["name"]) for subtopic in event["subtopics"]]
        assert shown == [(ids["crashes"], "Cannot get in")]
        assert [p["subtopics"] for p in event["passages"]] == [[ids["crashes"]]] * 2 + [[]]
    restored = retrained.edited(merge={ids["login"]: None}, show=[ids["ads"]])
    for thing in ("login", "ads"):
        assert found_in(unseen(thing), restored) == [ids[thing]]


def test_a_subtopic_outlives_its_topic(model, ids):
    fewer = {topic: seeds for topic, seeds in TOPICS.items() if topic != "ads"}

    for version in (model.edited(hide=["ads"]), train(REVIEWS, fewer, previous=model)):
        subtopic = commonest("ads", version)
        assert (subtopic["id"], subtopic["topic"]) == (ids["ads"], None)


def test_when_there_are_too_many_those_go_that_nobody_says_or_has_edited(model, ids, monkeypatch):
    monkeypatch.setitem(MOST, "complaint", 1)
    edited = model.edited(rename={ids["login"]: "Ticket 12"})
    reviews = [r for r in REVIEWS if not r["review_id"].startswith(("ads", "login"))]

    retrained = train(reviews, TOPICS, previous=edited)

    complaints = {each.id for each in retrained.subtopics if each.kind == "complaint"}
    assert complaints == {ids["crashes"], ids["login"]}
