"""What a network makes of whole reviews, sentence by sentence."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, cast

import numpy as np

from topicstars import stages
from topicstars.events import Review
from topicstars.model import Model
from topicstars.reading.method import ReaderMethod
from topicstars.reading.networks import Chances
from topicstars.reading.pieces import Ids
from topicstars.reading.reader import Reader


class Readings(NamedTuple):
    """The sentences of one review are next to each other."""

    sentences: list[str]
    chances: Chances
    reviews: Ids
    """The place, among the given reviews, of each that has a sentence."""
    starts: Ids
    """The first sentence of each of those."""
    owners: Ids
    """For each sentence, which of those it belongs to."""


def read_reviews(
    reviews: Sequence[Review], model: Model, read: Callable[[Reader, Sequence[str]], Chances]
) -> Readings | None:
    """Read as a model of the default method does. Gives None if there is no sentence to read."""
    sentences, places, parts = list[str](), list[int](), list[Chances]()
    for reader, bodies in cast(ReaderMethod, model.engine).bodies(stages.clean(reviews, model)):
        own = [passage["words"] for body in bodies.values() for passage in body]
        sentences += own
        places += [place for place, body in bodies.items() for _ in body]
        parts.append(read(reader, own))
    if not sentences:
        return None
    chances = Chances(*map(np.concatenate, zip(*parts, strict=True)))
    is_first = np.diff(places, prepend=-1) != 0
    starts = np.flatnonzero(is_first)
    return Readings(sentences, chances, np.array(places)[starts], starts, np.cumsum(is_first) - 1)
