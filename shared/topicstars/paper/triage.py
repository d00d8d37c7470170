"""Sets aside the reviews that cannot be rated: blank, automated or not in English."""

import re
from functools import cache
from itertools import islice
from typing import Final

from topicstars.paper.markup import blank_markup
from topicstars.paper.vocabulary import known_words
from topicstars.paper.words import plain_words
from topicstars.text.language import identifier
from topicstars.text.result import CleanText, skipped

_PLACEHOLDER: Final = re.compile(
    r"[\W_]*(?:n\W?a|none|null|nil|nan|no (?:comments?|review|text))[\W_]*", re.IGNORECASE
)
_AUTOMATED: Final = re.compile(
    r"this is an automat(?:ed|ic) (?:post|message|review|reply|response)"
    r"|this (?:review|message|post) was (?:automatically|auto) generated"
    r"|there are no comments available for this review"
)
_LONGEST_NOTICE: Final = 300
_LETTERS: Final = re.compile(r"[A-Z]{2,}|[^\W\d_][^\W\d_A-Z]*")
_EVERYDAY_WORDS: Final = 6_000
_CLEARLY_ENGLISH: Final = 0.8
_MOSTLY_ENGLISH: Final = 0.6
_SURE: Final = 0.6
# What the identifier calls English with few verbs, such as "Room too tiny".
_PIDGIN: Final = "pcm"
_LANGUAGE_SAMPLE: Final = 2_000


def triage(text: str) -> CleanText:
    """The text's status and language, with no passages yet."""
    words = plain_words(blank_markup(text))
    if not words.strip(" ,!?"):
        return skipped("blank")
    if len(text) <= _LONGEST_NOTICE:
        if _PLACEHOLDER.fullmatch(text):
            return skipped("placeholder")
        if _AUTOMATED.search(words):
            return skipped("automated")
    language = _language(text, words.split())
    return CleanText(None if language == "en" else "unsupported_language", None, language, [])


def _language(text: str, tokens: list[str]) -> str:
    """The identifier is slow, and wrong on short English, so known words have the first say."""
    everyday = _everyday_words()
    if text.isascii() and sum(map(everyday.__contains__, tokens)) >= _CLEARLY_ENGLISH * len(tokens):
        return "en"
    sample = blank_markup(text[:_LANGUAGE_SAMPLE])
    typed = list(map(str.lower, _LETTERS.findall(sample)))
    english = sum(len(word) for word in typed if word in everyday)
    if english >= _MOSTLY_ENGLISH * sum(map(len, typed)):
        return "en"
    language, confidence = identifier().classify(sample)
    return str(language) if confidence >= _SURE and language != _PIDGIN else "en"


@cache
def _everyday_words() -> frozenset[str]:
    return frozenset(islice(known_words(), _EVERYDAY_WORDS))
