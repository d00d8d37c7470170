"""What a search asks for, and where in one text it is found."""

import re
from typing import Final, NamedTuple

from topicstars.analytics.search.terms import (
    ANY_ENDING,
    readable,
    stemmer_of,
    term_of,
    word_spans,
    words_in,
)
from topicstars.errors import Refusal
from topicstars.text.markup import Span

_MOST_PHRASES: Final = 12
_QUOTES: Final = '"“”„‟«»＂「」『』'
_PHRASE: Final = re.compile(rf"[{_QUOTES}]([^{_QUOTES}]*)[{_QUOTES}]|([^\s{_QUOTES}]+)")


class Phrase(NamedTuple):
    """Words that must follow each other. Unless it is `exact`, their endings may differ."""

    words: tuple[str, ...]
    exact: bool

    def ranges(self, stemmer: int) -> list[tuple[int, int]]:
        """Give the lowest and the highest term that each word stands for."""
        free = 0 if self.exact else ANY_ENDING
        terms = [term_of(word, stemmer) for word in self.words]
        return [(term & ~free, term | free) for term in terms]


def phrases_of(search: str) -> list[Phrase]:
    """Read what was typed, in which nothing but quotation marks has a meaning. Raises Refusal."""
    phrases = [
        Phrase(tuple(words), exact=bool(quoted))
        for quoted, bare in _PHRASE.findall(search)
        if (words := words_in(readable(quoted or bare).text))
    ]
    if not 0 < len(phrases) <= _MOST_PHRASES:
        raise Refusal(f"Search for 1 to {_MOST_PHRASES} words or phrases.", field="words")
    return list(dict.fromkeys(phrases))


def matches(search: str, text: str, language: str | None) -> list[Span]:
    """Find the stretches of a review's text that a search matches, in order and apart."""
    if not search.strip():
        return []
    plain, stemmer = readable(text), stemmer_of(language)
    spans = list(word_spans(plain.text))
    terms = [term_of(plain.text[start:end], stemmer) for start, end in spans]
    found = [
        plain.original_span(spans[first][0], spans[first + len(ranges) - 1][1])
        for ranges in (phrase.ranges(stemmer) for phrase in phrases_of(search))
        for first in range(len(terms) - len(ranges) + 1)
        if all(low <= terms[at] <= high for at, (low, high) in enumerate(ranges, first))
    ]
    apart: list[Span] = []
    for start, end in sorted(found):
        if apart and start <= apart[-1][1]:
            apart[-1] = apart[-1][0], max(end, apart[-1][1])
        else:
            apart.append((start, end))
    return apart
