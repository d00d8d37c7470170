"""The passages that subtopics are found in: complaints, praise and requests."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Final

import numpy as np
from numpy.typing import NDArray

from topicstars.events import Cleaned, Kind
from topicstars.model import Model
from topicstars.reading.judging import sides
from topicstars.reading.matching import KINDS, KINDS_FROM
from topicstars.reading.method import ReaderMethod
from topicstars.reading.networks import shipped
from topicstars.reading.pieces import Floats
from topicstars.reading.recipe import FULL_LOUDNESS

_MOST: Final[dict[Kind, int]] = {"complaint": 12_000, "praise": 5_000, "request": 3_000}
_REVIEWS_A_CALL: Final = 2_000
_MOST_PASSAGES: Final = 100_000
# A piece in this share of the passages counts for half.
_HALF_HUSHED: Final = 0.12
_FAINTEST: Final = 4
_FEWEST_TO_HUSH: Final = 20


@dataclass
class Remarks:
    """Passages of one kind, with their reviews' numbers, chances of each kind and topics."""

    texts: list[str] = field(default_factory=list)
    reviews: list[int] = field(default_factory=list)
    languages: list[str] = field(default_factory=list)
    times: list[str] = field(default_factory=list)
    """A language or time that is not known is empty."""
    sides: list[Floats] = field(default_factory=list)
    topics: list[NDArray[np.bool_]] = field(default_factory=list)


def gather(cleaned: Sequence[Cleaned], model: Model) -> dict[Kind, Remarks]:
    """Read reviews in order with the small network, until there are enough of each kind."""
    engine, gathered, seen = model.engine, {kind: Remarks() for kind in KINDS}, 0
    assert isinstance(engine, ReaderMethod)
    for first in range(0, len(cleaned), _REVIEWS_A_CALL):
        for reader, bodies in engine.bodies(cleaned[first : first + _REVIEWS_A_CALL]):
            found = [(first + n, p["words"]) for n, body in bodies.items() for p in body]
            seen += len(found)
            chances = reader.skim([text for _, text in found])
            judged = chances.presence[:, : len(model.topics)] >= model.data["judged_from"]
            of_kinds = sides(chances)
            kinds = of_kinds >= KINDS_FROM
            # Mixed passages would put the words of praise among the complaints.
            kinds[:, :2] &= ~kinds[:, 1::-1] & ~kinds[:, 2:]
            for kind, column in zip(KINDS, kinds.T, strict=True):
                remarks = gathered[kind]
                for row in np.flatnonzero(column)[: _MOST[kind] - len(remarks.texts)]:
                    remarks.reviews.append(found[row][0])
                    remarks.texts.append(found[row][1])
                    event = cleaned[found[row][0]]
                    remarks.languages.append(event["language"] or "")
                    remarks.times.append(event["review"]["created_at"] or "")
                    remarks.sides.append(of_kinds[row])
                    remarks.topics.append(judged[row])
        if seen >= _MOST_PASSAGES or len(gathered["complaint"].texts) == _MOST["complaint"]:
            break
    return gathered


def find_hushed(gathered: Mapping[Kind, Remarks]) -> dict[str, int]:
    """Give the pieces that are common in both complaints and praise, each with a loudness.

    The product's name is such a piece. The words of one large complaint are not.
    """
    shares = np.minimum(*(_shares(gathered[kind].texts) for kind in ("complaint", "praise")))
    loudness = np.rint(FULL_LOUDNESS / (1 + (shares / _HALF_HUSHED) ** 2))
    common = np.flatnonzero(loudness < FULL_LOUDNESS)
    spellings = shipped().pieces.spellings(common.tolist())
    return dict(zip(spellings, loudness[common].clip(_FAINTEST).astype(int).tolist(), strict=True))


def _shares(texts: Sequence[str]) -> NDArray[np.float64]:
    pieces = shipped().pieces
    held = [piece for ids in pieces.bare(texts) for piece in set(ids)]
    counts = np.bincount(np.array(held, np.int64), minlength=len(pieces))
    return np.where(counts >= _FEWEST_TO_HUSH, counts / max(1, len(texts)), 0)
