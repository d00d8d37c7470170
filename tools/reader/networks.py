"""The networks in PyTorch. docs/model-card.md describes them."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from topicstars.reading.pieces import MOST_PIECES

BASE_WIDTH = 384
WIDTH = 128
# The LSTM takes half the time of the fast effort, so it reads only this much of a word's row.
CONTEXT_COLUMNS = 96
LAYERS = 12
ATTENTION_HEADS = 12


class Verdict(NamedTuple):
    """Logits for a batch of sentences."""

    presence: Tensor  # sentences, topics
    stars: Tensor  # sentences, topics, 5
    overall: Tensor  # sentences, 6: no opinion, then 1 to 5 stars
    request: Tensor  # sentences


class Heads(nn.Module):
    """Turns a sentence's states and the topics' vectors into a verdict. No topic is built in."""

    def __init__(self) -> None:
        super().__init__()
        self.sharpness = nn.Parameter(torch.tensor([1.0, 0.3]))
        self.closeness = nn.Sequential(nn.Linear(10, 24), nn.ReLU(), nn.Linear(24, 1))
        self.direct = nn.Linear(10, 1)
        self.judged = nn.Linear(WIDTH, 1)
        self.from_attended = nn.Linear(WIDTH, 48)
        self.from_mean = nn.Linear(WIDTH, 48, bias=False)
        self.from_topic = nn.Linear(WIDTH, 48, bias=False)
        self.stars = nn.Linear(48, 5)
        self.sentence = nn.Sequential(nn.Linear(WIDTH, 64), nn.ReLU(), nn.Linear(64, 7))
        with torch.no_grad():
            self.direct.weight.fill_(0.3)
            self.direct.bias.fill_(-2)

    def forward(
        self, states: Tensor, topics: Tensor, match: Tensor, real: Tensor | None = None
    ) -> Verdict:
        """Judge sentences on shared topics, or each on its own.

        `match` is each piece's likeness to each topic's seeds, and `real` masks padding.
        """
        topics = functional.normalize(topics, dim=-1)
        columns = topics.transpose(-1, -2)
        cosines = (states @ columns / states.norm(dim=-1, keepdim=True).clamp(min=1e-6)).transpose(
            1, 2
        )
        logits = 10 * self.sharpness[0] * cosines + 10 * self.sharpness[1] * match
        if real is None:
            mean = states.mean(1)
        else:
            logits, match = logits.masked_fill(~real[:, None], -1e4), match * real[:, None]
            mean = (states * real[..., None]).sum(1) / real.sum(1, keepdim=True)
        attention = logits.softmax(-1)
        attended = attention @ states
        likeness = 4 * torch.stack(
            [
                (attention * cosines).sum(-1),
                (functional.normalize(mean, dim=-1)[:, None] @ columns)[:, 0],
                (attention * match).sum(-1),
                match.amax(-1),
            ],
            dim=-1,
        )
        # Topics compete, for the sentence as a whole and for the pieces that each attends to.
        behind = (attention * (logits - logits.amax(1, keepdim=True))).sum(-1, keepdim=True)
        owned = (attention * logits.softmax(1)).sum(-1, keepdim=True)
        features = torch.cat(
            [likeness, likeness - likeness.amax(1, keepdim=True), behind, 4 * owned - 2], dim=-1
        )
        presence = self.closeness(features) + self.direct(features) + self.judged(attended)
        hidden = (
            self.from_attended(attended) + self.from_mean(mean)[:, None] + self.from_topic(topics)
        )
        sentence = self.sentence(mean)
        return Verdict(presence[..., 0], self.stars(hidden.relu()), sentence[:, :6], sentence[:, 6])


class Packing(NamedTuple):
    """Texts laid end to end, and in bins for attention, so that no work is spent on padding."""

    positions: Tensor
    to_bins: Tensor
    from_bins: Tensor
    mask: Tensor


def pack(lengths: list[int]) -> Packing:
    """Put each text, longest first, in the first bin with room."""
    width = max(*lengths, 48)
    spans = torch.arange(sum(lengths)).split(lengths)
    filled: list[int] = []
    places = {}
    for text in sorted(range(len(lengths)), key=lambda text: -lengths[text]):
        room = next((n for n, used in enumerate(filled) if used + lengths[text] <= width), None)
        if room is None:
            room = len(filled)
            filled.append(0)
        places[text] = room * width + filled[room] + torch.arange(lengths[text])
        filled[room] += lengths[text]
    from_bins = torch.cat([places[text] for text in range(len(lengths))])
    to_bins = torch.zeros(len(filled) * width, dtype=torch.long)
    to_bins[from_bins] = torch.cat(spans)
    owner = torch.full_like(to_bins, -1)
    owner[from_bins] = torch.arange(len(lengths)).repeat_interleave(torch.tensor(lengths))
    owner = owner.view(-1, 1, width)
    positions = torch.cat([span - span[0] for span in spans])
    return Packing(positions, to_bins, from_bins, owner[..., None] == owner[..., None, :])


class Layer(nn.Module):
    """One BERT layer."""

    def __init__(self) -> None:
        super().__init__()
        self.project = nn.Linear(BASE_WIDTH, 3 * BASE_WIDTH)
        self.mix = nn.Linear(BASE_WIDTH, BASE_WIDTH)
        self.mixed = nn.LayerNorm(BASE_WIDTH, eps=1e-12)
        self.widen = nn.Linear(BASE_WIDTH, 4 * BASE_WIDTH)
        self.narrow = nn.Linear(4 * BASE_WIDTH, BASE_WIDTH)
        self.narrowed = nn.LayerNorm(BASE_WIDTH, eps=1e-12)

    def forward(self, states: Tensor, packing: Packing) -> Tensor:
        """Update the states of packed texts."""
        binned = self.project(states).index_select(0, packing.to_bins)
        query, key, value = binned.view(
            len(packing.mask), -1, 3, ATTENTION_HEADS, BASE_WIDTH // ATTENTION_HEADS
        ).permute(2, 0, 3, 1, 4)
        context = functional.scaled_dot_product_attention(query, key, value, packing.mask)
        context = context.transpose(1, 2).reshape(-1, BASE_WIDTH).index_select(0, packing.from_bins)
        states = self.mixed(states + self.mix(context))
        return self.narrowed(states + self.narrow(functional.gelu(self.widen(states))))


class Large(nn.Module):
    """The base encoder, narrowed to the heads' width. It reads both sentences and topics."""

    def __init__(self) -> None:
        super().__init__()
        self.positions = nn.Parameter(torch.zeros(MOST_PIECES, BASE_WIDTH))
        self.embedded = nn.LayerNorm(BASE_WIDTH, eps=1e-12)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.narrow = nn.Linear(BASE_WIDTH, WIDTH)
        self.heads = Heads()

    def forward(self, words: Tensor, packing: Packing) -> Tensor:
        """Give a state for each row of the word table in `words`."""
        states = self.embedded(words + self.positions[packing.positions])
        for layer in self.layers:
            states = layer(states, packing)
        return self.narrow(states)

    def start_from(self, base: dict[str, Tensor]) -> None:
        """Take the base model's weights."""
        kind = base["embeddings.token_type_embeddings.weight"][0]
        own = {"positions": base["embeddings.position_embeddings.weight"][:MOST_PIECES] + kind}
        names = {
            "mix": "attention.output.dense",
            "mixed": "attention.output.LayerNorm",
            "widen": "intermediate.dense",
            "narrow": "output.dense",
            "narrowed": "output.LayerNorm",
        }
        for part in ("weight", "bias"):
            own[f"embedded.{part}"] = base[f"embeddings.LayerNorm.{part}"]
            for n in range(LAYERS):
                layer = f"encoder.layer.{n}"
                own[f"layers.{n}.project.{part}"] = torch.cat(
                    [
                        base[f"{layer}.attention.self.{role}.{part}"]
                        for role in ("query", "key", "value")
                    ]
                )
                own |= {
                    f"layers.{n}.{a}.{part}": base[f"{layer}.{b}.{part}"] for a, b in names.items()
                }
        self.load_state_dict(own, strict=False)


class Small(nn.Module):
    """One bidirectional LSTM that imitates the large network's states, under heads of its own."""

    def __init__(self) -> None:
        super().__init__()
        self.context = nn.LSTM(CONTEXT_COLUMNS, WIDTH // 2, bidirectional=True, batch_first=True)
        self.from_context = nn.Linear(WIDTH, WIDTH)
        self.from_whole = nn.Sequential(
            nn.Linear(2 * WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH)
        )
        self.heads = Heads()

    def forward(self, words: Tensor) -> Tensor:
        """Give the states of sentences of one length, from their rows of the small word table."""
        context, _ = self.context(words[..., :CONTEXT_COLUMNS])
        whole = self.from_whole(torch.cat([context.amax(1), words.mean(1)], dim=-1))
        return words + self.from_context(context) + whole[:, None]
