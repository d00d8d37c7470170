"""Splits a review into passages, the units that get topics and a sentiment."""

from typing import Final

from topicstars.events import Passage
from topicstars.text.clauses import split_clauses
from topicstars.text.markup import blank_markup
from topicstars.text.sentences import Span, sentence_spans

# Changes whenever the same text would give other passages or words.
CLEANING: Final = "default-1"


def split_passages(text: str) -> list[Passage]:
    plain = blank_markup(text)
    passages: list[Passage] = []
    for sentence, span in enumerate(sentence_spans(plain)):
        for first, last, words in split_clauses(plain, *span):
            if words.strip(" ,!?"):
                start, end = _trim(plain, first, last)
                passages.append({"start": start, "end": end, "sentence": sentence, "words": words})
    return passages


def _trim(text: str, start: int, end: int) -> Span:
    stretch = text[start:end]
    return end - len(stretch.lstrip()), start + len(stretch.rstrip())
