from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from topicstars_services.web.errors import Refusal
from topicstars_services.web.words import WordIndex

TEXTS = ["No hot water.", "The water was not hot", "A CAFÉ with Wi-Fi 😀", "cleaned or not"]


def index_of(texts):
    index = WordIndex()
    for row, text in enumerate(texts):
        index.add(row, text)
    return index


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("hot water", [0, 1]),
        ('"hot water"', [0]),
        ("“hot water”", [0]),
        ('"hot water', [0, 1]),
        ("cafe wi-fi", [2]),
        ("café 😀 -", [2]),
        ("cleaning", [3]),
        ("water OR cafe", []),
        ("water NOT hot", [1]),
        ("wat*", []),
        ("text:water", []),
    ],
)
def test_a_search_is_words_and_phrases_and_never_syntax(query, rows):
    assert index_of(TEXTS).find(query).tolist() == rows


def test_an_edit_is_found_by_its_new_words_only():
    index = index_of(TEXTS)

    for text in ("Cold water.", "Cold water.", "Cold shower."):
        index.add(0, text)

    assert index.find("water").tolist() == [1]
    assert index.find("cold").tolist() == [0]


@pytest.mark.parametrize("query", ["?!", "the " * 13])
def test_a_search_for_no_word_or_too_many_is_refused(query):
    with pytest.raises(Refusal, match="1 to 12 words"):
        index_of(TEXTS).find(query)


@given(st.text(st.sampled_from('a "“”\0*(^-:\u0301😀'), max_size=12))
def test_whatever_is_typed_finds_a_review_that_says_it(text):
    with suppress(Refusal):
        assert index_of([text]).find(text).tolist() == [0]
