"""Measures what the large network loses if it learns only from text with an open licence."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

import click
import torch

from tools.measure.suites import ENGLISH, OTHER_LANGUAGES, Suite
from tools.reader import labelled
from tools.reader.batches import Words
from tools.reader.export import write_large
from tools.reader.labelled import Domain
from tools.reader.networks import Large
from tools.reader.running import Run
from tools.reader.train_large import MIX, learn, start
from tools.reader.validate import scores, topics_of
from topicstars import train
from topicstars.reading.networks import Chances, Networks
from topicstars.reading.reader import Reader
from topicstars.reading.recipe import Recipe

_OPEN_RESEARCH = ("mams", "oposum", "dmaste")


class _FixedRun(Run):
    """Counts steps and not minutes, so that two runs get the same."""

    last_step = 0

    @property
    def progress(self) -> float:
        return self.steps / self.last_step


class _LargeAlone(Reader):
    """The shipped small network was taught by another large one, so it must have no say."""

    def skim(self, sentences: Sequence[str]) -> Chances:
        return self._read(self._networks.read_large, list(map(self._pieces.of, sentences)))


@click.command()
@click.option("--data", type=Path, required=True)
@click.option("--work", type=Path, required=True)
@click.option("--steps", default=1_500)
@click.option("--open-only", is_flag=True)
def main(data: Path, work: Path, steps: int, open_only: bool) -> None:
    """Train a network briefly, and print its F1 on the held-out domains and on the suites."""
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
    write_large(network, work)
    alone = partial(_LargeAlone, Networks(work))
    chances = [alone(topics_of(d)).skim([line.text for line in d.lines]) for d in held_out]
    click.echo(scores(held_out, chances, Recipe.judged_from))
    for group in (ENGLISH, OTHER_LANGUAGES):
        figures = {name: _opinion_f1(Suite(data.parent, name), alone) for name in group}
        click.echo(f"{figures}, mean {fmean(figures.values()):.3f}")


def _is_open(domain: Domain) -> bool:
    if domain.name.startswith("research/"):
        return any(name in domain.name for name in _OPEN_RESEARCH)
    return "no licence" not in domain.source and "none stated" not in domain.source


def _opinion_f1(suite: Suite, reader: Callable[..., Reader]) -> float:
    model = train(suite.records, suite.seeds).with_effort("fast")
    with patch("topicstars.reading.method.Reader", lambda _, topics: reader(topics)):
        return round(suite.measure(replace(model, subtopics=()))["opinion_f1"], 3)


if __name__ == "__main__":
    main()
