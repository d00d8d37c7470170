"""Each of the paper's equations, against values worked out by hand. None needs any data."""

import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st

from topicstars.errors import MissingResource
from topicstars.paper.rating import normalised, rate, stars, to_pss, to_sentiment
from topicstars.paper.sentiment import negated, weighted_sum
from topicstars.paper.vectors import similarity, word_scores

SCORES = {"room": 0.1, "loved": 0.3, "clean": 0.2, "truly": 0.05, "beside": 0.4}


def vectors(**by_word):
    table = KeyedVectors(2)
    table.add_vectors(list(by_word), np.array(list(by_word.values()), np.float32))
    return table


def review(*sentences):
    return [{"topics": topics.split(), "sentiment": to_sentiment(pss)} for topics, pss in sentences]


def test_eq_2_is_the_cosine():
    table = np.array([[3, 4], [-4, -3], [-3, 4], [0, 0]], np.float32)
    cosines = similarity(table, np.array([4, 3], np.float32))
    assert cosines == pytest.approx([24 / 25, -1, 0, 0])


def test_eq_1_is_likeness_to_the_positive_seed_less_likeness_to_the_negative():
    table = vectors(good=[2, 0], bad=[0, 5], fine=[4, 3], grim=[5, 12])
    assert word_scores(table, ["good"], ["bad"]) == pytest.approx(
        {"good": 1, "bad": -1, "fine": 4 / 5 - 3 / 5, "grim": 5 / 13 - 12 / 13}
    )


def test_several_seed_words_count_equally_whatever_their_length():
    table = vectors(good=[30, 40], great=[3, -4], bad=[0, 1], fine=[4, 3])
    assert word_scores(table, ["good", "great"], ["bad"])["fine"] == pytest.approx(4 / 5 - 3 / 5)


def test_a_seed_word_with_no_vector_is_named():
    with pytest.raises(MissingResource, match="'grand'"):
        word_scores(vectors(good=[1, 0], bad=[0, 1]), ["grand"], ["bad"])


@pytest.mark.parametrize(
    ("sentence", "inverted"),
    [
        ("a b c not d e f", "c d e"),
        ("no a b c", "a b"),
        ("a b never", "b"),
        ("a , not b , c", "b"),
        ("a not , b", "a"),
        ("a b c", ""),
    ],
)
def test_negation_reaches_one_token_back_and_two_on_until_punctuation(sentence, inverted):
    tokens = sentence.split()
    assert [tokens[at] for at in sorted(negated(tokens))] == inverted.split()


def test_eq_3_weighs_nouns_1_verbs_3_adjectives_2_adverbs_2_and_the_rest_0():
    tagged = [("truly", "RB"), ("loved", "VBD"), ("clean", "JJS"), ("room", "NNS")]
    tagged += [("beside", "IN"), ("unheard", "JJ")]
    assert weighted_sum(tagged, SCORES) == pytest.approx(2 * 0.05 + 3 * 0.3 + 2 * 0.2 + 1 * 0.1)


def test_eq_3_inverts_a_negated_word_once():
    tagged = [("room", "NN"), ("is", "VBZ"), ("not", "RB"), ("clean", "JJ"), ("nor", "CC")]
    assert weighted_sum(tagged, SCORES) == pytest.approx(1 * 0.1 - 2 * 0.2)


def test_eq_4_on_the_scores_of_table_3():
    assert normalised([3.46, -0.58, 1.72]) == pytest.approx([5, 0, 5 * 2.30 / 4.04])


@pytest.mark.parametrize(
    ("average", "expected"),
    [(0, 1), (0.01, 1), (1, 1), (1.01, 2), (2, 2), (2.5, 3), (3, 3), (4, 4), (4.01, 5), (5, 5)],
)
def test_table_4(average, expected):
    assert stars(average) == expected


def test_a_topic_gets_the_average_of_its_sentences():
    verdict = rate(review(("location", 3.46), ("amenities", -0.58), ("amenities", 1.72)))
    assert verdict.topics == [
        ("location", 5, 5, 1, False),
        ("amenities", 2, pytest.approx(5 * 2.30 / 4.04 / 2), 2, True),
    ]


def test_an_average_on_a_boundary_of_table_4_stays_below_it():
    verdict = rate(review(("", 0), ("a", 0.3), ("b", 0.6), ("c", 0.9), ("d", 1.2), ("", 1.5)))
    assert [topic.stars for topic in verdict.topics] == [1, 2, 3, 4]


@pytest.mark.parametrize(("pss", "expected"), [(0.4, 5), (-0.4, 1)])
@pytest.mark.parametrize("sentences", [1, 3])
def test_equal_scores_go_by_their_sign(pss, expected, sentences):
    [topic] = rate(review(*[("room", pss)] * sentences)).topics
    assert topic.stars == expected


def test_a_review_with_no_scored_word_has_no_opinion():
    assert rate(review(("room", 0), ("host", 0))) == (None, [])


@given(st.lists(st.floats(-500, 500), min_size=1, max_size=10))
def test_results_stay_on_their_scales(scores):
    assert [to_pss(to_sentiment(pss)) for pss in scores] == pytest.approx(scores)
    verdict = rate(review(*((f"t{at}", pss) for at, pss in enumerate(scores))))
    assert all(1 <= topic.stars <= 5 and 0 <= topic.score <= 5 for topic in verdict.topics)
    assert verdict.overall is None or 1 <= verdict.overall <= 5
