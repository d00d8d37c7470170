"""Gives a passage the subtopics whose phrases it says in other words, or none."""

from collections.abc import Mapping, Sequence
from math import log
from typing import Final, get_args

import numpy as np
from numpy.typing import NDArray

from topicstars.events import Kind, ReadPassage
from topicstars.reading.belonging import BELONGS, NEAR, Loudness, Phrasings, Sayings
from topicstars.reading.networks import shipped
from topicstars.reading.pieces import Floats, Ids
from topicstars.reading.recipe import FULL_LOUDNESS, Recipe, Wordings
from topicstars.subtopic import Subtopic
from topicstars.topic import Topic, reported_ids

KINDS: Final[tuple[Kind, ...]] = get_args(Kind)
KINDS_FROM: Final = (0.6, 0.7, 0.4)
"""The chances from which a passage is a complaint, praise and a request."""
OPPOSITE: Final[dict[Kind, Kind]] = {
    "complaint": "praise",
    "praise": "complaint",
    "request": "praise",
}
_HEAD_SHARE: Final = 0.7
_TEXTS_A_CALL: Final = 1_000


def loudness_of(hushed: Mapping[str, int]) -> Loudness:
    """Give the loudness of every piece."""
    loudness = np.full(len(shipped().pieces), FULL_LOUDNESS, np.uint8)
    loudness[shipped().pieces.of_spellings(list(hushed))] = list(hushed.values())
    return loudness


def sayings_of(texts: Sequence[str], sides: Floats, kind: Kind, loudness: Loudness) -> Sayings:
    """Prepare passages of one kind. `sides` has a column for each of KINDS."""
    columns = [KINDS.index(kind), KINDS.index(OPPOSITE[kind])]
    return Sayings(shipped().pieces.bare(texts), sides[:, columns], loudness)


class Patterns:
    """The wordings of some subtopics of one kind."""

    def __init__(self, subtopics: Sequence[Wordings], loudness: Loudness) -> None:
        wordings = [(n, wording) for n, each in enumerate(subtopics) for wording in each]
        texts = [phrase for _, wording in wordings for phrase in wording]
        sizes = np.array([len(wording) for _, wording in wordings])
        self._phrasings = Phrasings(shipped().pieces.bare(texts), loudness)
        self._heads = np.repeat(np.cumsum(sizes) - sizes, sizes)
        self._owners = np.repeat([n for n, _ in wordings], sizes)

    def matches(self, sayings: Sayings) -> tuple[Ids, Ids]:
        """Give pairs of a passage and a subtopic. Each stretch tries only its nearest phrase."""
        cosines = self._phrasings.cosines(sayings)
        nearest = cosines.argmax(axis=1)
        stretches = np.flatnonzero(cosines[np.arange(len(nearest)), nearest] >= NEAR)
        phrases, heads = nearest[stretches], self._heads[nearest[stretches]]
        logits = self._phrasings.logits(phrases, sayings, stretches)
        # A variant alone would let the subtopic drift from its name.
        varied = np.flatnonzero((phrases != heads) & (logits > 0))
        of_heads = self._phrasings.logits(heads[varied], sayings, stretches[varied])
        logits[varied] += _HEAD_SHARE * (of_heads - logits[varied])
        belongs = logits >= log(BELONGS / (1 - BELONGS))
        return sayings.owners[stretches[belongs]], self._owners[phrases[belongs]]


class Matcher:
    """Hidden subtopics are matched too, so that hiding one changes no other."""

    def __init__(
        self, subtopics: Sequence[Subtopic], recipe: Recipe, topics: Sequence[Topic]
    ) -> None:
        self._loudness = loudness_of(recipe.hushed)
        shown, topics_shown = reported_ids(subtopics), reported_ids(topics)
        self._patterns, self._meanings = {}, {}
        for kind in {each.kind for each in subtopics}:
            alike = [each for each in subtopics if each.kind == kind]
            self._patterns[kind] = Patterns(list(map(recipe.wordings_of, alike)), self._loudness)
            self._meanings[kind] = [
                (shown.get(each.id), topics_shown.get(each.topic or "")) for each in alike
            ]

    def assign(self, passages: Sequence[ReadPassage], sides: Floats) -> None:
        """Fill in the passages' `subtopics`. `sides` has a column for each of KINDS."""
        is_complaint, is_praise, is_request = (sides >= KINDS_FROM).T
        asked = self._assign("request", passages, sides, is_request)
        # "Please fix the casting" is the complaint too, unless many ask for just that.
        is_complaint[asked] = False
        self._assign("complaint", passages, sides, is_complaint)
        self._assign("praise", passages, sides, is_praise & ~is_request)

    def _assign(
        self, kind: Kind, passages: Sequence[ReadPassage], sides: Floats, tried: NDArray[np.bool_]
    ) -> list[int]:
        """Returns the rows that matched."""
        matched, rows = [], np.flatnonzero(tried & (kind in self._meanings))
        is_mixed = np.logical_and(*(sides >= KINDS_FROM).T[:2]).tolist()
        for first in range(0, len(rows), _TEXTS_A_CALL):
            some = rows[first : first + _TEXTS_A_CALL]
            texts = [passages[row]["words"] for row in some.tolist()]
            sayings = sayings_of(texts, sides[some], kind, self._loudness)
            found, owners = self._patterns[kind].matches(sayings)
            for row, owner in zip(some[found].tolist(), owners.tolist(), strict=True):
                passage, (subtopic, topic) = passages[row], self._meanings[kind][owner]
                if kind == "request" or _takes_side(passage, topic, kind, is_mixed[row]):
                    matched.append(row)
                    if subtopic and subtopic not in passage["subtopics"]:
                        passage["subtopics"].append(subtopic)
        return matched


def _takes_side(passage: ReadPassage, topic: str | None, kind: Kind, is_mixed: bool) -> bool:
    """In "great location but filthy", only the topic's opinion says which side a stretch is on."""
    for opinion in passage["opinions"]:
        if opinion["topic"] == topic:
            return (opinion["sentiment"] < 0) == (kind == "complaint")
    return not is_mixed
