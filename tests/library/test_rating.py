from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.library.test_cleaning import LAYOUT, MARKUP, PROSE, texts
from topicstars import rate, stages, train
from topicstars.reading.networks import shipped
from topicstars.reading.rating import rate_passages
from topicstars.reading.reader import Reader
from topicstars.reading.recipe import Recipe

sentiments = st.lists(st.integers(-1000, 1000).filter(bool).map(lambda n: n / 1000), max_size=6)


def verdict(**topics):
    passages = [
        {"sentiment": sentiment, "opinions": [{"topic": topic, "sentiment": sentiment}]}
        for topic, felt in topics.items()
        for sentiment in felt
    ]
    return rate_passages(passages, Recipe(words={}))


def test_each_topic_gets_its_own_stars_and_the_words_that_earned_them(rated):
    event = rated("🏠 We came by car. Great location but a filthy bathroom.")
    stars = {rating["topic"]: rating["stars"] for rating in event["ratings"]}
    assert (stars["location"], stars["cleanliness"]) == (5, 1)
    assert "host" not in stars
    fact, judging = event["passages"]
    assert (fact["sentiment"], fact["opinions"]) == (0, [])
    assert (
        event["text"][judging["start"] : judging["end"]] == "Great location but a filthy bathroom."
    )
    felt = {opinion["topic"]: opinion["sentiment"] for opinion in judging["opinions"]}
    assert felt["cleanliness"] < 0 < felt["location"]


def test_the_scale_is_the_same_in_every_review(stars):
    assert min(stars("Perfect location. Wonderful host. The bed was good.").values()) >= 4
    assert max(stars("Horrible location. Rude host. The bed was poor.").values()) <= 2


@pytest.mark.parametrize(
    ("text", "topic", "lowest", "highest"),
    [
        ("The kitchen isn't very clean.", "cleanliness", 1, 2),
        ("We never had any problem with the host.", "host", 4, 5),
        ("The bed could have been softer.", "room", 1, 3),
        ("We expected a dirty flat, but it was spotless.", "cleanliness", 4, 5),
        ("I was hoping for a friendly host but he was rude.", "host", 1, 2),
        ("The host? Dreadful.", "host", 1, 2),
        ("The location was average.", "location", 3, 3),
        ("We saw mice and a cockroach.", "cleanliness", 1, 2),
        ("I wouldn&#39;t recommend this host", "host", 1, 2),
        ("Pros: location. Cons: parking, bathroom.", "room", 1, 2),
        ("Cons: Cleanliness of the room and the location", "location", 1, 2),
        ("Location: 1 | Cleanliness: 5", "location", 1, 2),
    ],
)
def test_negations_idioms_lists_and_half_praise(stars, text, topic, lowest, highest):
    assert lowest <= stars(text)[topic] <= highest


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("ar", "الموقع ممتاز. النظافة سيئة جدا."),
        ("de", "Die Lage ist hervorragend. Die Wohnung war sehr schmutzig."),
        ("es", "La ubicación es excelente. El piso estaba muy sucio."),
        ("fr", "L'emplacement est excellent. L'appartement était très sale."),
        ("hi", "होटल की लोकेशन बहुत बढ़िया है, स्टेशन पास है। कमरा बहुत गंदा था।"),
        ("id", "Lokasinya sangat strategis. Kamarnya kotor sekali dan tidak dibersihkan."),
        ("it", "La posizione è ottima. L'appartamento era molto sporco."),
        ("ja", "立地は最高です。部屋はとても汚かったです。"),
        ("ko", "위치가 정말 좋아요. 방이 너무 더러웠어요."),
        ("nl", "De ligging is uitstekend. Het appartement was erg vies."),
        ("pl", "Lokalizacja jest świetna. Mieszkanie było bardzo brudne."),
        ("pt", "A localização é ótima. O apartamento estava muito sujo."),
        ("ru", "Расположение отличное. В квартире было очень грязно."),
        ("tr", "Konumu harika. Daire çok kirliydi."),
        ("vi", "Vị trí rất tuyệt vời. Phòng rất bẩn."),
        ("zh", "位置非常好。房间很脏。"),
    ],
)
def test_one_set_of_topics_serves_every_language(rated, stars, language, text):
    found = stars(text)
    assert found["location"] >= 4
    assert found["cleanliness"] <= 2
    assert rated(text)["language"] == language


@pytest.mark.parametrize("text", ["Всё плохо", "Alles schlecht"])
def test_a_curt_complaint_in_another_language_is_one(rated, text):
    assert rated(text)["overall"] < 2.5


def test_seeds_may_be_in_any_language(stars):
    model = train([], {"limpieza": ["limpio", "sucio"], "价格": ["价格", "贵"], "Lage": ["lage"]})
    found = stars("The flat was filthy. The price was very reasonable.", model)
    assert found.keys() == {"limpieza", "价格"}
    assert found["limpieza"] <= 2 < 4 <= found["价格"]


def test_a_topic_can_be_told_what_it_is_not(stars):
    others = {"host": ["host"], "location": ["location"]}
    wide = train([], {"room": ["room", "bed", "flat", "furniture"], **others})
    narrow = train([], {"room": ["room", "bed", "flat", "furniture", "-sofa"], **others})
    assert "room" in stars("The sofa was uncomfortable.", wide)
    assert stars("The sofa was uncomfortable.", narrow) == {}
    assert stars("The room was tiny.", narrow)["room"] <= 2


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
def test_scores_stay_on_the_scale_and_on_their_own_side(room, host):
    found = verdict(room=room, host=host)
    assert [topic.topic for topic in found.topics] == ["room"] * any(room) + ["host"] * any(host)
    assert (found.overall is None) == (not found.topics)
    for topic in found.topics:
        assert 1 <= topic.score <= 5
        assert abs(topic.score - topic.stars) <= 0.5
    if room and max(room) < -0.26:
        assert found.topics[0].stars <= 2


def test_effort_says_how_much_the_large_network_reads(sample_reviews, sample_model):
    def unsure(effort):
        events = stages.tag(stages.clean(sample_reviews), sample_model.with_effort(effort))
        return {passage["unsure"] for event in events for passage in event["passages"]}

    efforts = ("fast", "balanced", "full")
    assert list(map(unsure, efforts)) == [{False}, {False, True}, {True}]
    assert len({sample_model.with_effort(effort).version for effort in efforts}) == 3


def without_order(events):
    return [event | {"sequence": None, "review_id": None} for event in events]


@pytest.mark.parametrize("effort", ["fast", "balanced"])
def test_a_result_is_the_same_to_the_last_digit_in_any_batch(sample_reviews, sample_model, effort):
    model, texts = sample_model.with_effort(effort), [review["text"] for review in sample_reviews]
    alone = [event for text in texts for event in rate([text], model)]
    assert without_order(rate(texts, replace(model))) == without_order(alone)


@pytest.mark.parametrize("read", [Reader.skim, Reader.study])
def test_the_chances_behind_a_sentiment_are_the_same_alone_as_in_a_batch(read):
    reader = Reader(shipped(), [["room", "bed"], ["host", "staff"], ["price"]])
    sentences = [f"The {thing} was not as good as we hoped" for thing in ("room", "host", "bed")]
    together = read(reader, sentences)
    for row, sentence in enumerate(sentences):
        alone = read(reader, [sentence])
        assert (alone.stars[0] == together.stars[row]).all()
        assert (alone.overall[0] == together.overall[row]).all()


@settings(max_examples=30)
@given(
    st.lists(texts(st.sampled_from(PROSE + MARKUP + LAYOUT).filter(str.isprintable)), max_size=5)
)
def test_odd_text_does_not_depend_on_its_batch_either(sample_model, odd):
    alone = [event for text in odd for event in rate([text], sample_model)]
    assert without_order(rate(odd, sample_model)) == without_order(alone)
