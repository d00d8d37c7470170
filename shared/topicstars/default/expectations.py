"""What a writer expected, where the rest of the sentence overturns it, is not their opinion."""

import re
from collections.abc import Sequence
from typing import Final

from topicstars.events import Passage

_EXPECTING: Final = re.compile(
    r"(?:(?:at first|initially|honestly|although|though|while) (?:, )?)?(?:i|we) "
    r"(?:(?:had|was|were|been|a|bit|little|very|really|half|fully|initially|slightly|somewhat) )*"
    r"(?:expected|expecting|feared|assumed|worried|afraid|concerned|nervous|skeptical|hesitant"
    r"|apprehensive|hoped|hoping|thought (?:\w+ ){1,4}(?:would|might))\b"
)


def drop_overturned(passages: Sequence[Passage], sentiments: list[float]) -> list[float]:
    """There is no complaint in "I expected a dirty room, but it was spotless"."""
    for at in range(len(passages) - 1):
        if (
            sentiments[at] * sentiments[at + 1] < 0
            and passages[at]["sentence"] == passages[at + 1]["sentence"]
            and _EXPECTING.match(passages[at]["words"])
        ):
            sentiments[at] = 0.0
    return sentiments
