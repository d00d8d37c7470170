"""Looks up a passage's topic words, where a seed phrase or a named person counts as one word."""

import re
from collections.abc import Sequence
from typing import Final

from topicstars.default.tokens import Tokens, WordIndex

# Stands for any name that is acting or being thanked, so the model need hold no names.
SOMEONE: Final = "someone_named"

_NAME: Final = r"[A-Z]\w*"
_SOMEONE: Final = re.compile(
    rf"\n(?:(?:thanks|thank you|thanks to) (?:, )?{_NAME}"
    rf"|{_NAME}(?: and {_NAME})?(?= (?:is|was|are|were|has|had|\w+ed)\b))"
)


def as_word(phrase: str) -> str:
    return phrase.replace(" ", "_")


def as_phrase(word: str) -> str:
    return word.replace("_", " ")


class CueIndex(WordIndex):
    def __init__(self, words: Sequence[str]) -> None:
        super().__init__(words)
        phrases = sorted((as_phrase(w) for w in words if "_" in w and w != SOMEONE), key=len)
        choices = "|".join(map(re.escape, reversed(phrases)))
        self._phrases = re.compile(rf"(?<!\S)({choices})(?:e?s)?(?!\S)") if phrases else None

    def look_up(self, passages: Sequence[str]) -> Tokens:
        lines = _SOMEONE.sub(f"\n{SOMEONE}", "\n".join(["", *passages]))
        if self._phrases:
            lines = self._phrases.sub(lambda match: as_word(match[1]), lines)
        return super().look_up(lines.split("\n")[1:])
