"""Tells which words of some reviews look like names, which a model must not hold."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Final

from topicstars.training.subjects import subjects_among

# Common names and forms of address, for text that has no capitals to go by.
_COMMON: Final = Path(__file__).with_name("names.txt")
_WORD: Final = re.compile(r"\w+")
_CAPITALISES_NOUNS: Final = "de"


def find_names(sentences: Iterable[str], language: str) -> set[str]:
    """Give the words that are mostly capitalised, first in a sentence not counting."""
    lower, capital, first = Counter[str](), Counter[str](), set()
    for sentence in sentences:
        for place, word in enumerate(_WORD.findall(without_heading(sentence))):
            if not word.istitle():
                lower[word.lower()] += 1
            elif place:
                capital[word.lower()] += 1
            else:
                first.add(word.lower())
    found = {word for word in (*capital, *first) if capital[word] >= lower[word]}
    if language == _CAPITALISES_NOUNS:
        found -= set(subjects_among(sorted(found)))
    return found.union(_COMMON.read_text(encoding="utf-8").split())


def without_heading(sentence: str) -> str:
    """Take off the heading that the cleaner puts before an item of a list."""
    return sentence.removeprefix("Pros: ").removeprefix("Cons: ")
