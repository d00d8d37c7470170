"""Reads the reviewers' own ratings, and works out what they are out of."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Final, NamedTuple

_NUMBER: Final = r"\d{1,3}(?:[.,]\d+)?(?:e[-+]?\d\d?)?"
_RATING: Final = re.compile(
    rf"(?:rated|scored)? ?({_NUMBER}) ?(?:stars?|★|⭐\ufe0f?)? ?"
    rf"(?:(?:/|out of|of) ?({_NUMBER}))? ?(?:stars?|bubbles)?"
)
_IN_WORDS: Final = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5"}
_SCALES: Final = (5, 10, 100)
# One slip of the keyboard must not change the scale of a whole file.
_SHARE_WITHIN_SCALE: Final = 0.99


class Stars(NamedTuple):
    value: int | float
    out_of: int | float | None


@dataclass
class StarsSurvey:
    """What a whole column shows about its scale."""

    values: Counter[Stars] = field(default_factory=Counter)

    def add(self, value: object) -> None:
        if stars := read_stars(value):
            self.values[stars] += 1

    @property
    def readable(self) -> int:
        return self.values.total()

    def scale(self) -> int:
        enough = _SHARE_WITHIN_SCALE * self.readable
        for top in _SCALES:
            within = (n for stars, n in self.values.items() if (stars.out_of or stars.value) <= top)
            if sum(within) >= enough:
                return top
        return _SCALES[0]


def read_stars(value: object) -> Stars | None:
    return _parse(str(value))


@lru_cache(maxsize=1_000)
def _parse(text: str) -> Stars | None:
    words = unicodedata.normalize("NFKC", text).lower().split()
    plain = " ".join(_IN_WORDS.get(word, word) for word in words)
    if match := _RATING.fullmatch(plain):
        return Stars(_number(match[1]), _number(match[2]) if match[2] else None)
    if plain and not plain.strip("★⭐☆\ufe0f"):
        return Stars(plain.count("★") + plain.count("⭐"), None)
    return None


def _number(text: str) -> int | float:
    number = float(text.replace(",", "."))
    return int(number) if number.is_integer() and number < 1_000 else number
