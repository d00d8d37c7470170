"""Step 8: train the gist network, whose sentence vector is a sum of one row for each piece."""

import random
from collections import Counter
from itertools import accumulate
from pathlib import Path

import click
import numpy as np
import torch
from safetensors.numpy import save_file
from torch import Tensor, nn
from torch.nn import functional

from tools.reader import tickets
from tools.reader.batches import Words
from tools.reader.networks import BASE_WIDTH
from tools.reader.tickets import Tickets
from topicstars.reading.gist import WIDTH

HIDDEN, OWN_ROWS = 512, 9_000
RATE, OWN_ROWS_RATE = 3e-3, 2e-2
# How many texts of each kind a step takes.
MIX = {"english": 520, "others": 90, "translated": 170, "words": 200}
PADDED_SHARE = 0.25
TICKET_DOMAINS, TICKETS_WEIGHT = 3, 0.03
FORGOTTEN_ROWS = 0.1


class Gist(nn.Module):
    """A piece's row is a function of its base vector. Common pieces add a part of their own."""

    def __init__(self, words: Words, common: list[int]) -> None:
        super().__init__()
        every = np.arange(len(words.pieces))
        self.features = (
            functional.normalize(torch.from_numpy(words.pieces.levels(every))) * BASE_WIDTH**0.5
        )
        self.hidden = nn.Linear(BASE_WIDTH, HIDDEN, bias=False)
        self.out = nn.Linear(BASE_WIDTH + HIDDEN, WIDTH, bias=False)
        self.own = nn.Parameter(torch.zeros(len(common) + 1, WIDTH))
        self.places = torch.zeros(len(self.features), dtype=torch.long)
        self.places[common] = torch.arange(1, len(common) + 1)

    def forward(self, texts: list[list[int]]) -> Tensor:
        ids, places = torch.tensor([p for text in texts for p in text]).unique(return_inverse=True)
        features, own = self.features[ids], self.places[ids]
        kept = (own > 0) & (torch.rand(len(ids)) >= FORGOTTEN_ROWS * self.training)
        rows = self.out(torch.cat([features, self.hidden(features).relu()], dim=1))
        rows = rows + functional.embedding(own, self.own) * kept[:, None]
        starts = torch.tensor([0, *accumulate(map(len, texts[:-1]))])
        return functional.normalize(functional.embedding_bag(places, rows, starts, mode="sum"))


@click.command()
@click.option("--work", type=Path, required=True)
@click.option("--steps", default=2_000)
def main(work: Path, steps: int) -> None:
    """Write gist.safetensors."""
    torch.set_num_threads(1)
    torch.manual_seed(0)
    rng, words, saved = random.Random(0), Words(work), torch.load(work / "gist-lessons")
    pieces = words.pieces.bare
    targets = _narrowed(saved["vectors"].float(), len(saved["english"]))
    lessons = {
        kind: list(
            zip(pieces([t for t, _ in saved[kind]]), (n for _, n in saved[kind]), strict=True)
        )
        for kind in MIX
    }
    uses = Counter(p for kind in ("english", "others") for ids, _ in lessons[kind] for p in ids)
    common = sorted(piece for piece, _ in uses.most_common(OWN_ROWS))
    network, (taught, held_out) = Gist(words, common), tickets.load()
    vague = pieces([text for domain in taught for text in domain.vague])
    optimizer = torch.optim.AdamW(
        [{"params": [network.hidden.weight, network.out.weight]}, {"params": [network.own]}],
        weight_decay=0.01,
        fused=True,
    )
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, [RATE, OWN_ROWS_RATE], steps, pct_start=0.05, anneal_strategy="linear"
    )
    for step in range(1, steps + 1):
        drawn = [
            each for kind, count in MIX.items() for each in rng.choices(lessons[kind], k=count)
        ]
        groups = [g for domain in rng.sample(taught, TICKET_DOMAINS) for g in domain.groups]
        texts = [ids for ids, _ in drawn] + pieces([t for g in groups for t in rng.sample(g, 2)])
        # Anger and pleas must not move a sentence away from what it is about.
        padded = [ids + rng.choice(vague) if rng.random() < PADDED_SHARE else ids for ids in texts]
        found, paired = network(padded).split([len(drawn), 2 * len(groups)])
        likeness = (found * targets[[row for _, row in drawn]]).sum(1).mean()
        matching = 12 * paired[::2] @ paired[1::2].T
        loss = TICKETS_WEIGHT * functional.cross_entropy(matching, torch.arange(len(groups)))
        (loss - likeness).backward()
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        if step % 250 == 0:
            right = _share_matched(network.eval(), words, held_out)
            click.echo(f"step {step}: cosine {likeness:.3f}, held-out tickets matched {right:.3f}")
            network.train()
    _save(network, common, work / "gist.safetensors")


def _narrowed(vectors: Tensor, english: int) -> Tensor:
    """Keep the main directions, less the part that all reviews share."""
    centred = vectors - vectors[:english].mean(0)
    _, directions = torch.linalg.eigh(centred.T @ centred)
    return functional.normalize(centred @ directions[:, -WIDTH:])


@torch.no_grad()
def _share_matched(network: Gist, words: Words, domains: list[Tickets]) -> float:
    """Say how often a sentence's nearest neighbour in its domain is of its own group."""
    right = []
    for domain in domains:
        vectors = network(words.pieces.bare([text for group in domain.groups for text in group]))
        owner = torch.tensor([n for n, group in enumerate(domain.groups) for _ in group])
        right.append(owner[(vectors @ vectors.T).fill_diagonal_(-1).argmax(1)] == owner)
    return float(torch.cat(right).float().mean())


def _save(network: Gist, common: list[int], path: Path) -> None:
    arrays = {"common": np.array(common, np.int32)}
    named = {"hidden": network.hidden.weight, "out": network.out.weight, "own": network.own[1:]}
    for name, weights in named.items():
        scales = weights.detach().abs().amax(1, keepdim=True).clamp(min=1e-9) / 127
        arrays[name] = (weights.detach() / scales).round().to(torch.int8).numpy()
        arrays[f"{name}_scales"] = scales.numpy()
    save_file(arrays, path)


if __name__ == "__main__":
    main()
