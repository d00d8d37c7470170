"""The sentiment network, in numpy: a bidirectional LSTM over words, with three outputs."""

from collections.abc import Mapping, Sequence
from typing import Any, Final, NamedTuple

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from topicstars.default.arrays import Floats, sigmoid
from topicstars.default.tokens import Tokens, WordIndex
from topicstars.paper.vocabulary import DATA, word_classes

WEIGHTS: Final = DATA / "sentiment.safetensors"
MILDEST: Final = 0.4

# Keeps the working arrays in the processor's cache, whatever the batch.
_PASSAGES_AT_ONCE: Final = 192
_DIRECTIONS: Final = 2
_GATES: Final = 4


class Sentiments(NamedTuple):
    values: Floats
    """From -1 to 1."""
    opinion: Floats
    """The chance that the passage judges something, and does not just state a fact."""


def shipped_weights() -> dict[str, NDArray[Any]]:
    return safetensors.numpy.load_file(WEIGHTS)


class SentimentNetwork:
    """The stored gates take (word, state, 1), and are in the order input, forget, output, cell."""

    def __init__(self, weights: Mapping[str, NDArray[Any]]) -> None:
        self._weights = weights
        self._words = weights["words"] * weights["word_scale"]
        gates = weights["gates"].reshape(_DIRECTIONS, _GATES, -1, weights["gates"].shape[2])
        parts = np.split(gates.swapaxes(2, 3), [self._words.shape[1], -1], axis=2)
        self._from_word, self._from_state, self._gate_bias = map(np.ascontiguousarray, parts)

    def __call__(self, tokens: Tokens) -> Sentiments:
        # A batch uses each of its words some ten times, so a word's part is worked out once.
        distinct, rows = np.unique(tokens.rows, return_inverse=True)
        word_gates = self._words[distinct] @ self._from_word
        word_gates += self._gate_bias
        outputs = np.empty((len(tokens.starts), 3), np.float32)
        longest_first = np.argsort(-tokens.lengths, kind="stable")
        for first in range(0, len(outputs), _PASSAGES_AT_ONCE):
            group = longest_first[first : first + _PASSAGES_AT_ONCE]
            states = self._read(
                Tokens(rows, tokens.starts[group], tokens.lengths[group]), word_gates
            )
            outputs[group] = self._conclude(np.concatenate(states, axis=1))
        positive, strong, opinion = sigmoid(outputs).T
        return Sentiments((2 * positive - 1) * (MILDEST + (1 - MILDEST) * strong), opinion)

    def _read(self, tokens: Tokens, word_gates: Floats) -> Floats:
        """Each unit's highest state, as (direction, passage, unit). Passages come longest first."""
        words, units = word_gates.shape[2:]
        table = word_gates.reshape(-1, units)
        blocks = np.arange(0, len(table), words).reshape(_DIRECTIONS, _GATES, 1)
        state = cell = np.zeros((_DIRECTIONS, len(tokens.starts), units), np.float32)
        highest = np.full_like(cell, -1)
        ends = np.stack([tokens.starts, tokens.starts + tokens.lengths - 1])
        for step in range(tokens.lengths[0]):
            live = np.count_nonzero(tokens.lengths > step)
            rows = tokens.rows[ends[:, :live] + [[step], [-step]]]
            gates = table.take(blocks + rows[:, None], axis=0)
            if step:
                gates += state[:, None, :live] @ self._from_state
            # The stored weights of the three sigmoid gates are halved, so one tanh serves all four.
            np.tanh(gates, out=gates)
            gates[:, :3] *= 0.5
            gates[:, :3] += 0.5
            cell = gates[:, 1] * cell[:, :live]
            cell += gates[:, 0] * gates[:, 3]
            state = np.tanh(cell)
            state *= gates[:, 2]
            np.maximum(highest[:, :live], state, out=highest[:, :live])
        return highest

    def _conclude(self, pooled: Floats) -> Floats:
        weights = self._weights
        hidden = np.maximum(pooled @ weights["hidden"] + weights["hidden_bias"], 0)
        return np.asarray(hidden @ weights["output"] + weights["output_bias"])


def judge(passages: Sequence[str]) -> Sentiments:
    """With the shipped network, for training. A model rates with its own copy."""
    return SentimentNetwork(shipped_weights())(WordIndex(word_classes()).look_up(passages))
