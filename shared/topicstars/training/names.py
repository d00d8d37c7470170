"""Tells which words of some reviews look like names, which a model must not hold."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Final

import numpy as np

from topicstars.reading.gist import unit
from topicstars.reading.networks import shipped
from topicstars.training.subjects import subjects_among

# Common names and forms of address, for text that has no capitals to go by.
_COMMON: Final = Path(__file__).with_name("names.txt")
_WORD: Final = re.compile(r"\w+")
_CAPITALISES_NOUNS: Final = "de"
# The letters from which a German word is likelier a compound noun than a name.
_COMPOUND: Final = 12
_NAME_LIKE: Final = 0.08


def find_names(sentences: Iterable[tuple[str, str]]) -> set[str]:
    """Give the words that are mostly capitalised, of sentences that come with their languages."""
    lower, capital, first, maybe_nouns = Counter[str](), Counter[str](), set(), set()
    for sentence, language in sentences:
        if language == _CAPITALISES_NOUNS:
            maybe_nouns.update(_WORD.findall(sentence.lower()))
        for place, word in enumerate(_WORD.findall(without_heading(sentence))):
            if not word.istitle():
                lower[word.lower()] += 1
            elif place:
                capital[word.lower()] += 1
            else:
                first.add(word.lower())
    common = _COMMON.read_text(encoding="utf-8").split()
    found = {word for word in (*capital, *first) if word[1:] and capital[word] >= lower[word]}
    found -= _plain_words(sorted(found - capital.keys()), common)
    if nouns := sorted(found & maybe_nouns):
        found -= {*subjects_among(nouns), *(noun for noun in nouns if len(noun) >= _COMPOUND)}
    return found.union(common)


def _plain_words(words: list[str], names: list[str]) -> set[str]:
    """Of words seen only first in a sentence, give those that the vocabulary knows as no name."""
    pieces = shipped().pieces
    known = np.array([ids[0] for ids in pieces.bare(names) if len(ids) == 1])
    usual_name = unit(unit(pieces.levels(known)).mean(axis=0))
    return {
        word
        for word, ids in zip(words, pieces.bare(words), strict=True)
        if len(ids) == 1 and unit(pieces.levels(np.array(ids)))[0] @ usual_name < _NAME_LIKE
    }


def without_heading(sentence: str) -> str:
    """Take off the heading that the cleaner puts before an item of a list."""
    return sentence.removeprefix("Pros: ").removeprefix("Cons: ")
