"""Runs the shipped networks, which every model in a process shares.

No result depends on its neighbours in a batch: a call takes sentences of one length, unpadded, and
the large network rounds each piece to 8 bits by itself.
"""

from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Final, NamedTuple

import numpy as np
import onnxruntime

from topicstars.reading.gist import Gists
from topicstars.reading.pieces import Floats, Ids, Pieces

WEIGHTS: Final = Path(__file__).parent / "weights"
_REMEMBERED_TOPICS: Final = 2_000


class Chances(NamedTuple):
    """What a network makes of some sentences, a row each."""

    presence: Floats
    """For each topic, that the sentence judges it."""
    stars: Floats
    """For each topic, of 1 to 5 stars."""
    overall: Floats
    """Of no opinion, and then of 1 to 5 stars."""
    request: Floats
    """That the sentence asks for a change."""
    vector: Floats
    """The mean of the sentence's states."""


class Networks:
    """Each file is loaded on first use, since not every worker needs it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.pieces = Pieces(folder)
        self.gists = Gists(folder, self.pieces)
        # Versions share most of their topics, and discovery asks for the same ones again and again.
        self.topic_vector = lru_cache(_REMEMBERED_TOPICS)(self._topic_vector)

    def states(self, ids: Ids) -> Floats:
        """Give the large network's state for each piece of some texts of one length."""
        states: Floats = self._large.run(None, {"words": self.pieces.vectors(ids)})[0]
        return states

    def _topic_vector(self, words: tuple[str, ...]) -> Floats:
        """Turn a topic's name and seeds into the vector that both networks are handed."""
        vector: Floats = self.states(np.array([self.pieces.of_topic(words)]))[0].mean(axis=0)
        return vector

    def read_small(self, ids: Ids, topics: Floats, match: Floats) -> Chances:
        """Judge sentences of one length, given without their start and end marks."""
        return _chances(self._small, topics, ids=ids, match=match)

    def read_large(self, ids: Ids, topics: Floats, match: Floats) -> Chances:
        """Judge sentences of one length, given with their start and end marks."""
        return _chances(self._heads, topics, states=self.states(ids), match=match)

    @cached_property
    def _small(self) -> onnxruntime.InferenceSession:
        return _open(self._folder / "small.onnx")

    @cached_property
    def _large(self) -> onnxruntime.InferenceSession:
        return _open(self._folder / "large.onnx")

    @cached_property
    def _heads(self) -> onnxruntime.InferenceSession:
        return _open(self._folder / "heads.onnx")


@cache
def shipped() -> Networks:
    """Give the networks that are in the package."""
    return Networks(WEIGHTS)


def _chances(
    session: onnxruntime.InferenceSession, topics: Floats, **rows: Floats | Ids
) -> Chances:
    """A lone sentence is read beside its copy, as the runtime would add it up in another order."""
    count = len(rows["match"])
    if count == 1:
        rows = {name: row.repeat(2, axis=0) for name, row in rows.items()}
    found = session.run(Chances._fields, {"topics": topics, **rows})
    return Chances(*(part[:count] for part in found))


def _open(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # More cores are used by more workers, which scale better than threads do.
    options.intra_op_num_threads = 1
    # Shapes change with every call, so a plan of memory for each would only pile up.
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
