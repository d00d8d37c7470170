"""Finding subtopics and assigning them, through the Python interface."""

from dataclasses import replace

import pandas
import pytest

from tests.subtopics.reviews import (
    KNOWN,
    REVIEWS,
    TOPICS,
    VAGUE,
    commonest,
    found_in,
    saying,
    unseen,
    written,
)
from topicstars import Model, rate, rate_table, train
from topicstars.errors import InvalidModel

TRANSLATIONS = {
    "ads": [
        "Viel zu viel Werbung.",
        "Hay demasiados anuncios.",
        "Il y a trop de publicités.",
        "Слишком много рекламы.",
    ],
}


@pytest.mark.parametrize("thing", KNOWN)
def test_what_many_say_is_one_subtopic_that_a_new_wording_gets_too(model, ids, thing):
    given = [[s["id"] for s in event["subtopics"]] for event in rate(saying(thing), model)]

    assert given.count([ids[thing]]) >= 16
    assert {found for each in given for found in each} == {ids[thing]}
    assert commonest(thing, model)["kind"] == KNOWN[thing]
    assert found_in(unseen(thing), model) == [ids[thing]]


def test_nothing_else_is_a_subtopic(model, ids):
    assert sorted(subtopic.id for subtopic in model.subtopics) == sorted(ids.values())
    assert [found_in(text, model) for text in VAGUE] == [[]] * len(VAGUE)


@pytest.mark.parametrize(
    ("thing", "words", "topic"),
    [
        ("crashes", "crashes", "stability"),
        ("ads", "many ads", "ads"),
        ("login", "log in", "account"),
        ("picture", "picture quality", "picture"),
        ("dark mode", "dark mode", None),
    ],
)
def test_a_subtopic_is_named_for_its_thing_and_lies_under_a_given_topic_or_none(
    model, thing, words, topic
):
    subtopic = commonest(thing, model)
    assert words in subtopic["name"].lower()
    assert subtopic["topic"] == topic


def test_subtopics_lie_under_discovered_topics_too():
    model = train(REVIEWS)
    [event] = rate([unseen("ads")], model)
    assert commonest("ads", model)["topic"] == event["ratings"][0]["topic"]


@pytest.mark.parametrize(
    "text",
    [
        "The app never crashes on startup.",
        "No ads at all, lovely.",
        "Terrible picture quality.",
        "Please add a sleep timer.",
        unseen("battery"),
    ],
)
def test_the_opposite_or_another_thing_gets_no_subtopic(model, text):
    assert found_in(text, model) == []


def test_each_passage_has_its_own_subtopic_and_a_review_lists_one_once(model, ids):
    [event] = rate(["Too many ads. Great picture quality. There are too many ads."], model)

    ads, picture = ids["ads"], ids["picture"]
    assert [passage["subtopics"] for passage in event["passages"]] == [[ads], [picture], [ads]]
    assert [subtopic["id"] for subtopic in event["subtopics"]] == [ads, picture]


@pytest.mark.parametrize(
    "text", ["Please add a dark mode.", "Please add a sleep timer.", "Bitte fügt Untertitel hinzu."]
)
def test_please_add_is_a_request_and_not_praise(model, text):
    [event] = rate([text], model)

    assert [passage["request"] for passage in event["passages"]] == [True]
    assert {subtopic["kind"] for subtopic in event["subtopics"]} <= {"request"}
    assert all(rating["stars"] <= 3 for rating in event["ratings"])
    assert (event["overall"] or 3) < 3.5


def test_praise_and_complaints_are_not_requests(model):
    events = rate(saying("picture") + saying("crashes"), model)
    assert not any(passage["request"] for event in events for passage in event["passages"])


def test_one_subtopic_gathers_all_languages():
    foreign = [
        {"text": text} for texts in TRANSLATIONS.values() for text in texts for _ in range(5)
    ]
    model = train(REVIEWS + foreign, TOPICS)

    for thing, texts in TRANSLATIONS.items():
        wanted = [commonest(thing, model)["id"]]
        assert {text: found_in(text, model) for text in texts} == dict.fromkeys(texts, wanted)


def test_a_model_holds_no_name_of_a_person_nor_the_wording_of_one_reviewer():
    rude = [
        f"{start}{name} from support {deed}."
        for name in ("Zebedee", "Maria")
        for start in ("", "Sadly ")
        for deed in ("was rude", "was very rude", "never replies", "never replies to emails")
    ]
    lone = {"text": "Gallumphing wombats ruin it. " * 12}
    twice = [{"text": "Flibbertigibbet banners ruin every single film that I try to watch."}] * 6
    reviews = [*REVIEWS, *written("rude", rude, 32), lone, *twice]

    model = train(reviews, TOPICS)

    names = " ".join(subtopic.name for subtopic in model.subtopics).lower()
    assert "rude" in names or "replies" in names
    for word in ("zebedee", "maria", "gallumphing", "wombats", "flibbertigibbet"):
        assert word not in names
    assert b"zebedee" not in model.to_bytes().lower()


@pytest.mark.parametrize("effort", ["fast", "balanced"])
def test_a_result_does_not_depend_on_its_batch(model, effort):
    model = model.with_effort(effort)
    reviews = [*REVIEWS[::3], {"review_id": "long", "text": "Too many ads, and it crashes. " * 50}]

    def results(events):
        return [(event["subtopics"], event["passages"]) for event in events]

    together = results(rate(reviews, model))
    assert any(subtopics for subtopics, _ in together)
    assert results(next(rate([review], model)) for review in reviews) == together
    assert results(rate(reviews[::-1], model)) == together[::-1]


def test_rate_table_has_the_stars_of_topics_and_no_column_for_a_subtopic(model):
    texts = [unseen("ads"), unseen("picture"), unseen("dark mode")]
    table = rate_table(pandas.DataFrame({"text": texts}, index=["c", "a", "b"]), model)

    assert (list(table.index), list(table.columns)) == (["c", "a", "b"], list(TOPICS))
    assert table["ads"]["c"] < 3 < table["picture"]["a"]
    assert table.notna().sum(axis=1).tolist() == [1, 1, 0]


def test_a_saved_model_assigns_the_same(model, tmp_path):
    model.save(tmp_path / "app.model")
    assert list(rate(REVIEWS, Model.load(tmp_path / "app.model"))) == list(rate(REVIEWS, model))


@pytest.mark.parametrize(
    "damage", [{"wordings": {"a": [[]]}}, {"wordings": {"a": "text"}}, {"hushed": {"▁app": 300}}]
)
def test_a_model_with_damaged_wordings_is_refused_when_it_is_opened(model, damage):
    with pytest.raises(InvalidModel, match="damaged"):
        Model.from_bytes(replace(model, data={**model.data, **damage}).to_bytes())


def test_subtopics_keep_their_wordings_when_a_model_is_upgraded(model, ids):
    renamed = model.edited(rename={ids["ads"]: "Ticket 12"})
    old = replace(renamed, data={**model.data, "reader": "another"})
    assert found_in(unseen("ads"), Model.from_bytes(old.to_bytes())) == [ids["ads"]]


@pytest.mark.parametrize("is_incident", [True, False])
def test_a_bare_subject_names_a_subtopic_only_if_its_complaints_come_at_once(is_incident):
    faults = ["is awful", "drives me mad", "is a disgrace", "is terrible", "annoys me", "is a joke"]
    texts = [f"The voucher {fault}." for fault in faults] + ["I hate the voucher.", "Bad voucher."]
    usual = [
        {"text": review["text"], "created_at": f"2026-{n % 11 + 1:02}-10"}
        for n, review in enumerate(REVIEWS * 4)
    ]
    vouchers = [
        {"text": text, "created_at": f"2026-{5 if is_incident else n + 1:02}-20"}
        for n, text in enumerate(texts)
    ]

    names = [subtopic.name.lower() for subtopic in train(usual + vouchers, TOPICS).subtopics]

    assert any("voucher" in name for name in names) == is_incident
