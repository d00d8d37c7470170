"""Step 2: fine-tune the large network. Each run goes on from the last checkpoint."""

import random
from pathlib import Path

import click
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from tools.reader import batches, labelled, losses
from tools.reader.batches import Words
from tools.reader.labelled import Domain
from tools.reader.networks import WIDTH, Large, Verdict, pack
from tools.reader.running import Run, in_parallel
from tools.reader.vocabulary import BASE

FROZEN_LAYERS = 4
ENCODER_RATE, HEADS_RATE = 9e-5, 1.5e-3
MIX = (0.85, 0.14, 0.01)


@click.command()
@click.option("--data", type=Path, required=True)
@click.option("--work", type=Path, required=True)
@click.option("--minutes", type=float, required=True, help="How long this run lasts.")
@click.option("--until", default=1.0, help="The share of the whole schedule at which it ends.")
@click.option("--mix", nargs=3, type=float, default=MIX, help="Starred, translated, research.")
def main(data: Path, work: Path, minutes: float, until: float, mix: tuple[float, ...]) -> None:
    """Write large.pt."""
    torch.set_num_threads(1)
    torch.manual_seed(0)
    words, network = Words(work), Large()
    domains = [domain for domain in labelled.load(data) if domain.name not in labelled.HELD_OUT]
    run = Run(work / "large.pt", network, minutes, until)
    if not run.resumed:
        start(network, words, domains)
    in_parallel(lambda share: learn(run, network, words, domains, mix, share, share[0] == 0))
    run.save()


def states_of(network: Large, words: Words, texts: list[list[int]]) -> tuple[Tensor, ...]:
    """Give the states of each text."""
    lengths = [len(text) for text in texts]
    return network(words.table[[piece for text in texts for piece in text]], pack(lengths)).split(
        lengths
    )


def read(network: Large, words: Words, texts: list[str], topics: list[list[str]]) -> Verdict:
    """Judge sentences on topics that are given as words."""
    sentences = [words.pieces.of(text) for text in texts]
    states = states_of(network, words, sentences + [words.pieces.of_topic(each) for each in topics])
    ids, real = batches.padded(sentences)
    vectors = torch.stack([each.mean(0) for each in states[len(texts) :]])
    return network.heads(
        pad_sequence(list(states[: len(texts)]), batch_first=True),
        vectors,
        words.match(ids, topics),
        real,
    )


@torch.no_grad()
def start(network: Large, words: Words, domains: list[Domain]) -> None:
    """Load the base model, and start the narrowing as a PCA, so that its likenesses survive it."""
    network.start_from(load_file(hf_hub_download(BASE, "model.safetensors")))
    narrow, network.narrow = network.narrow, torch.nn.Identity()
    sample = [text for each in domains for text in (each.lines[0].text, *list(each.topics)[:4])]
    pooled = torch.stack(
        [states_of(network, words, [words.pieces.of(text)])[0].mean(0) for text in sample]
    )
    directions = torch.linalg.svd(pooled - pooled.mean(0), full_matrices=False).Vh[:WIDTH]
    narrow.weight.copy_(directions)
    narrow.bias.copy_(-directions @ pooled.mean(0))
    network.narrow = narrow


def learn(
    run: Run,
    network: Large,
    words: Words,
    domains: list[Domain],
    mix: tuple[float, ...],
    share: tuple[int, int],
    saves: bool,
) -> None:
    """Train on this process's share of the batches until the run ends."""
    rng = random.Random(f"{share} {run.start}")
    for frozen in (network.positions, network.embedded, *network.layers[:FROZEN_LAYERS]):
        frozen.requires_grad_(False)
    optimizer = torch.optim.AdamW(
        [
            {"params": network.layers[FROZEN_LAYERS:].parameters(), "peak": ENCODER_RATE},
            {"params": network.narrow.parameters(), "peak": 3 * ENCODER_RATE},
            {"params": network.heads.parameters(), "peak": HEADS_RATE},
        ],
        betas=(0.9, 0.99),
        fused=True,
    )
    research = [domain for domain in domains if domain.name.startswith("research/")]
    starred, parallel, polar = (
        batches.endless(chosen, rng, share)
        for chosen in (
            [domain for domain in domains if not domain.name.startswith("research/")],
            [domain for domain in domains if domain.lines[0].translations],
            [domain for domain in research if "oposum" not in domain.name],
        )
    )
    while run.goes_on(optimizer):
        source = rng.choices([starred, parallel, polar], mix)[0]
        domain, lines = next(source)
        if source is parallel:
            lines = [batches.translated(line, rng) for line in lines]
        lines = batches.run_together(lines, rng)
        topics = batches.worded_topics(domain, lines, rng)
        verdict = read(
            network, words, [line.text for line in lines], [each.words for each in topics]
        )
        loss = losses.against_labels(verdict, batches.labels_of(domain, lines, topics))
        run.learn(loss, len(lines), saves)


if __name__ == "__main__":
    main()
