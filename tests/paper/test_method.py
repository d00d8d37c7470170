import itertools
import re
import string
from dataclasses import replace

import numpy as np
import pytest
from gensim.models import LdaModel

from topicstars import Model, rate
from topicstars.paper.cleaning import split, stems
from topicstars.paper.rating import to_pss
from topicstars.paper.tagging import LdaTagger
from topicstars.paper.topics import find_topics
from topicstars.training.fitting import train

pytestmark = pytest.mark.usefixtures("nltk_files")

TABLE_3 = [
    "This spot has a perfect location as it's nestled in a quiet neighborhood yet only a 3 min "
    "walk to the St Mary's Green Line C stop.",
    "Dirty grubby apartment with single AC in one bedroom so rest of apartment was boiling, broken "
    "TV Screen, kitchen smelt of Gas, broken closet door, cracked tiles in bathroom that smelt "
    "damp, filthy stairs carpet, and dirty paint work.",
    "The kitchenette was perfect for medium cooking as it has a stove, refrigerator and has "
    "cleaning supplies to cleanup after!",
]
GIVEN = {"location": ["walk", "train station"], "room": ["bed", "kitchen"]}


def pss(model, *sentences):
    return [to_pss(event["passages"][0]["sentiment"]) for event in rate(sentences, model)]


def tags(model, *sentences):
    return [event["passages"][0]["topics"] for event in rate(sentences, model)]


@pytest.fixture(scope="module")
def given_model(paper_options):
    return train([], GIVEN, options=paper_options)


def test_section_3_1_leaves_the_stems_of_mended_words():
    [sentence] = split("The <b>rooms</b> were beautifull & gr8, see https://a.example/x #1!!")
    assert stems(sentence["words"]) == ["room", "beauti", "great", "see"]


def test_sentences_keep_their_offsets():
    text = "😍 Mr. Fox was kind. Great view!<br/>  Bad bed\r\n...\nThe end."
    assert [text[p["start"] : p["end"]] for p in split(text)] == [
        "😍 Mr. Fox was kind.",
        "Great view!",
        "Bad bed",
        "The end.",
    ]


def test_table_3_has_the_papers_signs_and_order(paper_model):
    location, dirty, kitchenette = pss(paper_model, *TABLE_3)
    assert location > kitchenette > 0 > dirty


def test_a_contraction_negates_and_stop_words_score_nothing(paper_model):
    plain, negated, empty = pss(paper_model, "It was nice.", "It wasn't nice.", "It was very so.")
    assert plain > 0
    assert negated == pytest.approx(-plain)
    assert empty == 0


def test_seed_words_are_a_setting(paper_options):
    swapped = replace(paper_options, positive_seeds=("Bad",), negative_seeds=("good",))
    model = train([], GIVEN, options=swapped)
    assert pss(model, "It was great.")[0] < 0
    assert model.settings == {"positive_seeds": ["bad"], "negative_seeds": ["good"]}


def test_lda_finds_ten_topics_of_ten_words(paper_model):
    assert [topic.id for topic in paper_model.topics] == [f"T{n}" for n in range(1, 11)]
    for topic in paper_model.topics:
        assert len(topic.words) == 10
        assert list(topic.weights) == sorted(topic.weights, reverse=True)
        assert all(re.fullmatch("[a-z]+", word) for word in topic.words)


def test_lda_keeps_the_3000_commonest_words():
    words = [
        "".join(letters) + "x"
        for letters in itertools.product(string.ascii_lowercase[:15], repeat=3)
    ]
    lda = find_topics([words, words[-3000:]], [])
    assert set(lda.vocabulary) == set(words[-3000:])


def test_a_sentence_gets_the_topic_that_gensim_finds_likeliest(paper_model, sample_reviews):
    vocabulary, word_topics = paper_model.data["vocabulary"], paper_model.arrays["word_topics"]
    sentences = [p["words"] for review in sample_reviews for p in split(review["text"])]
    ours = LdaTagger(vocabulary, word_topics).likeliest(sentences)
    lda = LdaModel(num_topics=10, id2word=dict(enumerate(vocabulary)), random_state=0)
    lda.expElogbeta = np.ascontiguousarray(word_topics.T)
    bags = [[(vocabulary.index(s), 1) for s in stems(x) if s in vocabulary] for x in sentences]
    theirs = lda.inference(bags)[0].argmax(axis=1)
    assert [topic is None for topic in ours] == [not bag for bag in bags]
    # gensim starts at random, so close calls may fall either way.
    assert np.mean([a == b for a, b in zip(ours, theirs, strict=True) if a is not None]) > 0.9


def test_a_saved_model_rates_alike_in_any_batch(paper_model, sample_reviews):
    texts = [{"review_id": "r", "text": review["text"]} for review in sample_reviews[:60]]
    loaded = Model.from_bytes(paper_model.to_bytes())
    alone = [next(rate([text], loaded))["ratings"] for text in texts]
    assert alone == [event["ratings"] for event in rate(texts, paper_model)]
    assert sum(map(len, alone)) > len(texts)


def test_a_theme_averages_the_sentences_of_all_its_topics(paper_model):
    text = " ".join(TABLE_3)
    [apart] = rate([text], paper_model)
    themed = paper_model.edited(merge={topic.id: "T1" for topic in paper_model.topics[1:]})
    [theme] = next(rate([text], themed))["ratings"]
    total = sum(rating["score"] * rating["mentions"] for rating in apart["ratings"])
    assert (theme["topic"], theme["mentions"]) == ("T1", 3)
    assert theme["score"] == pytest.approx(total / 3)


def test_given_topics_go_by_their_keywords(given_model):
    assert tags(
        given_model,
        "It is by two train stations.",
        "Nice beds and nice walks.",
        "The petrol station has a train set.",
    ) == [["location"], ["location", "room"], []]


def test_found_topics_take_what_given_ones_leave(sample_reviews, paper_options):
    model = train(sample_reviews[:120], GIVEN, options=replace(paper_options, discover=True))
    [bed], [host] = tags(model, "A lovely bed.", "A friendly host.")
    assert (bed, host[0]) == ("room", "T")


def test_retraining_gives_an_earlier_id_only_to_the_same_topic():
    reviews = [["pool", "swim", "towel"], ["bus", "train", "tram"]] * 10
    first = find_topics(reviews, []).topics
    bus = max(first, key=lambda topic: dict(zip(topic.words, topic.weights, strict=True))["bus"])
    gone = replace(bus, id="T41", words=tuple(word + "ish" for word in bus.words))
    second = find_topics(reviews[::-1], [replace(bus, id="T40"), gone]).topics
    [kept] = [topic for topic in second if topic.id == "T40"]
    assert set(kept.words[:3]) == {"bus", "train", "tram"}
    assert {topic.id for topic in second} == {"T40", *(f"T{n}" for n in range(42, 51))}
