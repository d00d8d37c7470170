"""Section 3.1. Sentences keep their stop words and commas until negation and tagging are done."""

import re
from collections.abc import Iterator
from typing import Final

from topicstars.events import Passage
from topicstars.paper import nltk_data
from topicstars.paper.markup import blank_markup
from topicstars.paper.triage import triage
from topicstars.paper.words import plain_words, stem
from topicstars.text.result import CleanText

CLEANING: Final = "paper-1"

_LINE: Final = re.compile(r"\S[^\r\n]*")
_PAUSE: Final = re.compile(r"[;:](?=\s)|[—–]| - ")


def clean_text(text: str) -> CleanText:
    """The sentences of an English review, or why it is set aside."""
    found = triage(text)
    return found if found.status else found._replace(passages=split(text))


def split(text: str) -> list[Passage]:
    """A passage is a sentence, with links removed and spelling, slang and abbreviations mended."""
    plain = blank_markup(text)
    passages: list[Passage] = []
    for start, end in _sentence_spans(plain):
        words = plain_words(_PAUSE.sub(" , ", plain[start:end]))
        if any(map(str.isalpha, words)):
            passages.append({"start": start, "end": end, "sentence": len(passages), "words": words})
    return passages


def content_words(words: str) -> list[str]:
    stop_words = nltk_data.stop_words()
    return [word for word in words.lower().split() if word.isalpha() and word not in stop_words]


def stems(words: str) -> list[str]:
    """What the topic model sees: no stop words, numbers or punctuation."""
    return list(map(stem, content_words(words)))


def _sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    for line in _LINE.finditer(text):
        for start, end in nltk_data.sentence_splitter().span_tokenize(line[0]):
            yield line.start() + start, line.start() + end
