"""The sentiment network, in numpy: a bidirectional LSTM over words, with three outputs."""

from collections.abc import Mapping, Sequence
from typing import Any, Final, NamedTuple

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from topicstars.default.arrays import Floats, sigmoid
from topicstars.default.tokens import Tokens, WordIndex
from topicstars.text.vocabulary import DATA, word_classes

WEIGHTS: Final = DATA / "sentiment.safetensors"
MILDEST: Final = 0.4

# Keeps the working arrays in the processor's cache, whatever the batch.
_PASSAGES_AT_ONCE: Final = 256


class Sentiments(NamedTuple):
    values: Floats
    """From -1 to 1."""
    opinion: Floats
    """The chance that the passage judges something, and does not just state a fact."""


def shipped_weights() -> dict[str, NDArray[Any]]:
    return safetensors.numpy.load_file(WEIGHTS)


class SentimentNetwork:
    def __init__(self, weights: Mapping[str, NDArray[Any]]) -> None:
        self._weights = weights
        self._words = weights["words"] * weights["word_scale"]

    def __call__(self, tokens: Tokens) -> Sentiments:
        outputs = np.empty((len(tokens.starts), 3), np.float32)
        longest_first = np.argsort(-tokens.lengths, kind="stable")
        for first in range(0, len(outputs), _PASSAGES_AT_ONCE):
            group = longest_first[first : first + _PASSAGES_AT_ONCE]
            outputs[group] = self._run(
                tokens._replace(starts=tokens.starts[group], lengths=tokens.lengths[group])
            )
        positive, strong, opinion = sigmoid(outputs).T
        return Sentiments((2 * positive - 1) * (MILDEST + (1 - MILDEST) * strong), opinion)

    def _run(self, tokens: Tokens) -> Floats:
        weights = self._weights
        pooled = np.concatenate(self._read(tokens), axis=0).T
        hidden = np.maximum(pooled @ weights["hidden"] + weights["hidden_bias"], 0)
        return np.asarray(hidden @ weights["output"] + weights["output_bias"])

    def _read(self, tokens: Tokens) -> Floats:
        """Each unit's highest state, as (direction, unit, passage). Passages come longest first.

        The gates' weights take (word, state, 1), and are in the order input, forget, output, cell.
        """
        gate_weights = self._weights["gates"]
        size, width = gate_weights.shape[1] // 4, self._words.shape[1]
        inputs = np.zeros((2, gate_weights.shape[2], len(tokens.starts)), np.float32)
        inputs[:, -1] = 1
        cell = np.zeros((2, size, len(tokens.starts)), np.float32)
        highest = np.full_like(cell, -1)
        ends = np.stack([tokens.starts, tokens.starts + tokens.lengths - 1])
        for step in range(tokens.lengths[0]):
            live = np.count_nonzero(tokens.lengths > step)
            rows = tokens.rows[ends[:, :live] + [[step], [-step]]]
            inputs[:, :width, :live] = self._words[rows].transpose(0, 2, 1)
            # The stored weights of the three sigmoid gates are halved, so one tanh serves all four.
            gates = np.tanh(gate_weights @ inputs[:, :, :live]).reshape(2, 4, size, live)
            gates[:, :3] *= 0.5
            gates[:, :3] += 0.5
            cell = gates[:, 1] * cell[:, :, :live] + gates[:, 0] * gates[:, 3]
            state = gates[:, 2] * np.tanh(cell)
            inputs[:, width:-1, :live] = state
            np.maximum(highest[:, :, :live], state, out=highest[:, :, :live])
        return highest


def judge(passages: Sequence[str]) -> Sentiments:
    """With the shipped network, for training. A model rates with its own copy."""
    return SentimentNetwork(shipped_weights())(WordIndex(word_classes()).look_up(passages))
