"""Trains the sentiment network in PyTorch, and exports it for numpy."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Final

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from tools.sentiment.examples import Example
from topicstars.default.tokens import UNKNOWN, WordIndex

_WIDTH: Final = 64
_UNITS: Final = 96
_TUNED_WORDS: Final = 8_000
_BATCH: Final = 128
_LONGEST: Final = 40
_WORD_DROPOUT: Final = 0.04
# The chance of a review's 1 to 5 stars, if a passage of it is negative, factual or positive.
_STARS_GIVEN_PASSAGE: Final = torch.tensor(
    [
        [0.37, 0.31, 0.19, 0.09, 0.04],
        [0.25, 0.22, 0.19, 0.18, 0.16],
        [0.04, 0.11, 0.21, 0.29, 0.35],
    ]
)


class Student(nn.Module):
    """A word is a projection of fixed features, so rare words follow their common neighbours."""

    def __init__(self, features: np.ndarray) -> None:
        super().__init__()
        self.features = torch.tensor(features, dtype=torch.float32)
        self.project = nn.Linear(features.shape[1], _WIDTH, bias=False)
        self.tuned = nn.Embedding(_TUNED_WORDS + 1, _WIDTH, padding_idx=_TUNED_WORDS)
        nn.init.zeros_(self.tuned.weight)
        self.lstm = nn.LSTM(_WIDTH, _UNITS, batch_first=True, bidirectional=True)
        self.hidden = nn.Linear(2 * _UNITS, _UNITS)
        self.output = nn.Linear(_UNITS, 3)

    def words(self, rows: Tensor) -> Tensor:
        return self.project(self.features[rows]) + self.tuned(rows.clamp(max=_TUNED_WORDS))

    def forward(self, rows: Tensor) -> Tensor:
        distinct, places = rows.unique(return_inverse=True)
        words = functional.embedding(
            places, functional.dropout(self.words(distinct), 0.2, self.training)
        )
        pooled = functional.dropout(self.lstm(words)[0].amax(1), 0.1, self.training)
        return self.output(self.hidden(pooled).relu())


def train_student(
    features: np.ndarray, index: WordIndex, epoch: Callable[[int], Sequence[Example]], epochs: int
) -> Student:
    torch.manual_seed(0)
    student = Student(features)
    optimiser = torch.optim.AdamW(student.parameters(), weight_decay=0.05, fused=True)
    for number in range(epochs):
        batches = list(_batches(epoch(number), index))
        random.Random(number).shuffle(batches)
        total = 0.0
        for step, (rows, targets) in enumerate(batches):
            done = (number + step / len(batches)) / epochs
            optimiser.param_groups[0]["lr"] = 4e-3 * min(30 * done + 0.01, 1 - done)
            rows = rows.masked_fill(torch.rand(rows.shape) < _WORD_DROPOUT * (rows > 150), UNKNOWN)
            loss = _loss(student(rows), targets)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            total += loss.item()
        print(f"epoch {number + 1} of {epochs}: loss {total / len(batches):.4f}", flush=True)
    return student.eval()


@torch.no_grad()
def export(student: Student) -> dict[str, np.ndarray]:
    words = student.words(torch.arange(len(student.features)))
    scale = words.abs().amax(0) / 127
    weights = {
        "words": (words / scale).round().to(torch.int8),
        "word_scale": scale,
        "gates": torch.stack([_gates(student.lstm, suffix) for suffix in ("l0", "l0_reverse")]),
        "hidden": student.hidden.weight.T,
        "hidden_bias": student.hidden.bias,
        "output": student.output.weight.T,
        "output_bias": student.output.bias,
    }
    return {name: tensor.detach().contiguous().numpy() for name, tensor in weights.items()}


def _gates(lstm: nn.LSTM, suffix: str) -> Tensor:
    of = {
        name: getattr(lstm, f"{name}_{suffix}")
        for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
    }
    bias = (of["bias_ih"] + of["bias_hh"])[:, None]
    enter, forget, cell, leave = torch.cat([of["weight_ih"], of["weight_hh"], bias], 1).chunk(4)
    return torch.cat([enter / 2, forget / 2, leave / 2, cell])


def _batches(examples: Sequence[Example], index: WordIndex) -> Iterator[tuple[Tensor, Tensor]]:
    """Each batch has passages of one length, so there is no padding."""
    tokens = index.look_up([example.words for example in examples])
    targets = torch.tensor([example[1:] for example in examples])
    by_length = defaultdict(list)
    for row, length in enumerate(tokens.lengths.tolist()):
        by_length[min(length, _LONGEST)].append(row)
    for length, rows in by_length.items():
        for first in range(0, len(rows), _BATCH):
            batch = rows[first : first + _BATCH]
            places = tokens.starts[batch, None] + np.arange(length)
            yield torch.from_numpy(tokens.rows[places]), targets[batch]


def _loss(outputs: Tensor, targets: Tensor) -> Tensor:
    wanted, stars = targets[:, :3], targets[:, 3].long()
    direct = functional.binary_cross_entropy_with_logits(
        outputs,
        wanted.nan_to_num(),
        weight=(~wanted.isnan()) * torch.tensor([1, 0.5, 0.5]),
        reduction="sum",
    )
    # A review's stars say little of any one passage, so they count through that uncertainty.
    positive, _, opinion = outputs[stars > 0].sigmoid().T
    opinion = opinion.detach()
    kinds = torch.stack([opinion * (1 - positive), 1 - opinion, opinion * positive], 1)
    likelihood = (kinds * _STARS_GIVEN_PASSAGE.T[stars[stars > 0] - 1]).sum(1)
    return (direct - likelihood.log().sum()) / _BATCH
