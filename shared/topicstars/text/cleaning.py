"""Turns a review's text into the passages that the reader rates, or says why there are none."""

import unicodedata
from typing import Final

from topicstars.events import Passage
from topicstars.text import triage
from topicstars.text.language import identify
from topicstars.text.layout import Sentence, read_sentences
from topicstars.text.markup import PlainText
from topicstars.text.result import CleanText, skipped
from topicstars.text.sentences import short_parts

__all__ = ["CLEANING", "CleanText", "clean_text"]

# Changes whenever the same text would give another result.
CLEANING: Final = "default-3"


def clean_text(text: str) -> CleanText:
    """Takes time in proportion to the text's length, and never raises."""
    plain = PlainText(text)
    if triage.is_placeholder(plain.text):
        return skipped("placeholder")
    if triage.is_automated(plain.text):
        return skipped("automated")
    sentences = read_sentences(plain.text)
    if not sentences:
        return skipped("placeholder" if any(map(str.isalnum, plain.text)) else "blank")
    language = identify(" ".join([sentence.words for sentence in sentences]))
    if not language.readable:
        return CleanText("unsupported_language", None, language.code, [])
    return CleanText(None, None, language.code, _passages(plain, sentences))


def _passages(plain: PlainText, sentences: list[Sentence]) -> list[Passage]:
    passages: list[Passage] = []
    for number, sentence in enumerate(sentences):
        for first, last, words in short_parts(
            plain.text, sentence.start, sentence.end, sentence.words
        ):
            start, end = plain.original_span(first, last)
            words = sentence.prefix + unicodedata.normalize("NFC", words)
            passages.append({"start": start, "end": end, "sentence": number, "words": words})
    return passages
