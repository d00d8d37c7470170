"""Gives a passage the subtopics whose patterns lie nearest to its stretches, or none."""

from collections.abc import Mapping, Sequence
from typing import Any, Final, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from topicstars.errors import InvalidModel
from topicstars.events import Kind, ReadPassage
from topicstars.reading.gist import WIDTH, Texts, unit
from topicstars.reading.networks import shipped
from topicstars.reading.pieces import Floats, Ids
from topicstars.subtopic import Subtopic
from topicstars.topic import Topic, reported_ids

KINDS: Final[tuple[Kind, ...]] = get_args(Kind)
FULL_LOUDNESS: Final = 16
NEAR: Final = 0.7
"""The cosine from which a stretch says what a pattern does."""
_STEPS: Final = 127
_TEXTS_A_CALL: Final = 1_000


class Patterns(NamedTuple):
    """What a model keeps of its subtopics besides their names. No review can be read from it."""

    vectors: NDArray[np.int8]
    """A subtopic has one for each way in which people say it."""
    owners: NDArray[np.int32]
    """The place of each vector's subtopic."""
    hushed: NDArray[np.int32]
    """Pieces so common in the reviews that they tell little, each with its loudness."""

    def arrays(self) -> dict[str, NDArray[Any]]:
        """Give the entries for `Model.arrays`."""
        return {f"subtopics.{name}": part for name, part in self._asdict().items()}


def stored_patterns(arrays: Mapping[str, NDArray[Any]], subtopics: Sequence[Subtopic]) -> Patterns:
    """Give a model's patterns or, if an upgrade dropped them, the names'. Raises InvalidModel."""
    parts = [arrays.get(f"subtopics.{name}") for name in Patterns._fields]
    vectors, owners, hushed = parts
    if vectors is None or owners is None or hushed is None:
        named = shipped().gists.of(shipped().pieces.bare([each.name for each in subtopics]))
        places = np.arange(len(subtopics), dtype=np.int32)
        return Patterns(in_steps(named), places, np.zeros((0, 2), np.int32))
    if (
        (vectors.dtype, owners.dtype, hushed.dtype) != (np.int8, np.int32, np.int32)
        or (vectors.shape, hushed.shape[1:]) != ((*owners.shape, WIDTH), (2,))
        or not ((owners >= 0) & (owners < len(subtopics))).all()
        or not ((hushed >= 0) & (hushed < (len(shipped().pieces), FULL_LOUDNESS))).all()
    ):
        raise InvalidModel("the model file is damaged: its patterns do not fit its subtopics")
    return Patterns(vectors, owners, hushed)


def loudness_of(hushed: NDArray[np.int32]) -> NDArray[np.uint8]:
    """Give the loudness of every piece."""
    loudness = np.full(len(shipped().pieces), FULL_LOUDNESS, np.uint8)
    loudness[hushed[:, 0]] = hushed[:, 1]
    return loudness


def in_steps(vectors: Floats) -> NDArray[np.int8]:
    """Round directions to whole numbers, whose products are exact."""
    stepped: NDArray[np.int8] = np.rint(unit(vectors) * _STEPS).astype(np.int8)
    return stepped


def nearest(stretches: Floats, vectors: NDArray[np.int8]) -> Ids:
    """Give the row of the vector that each stretch is nearest to, or -1 if none is near."""
    if not len(vectors):
        return np.full(len(stretches), -1)
    products = in_steps(stretches).astype(np.float32) @ vectors.T.astype(np.float32)
    best = products.argmax(axis=1)
    return np.where(products[np.arange(len(best)), best] >= NEAR * _STEPS**2, best, -1)


class Matcher:
    """Hidden subtopics are matched too, so that hiding one changes no other."""

    def __init__(
        self, subtopics: Sequence[Subtopic], patterns: Patterns, topics: Sequence[Topic]
    ) -> None:
        self._loudness = loudness_of(patterns.hushed)
        shown, topics_shown = reported_ids(subtopics), reported_ids(topics)
        self._vectors, self._meanings = {}, {}
        for kind in KINDS:
            rows = [n for n, owner in enumerate(patterns.owners) if subtopics[owner].kind == kind]
            self._vectors[kind] = patterns.vectors[rows]
            self._meanings[kind] = [
                (shown.get(each.id), topics_shown.get(each.topic or ""))
                for each in (subtopics[owner] for owner in patterns.owners[rows])
            ]

    def assign(self, passages: Sequence[ReadPassage], kinds: NDArray[np.bool_]) -> None:
        """Fill in the passages' `subtopics`. `kinds` has a column for each of KINDS."""
        is_complaint, is_praise, is_request = kinds.T
        is_mixed = (is_complaint & is_praise).tolist()
        asked = self._assign("request", passages, np.flatnonzero(is_request), is_mixed)
        # "Please fix the casting" is the complaint too, unless many ask for just that.
        rows = np.setdiff1d(np.flatnonzero(is_complaint), asked)
        self._assign("complaint", passages, rows, is_mixed)
        self._assign("praise", passages, np.flatnonzero(is_praise & ~is_request), is_mixed)

    def _assign(
        self, kind: Kind, passages: Sequence[ReadPassage], rows: Ids, is_mixed: list[bool]
    ) -> list[int]:
        """Returns the rows that matched."""
        matched = []
        for first in range(0, len(rows) if self._meanings[kind] else 0, _TEXTS_A_CALL):
            some = rows[first : first + _TEXTS_A_CALL]
            texts = shipped().pieces.bare([passages[row]["words"] for row in some.tolist()])
            for text, pattern in self._matches(kind, texts):
                row, (subtopic, topic) = int(some[text]), self._meanings[kind][pattern]
                passage = passages[row]
                if kind == "request" or _takes_side(passage, topic, kind, is_mixed[row]):
                    matched.append(row)
                    if subtopic and subtopic not in passage["subtopics"]:
                        passage["subtopics"].append(subtopic)
        return matched

    def _matches(self, kind: Kind, texts: Texts) -> list[list[int]]:
        stretches, owners = shipped().gists.of_stretches(texts, self._loudness)
        found = nearest(stretches, self._vectors[kind])
        pairs: list[list[int]] = np.column_stack([owners, found])[found >= 0].tolist()
        return pairs


def _takes_side(passage: ReadPassage, topic: str | None, kind: Kind, is_mixed: bool) -> bool:
    """In "great location but filthy", only the topic's opinion says which side a stretch is on."""
    for opinion in passage["opinions"]:
        if opinion["topic"] == topic:
            return (opinion["sentiment"] < 0) == (kind == "complaint")
    return not is_mixed
