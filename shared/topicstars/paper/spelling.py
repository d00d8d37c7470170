"""Mends stretched words and typos, without context, so that results can be cached by word."""

import re
from functools import cache
from itertools import islice
from typing import Final

from symspellpy import SymSpell, Verbosity

from topicstars.paper.vocabulary import known_words

# A rare word is likelier to be the writer's own term than a typo for another rare word.
_CORRECTION_TARGETS: Final = 8_000
_STRETCH: Final = re.compile(r"(.)\1{2,}")
_DOUBLE: Final = re.compile(r"(.)\1+")
_LONGEST_WORD: Final = 24


def mend(word: str, shortest: int) -> str | None:
    """The known word that lower-case `word` stands for. Only `shortest` letters can hold a typo."""
    known = known_words()
    for candidate in (word, _STRETCH.sub(r"\1\1", word), _STRETCH.sub(r"\1", word)):
        if candidate in known:
            return candidate
    if not (shortest <= len(word) <= _LONGEST_WORD and word.isascii()):
        return None
    if undoubled := _by_single_letters().get(_DOUBLE.sub(r"\1", word)):
        return undoubled
    suggestions = _speller().lookup(word, Verbosity.CLOSEST)
    # Writers seldom get the first letter wrong, and a word listed only as a plural is a name.
    terms = (str(found.term) for found in suggestions)
    return next((term for term in terms if term[0] == word[0] and term != f"{word}s"), None)


@cache
def _by_single_letters() -> dict[str, str]:
    """Doubling the wrong letter, as in "dissapointed", is two edits from the word."""
    common = list(islice(known_words(), _CORRECTION_TARGETS))
    return {_DOUBLE.sub(r"\1", word): word for word in reversed(common)}


@cache
def _speller() -> SymSpell:
    speller = SymSpell(max_dictionary_edit_distance=1)
    for rank, word in enumerate(islice(known_words(), _CORRECTION_TARGETS)):
        speller.create_dictionary_entry(word, _CORRECTION_TARGETS - rank)
    return speller
