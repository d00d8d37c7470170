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
_STAR: Final = r"(?:stars?|sterne?n?|étoiles?|estrell?as?|stell[ae]|ster(?:ren)?|звезд\w*|星|分|점)"
_OUT_OF: Final = r"(?:/|von|sur|de|su|van|av|na|из)"
_OTHER_RATINGS: Final = tuple(
    re.compile(pattern.replace("N", _NUMBER))
    for pattern in (
        rf"(?P<value>N) ?{_STAR}? ?(?:{_OUT_OF} ?(?P<top>N))? ?{_STAR}?",
        r"(?P<top>N)つ星のうち ?(?P<value>N)",
        # A survey's scale, such as "5 - Very satisfied"
        r"(?P<value>N)(?P<top>)(?: [-–=] | ?\(|: )\D+",
    )
)
_LONGEST: Final = 100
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
    return _parse(str(value).strip()[:_LONGEST])


def spells_stars(title: str) -> bool:
    """True of "Five Stars". Made ids rest on this, so it knows fewer spellings than we read."""
    return len(title) < _LONGEST and _in_english(_plain(title)) is not None


@lru_cache(maxsize=1_000)
def _parse(text: str) -> Stars | None:
    plain = _plain(text)
    if stars := _in_english(plain):
        return stars
    if percentage := re.fullmatch(f"({_NUMBER}) ?%", plain):
        return Stars(_number(percentage[1]), 100)
    for pattern in _OTHER_RATINGS:
        if match := pattern.fullmatch(plain):
            return Stars(_number(match["value"]), _number(match["top"]) if match["top"] else None)
    return None


def _plain(text: str) -> str:
    words = unicodedata.normalize("NFKC", text).lower().split()
    return " ".join(_IN_WORDS.get(word, word) for word in words)


def _in_english(plain: str) -> Stars | None:
    if match := _RATING.fullmatch(plain):
        return Stars(_number(match[1]), _number(match[2]) if match[2] else None)
    if plain and not plain.strip("★⭐☆\ufe0f"):
        return Stars(plain.count("★") + plain.count("⭐"), None)
    return None


def _number(text: str) -> int | float:
    number = float(text.replace(",", "."))
    return int(number) if number.is_integer() and number < 1_000 else number
