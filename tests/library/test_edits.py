from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from topicstars import Model
from topicstars.errors import EditConflict, InvalidTopics
from topicstars.subtopic import Subtopic
from topicstars.topic import Topic, carry_edits, reported_ids
from topicstars.training.fitting import provisional_model

MODEL = replace(
    provisional_model({"room": ["room"], "host": ["host"], "price": ["price"]}),
    subtopics=(
        Subtopic("s1", "Hard bed", "complaint", "room"),
        Subtopic("s2", "Lumpy mattress", "complaint", "room"),
        Subtopic("s3", "Add a kettle", "request"),
    ),
)


def everything(model):
    return [*model.topics, *model.subtopics]


def test_subtopics_are_edited_as_topics_are():
    edited = MODEL.edited(rename={"s1": " Bad\n bed "}, merge={"s2": "s1"}, hide=["s3", "host"])

    assert reported_ids(edited.subtopics) == {"s1": "s1", "s2": "s1"}
    assert Model.from_bytes(edited.to_bytes()).subtopics_shown["s1"]["name"] == "Bad bed"
    assert list(edited.reported_as) == ["room", "price"]


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"rename": {"room": "ＨＯＳＴ\u200b "}}, "would both be named"),
        ({"rename": {"room": "Stay", "price": "stay"}}, "would both be named"),
        ({"rename": {"s3": "hard  bed"}}, "would both be named"),
        ({"rename": {"room": "\u200b"}}, "1 to 100 characters"),
        ({"rename": {"room": "Ro\ud83dom"}}, "control character"),
        ({"merge": {"room": "host"}, "hide": ["host"]}, "'Host' is hidden"),
        ({"merge": {"room": "price", "price": "host"}, "hide": ["host"]}, "'Host' is hidden"),
        ({"merge": {"s1": "s3"}}, "complaint 'Hard bed' cannot be part of the request"),
        ({"merge": {"s1": "room"}}, "cannot be part of the topic"),
        ({"merge": {"room": "s1"}}, "cannot be part of the complaint"),
        ({"hide": ["s4"]}, "host, price, room, and 3 subtopics"),
    ],
)
def test_an_edit_that_would_mislead_is_refused(edit, cause):
    with pytest.raises(InvalidTopics, match=cause):
        MODEL.edited(**edit)


def test_names_can_be_swapped_and_a_theme_can_take_the_name_of_its_part():
    assert MODEL.edited(rename={"room": "Host", "host": "Room"}).names["room"] == "Host"
    theme = MODEL.edited(rename={"room": "Host"}, merge={"host": "room"})

    with pytest.raises(InvalidTopics, match="would both be named"):
        theme.edited(merge={"host": None})


def test_a_stored_model_with_such_faults_opens_and_can_be_edited_and_mended():
    room, host, price = MODEL.topics
    faulty = (replace(room, name="Host", hidden=True), host, replace(price, merged_into="room"))

    model = Model.from_bytes(replace(MODEL, topics=faulty).to_bytes())

    assert model.topics == faulty
    assert model.edited(rename={"price": "Cost"}, merge={"price": "room"}).names["price"] == "Cost"
    mended = model.edited(rename={"room": "Room"}, merge={"price": None}, show=["room"])
    assert mended.version == MODEL.version


def test_an_edit_of_an_older_version_keeps_what_others_did_since():
    theirs = MODEL.edited(rename={"room": "Flat"}, merge={"room": "host"})
    form = {"rename": {"room": "Room"}, "merge": {"room": None}, "seen": everything(MODEL)}

    assert theirs.edited(**form, hide=["room"]).version == theirs.edited(hide=["room"]).version
    assert theirs.edited(**form | {"rename": {"room": "Flat"}}).version == theirs.version
    with pytest.raises(EditConflict, match="renamed 'Room' to 'Flat'"):
        theirs.edited(**form | {"rename": {"room": "Suite"}})
    with pytest.raises(EditConflict, match="merged into"):
        theirs.edited(**form | {"merge": {"room": "price"}})


def test_retraining_gives_no_new_topic_a_name_that_is_taken():
    found = [Topic("staff", "Staff"), Topic("host", "Host"), Topic("crew", "staff")]

    carried = carry_edits(found, MODEL.edited(rename={"host": "Staff"}).topics)

    assert [topic.name for topic in carried] == ["Staff (2)", "Staff", "staff (3)"]


IDS = st.sampled_from([topic.id for topic in everything(MODEL)])
EDITS = st.fixed_dictionaries(
    {},
    optional={
        "rename": st.dictionaries(IDS, st.sampled_from(["A", "a", "B"]), max_size=1),
        "merge": st.dictionaries(IDS, st.none() | IDS, max_size=1),
        "hide": st.lists(IDS, max_size=1),
        "show": st.lists(IDS, max_size=1),
    },
)


@given(st.lists(EDITS, max_size=12))
def test_no_run_of_edits_shows_one_name_twice_or_hides_without_being_asked(edits):
    model = MODEL
    for edit in edits:
        before = reported_ids(everything(model))
        with suppress(InvalidTopics):
            model = model.edited(**edit)
        shown = reported_ids(everything(model))
        for family in (model.topics, model.subtopics):
            names = [each.name.lower() for each in family if shown.get(each.id) == each.id]
            assert len(names) == len(set(names))
        if not edit.get("hide"):
            assert before.keys() <= shown.keys()
