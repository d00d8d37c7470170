"""Splits text in any language into words, for training and search."""

import re
import unicodedata
from typing import Final

from icu4py.breakers import WordBreaker
from icu4py.locale import Locale

_ANY_LANGUAGE: Final = Locale("und")
# Normalising a run of combining marks takes quadratic time, so long text goes in stretches.
_STRETCH: Final = re.compile(r".{1,500}(?!\S)|.{1,500}", re.DOTALL)
_LETTER_OR_DIGIT: Final = re.compile(r"[^\W_]")
# ICU keeps "clean.the" whole, and cannot take a lone surrogate.
_SEPARATOR: Final = re.compile(r"[.:](?!\d)|[\ud800-\udfff]")


def words_of(text: str) -> list[str]:
    """The words and numbers, in lower case. ICU divides Chinese, Japanese and Thai."""
    words: list[str] = []
    for stretch in _STRETCH.findall(_SEPARATOR.sub(" ", text)):
        plain = unicodedata.normalize("NFKC", stretch).replace("İ", "i").replace("’", "'").lower()
        words += filter(_LETTER_OR_DIGIT.search, WordBreaker(plain, _ANY_LANGUAGE))
    return words
