"""Measures what the large network loses if it learns only from text with an open licence."""

import time
from pathlib import Path

import click
import numpy as np
import torch

from tools.reader import labelled
from tools.reader.batches import Words
from tools.reader.labelled import Domain
from tools.reader.networks import Large
from tools.reader.running import Run
from tools.reader.train_large import MIX, learn, read, start
from tools.reader.validate import SEEDS, scores
from topicstars.reading.networks import Chances
from topicstars.reading.recipe import Recipe

_OPEN_RESEARCH = ("mams", "oposum", "dmaste")
_SENTENCES_A_CALL = 100


class _FixedRun(Run):
    """Counts steps and not minutes, so that two runs get the same."""

    last_step = 0

    @property
    def progress(self) -> float:
        return self.steps / self.last_step


@click.command()
@click.option("--data", type=Path, required=True)
@click.option("--work", type=Path, required=True)
@click.option("--steps", default=1_500)
@click.option("--open-only", is_flag=True)
def main(data: Path, work: Path, steps: int, open_only: bool) -> None:
    """Train a network briefly, and print its F1 on the held-out domains, as `validate` does."""
    torch.set_num_threads(1)
    torch.manual_seed(0)
    words, network, every = Words(work), Large(), labelled.load(data)
    held_out = [domain for domain in every if domain.name in labelled.HELD_OUT]
    taught = [
        d for d in every if d.name not in labelled.HELD_OUT and (_is_open(d) or not open_only)
    ]
    start(network, words, taught)
    run, began = _FixedRun(work / "licences.pt", network, minutes=1), time.process_time()
    run.last_step = steps
    # No translated set has an open licence.
    mix = (MIX[0] + MIX[1], 0, MIX[2]) if open_only else MIX
    with torch.autocast("cpu", torch.bfloat16, cache_enabled=False):
        learn(run, network, words, taught, mix, (0, 1), saves=False)
    click.echo(f"{run.sentences:,} sentences in {time.process_time() - began:.0f} s")
    chances = [_chances(network.eval(), words, domain) for domain in held_out]
    click.echo(scores(held_out, chances, Recipe.judged_from))


def _is_open(domain: Domain) -> bool:
    if domain.name.startswith("research/"):
        return any(name in domain.name for name in _OPEN_RESEARCH)
    return "no licence" not in domain.source and "none stated" not in domain.source


@torch.inference_mode()
def _chances(network: Large, words: Words, domain: Domain) -> Chances:
    topics = [[name.replace("_", " "), *seeds[:SEEDS]] for name, seeds in domain.topics.items()]
    texts = [line.text for line in domain.lines]
    verdicts = [
        read(network, words, texts[first : first + _SENTENCES_A_CALL], topics)
        for first in range(0, len(texts), _SENTENCES_A_CALL)
    ]
    presence, stars, overall, request = map(torch.cat, zip(*verdicts, strict=True))
    parts = presence.sigmoid(), stars.softmax(-1), overall.softmax(-1), request.sigmoid()
    return Chances(*(part.numpy() for part in parts), np.zeros(len(texts), np.float32))


if __name__ == "__main__":
    main()
