"""Scores the shipped networks on the labelled domains that training leaves out.

The recipe's `judged_from` and `unsure_from` are chosen from these tables.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import click
import numpy as np

from tools.reader import labelled, texts
from tools.reader.labelled import Domain
from topicstars.reading.judging import doubts, sentiments
from topicstars.reading.matching import KINDS, KINDS_FROM
from topicstars.reading.networks import Chances, shipped
from topicstars.reading.reader import Reader
from topicstars.reading.recipe import Recipe
from topicstars.text.cleaning import clean_text
from topicstars.training.catalogue import common_subjects

SEEDS = 4
FIGURES = ("topic", "opinion", "complaint")


@click.command()
@click.option("--data", type=Path, required=True)
def main(data: Path) -> None:
    """Print F1 by threshold for each network, and for the two together."""
    domains = [domain for domain in labelled.load(data) if domain.name in labelled.HELD_OUT]
    readers = [(reader_of(domain), [line.text for line in domain.lines]) for domain in domains]
    small = [reader.skim(sentences) for reader, sentences in readers]
    large = [reader.study(sentences) for reader, sentences in readers]
    for name, chances in (("small", small), ("large", large)):
        for judged_from in (0.3, 0.35, 0.4, 0.45, 0.5, 0.6):
            click.echo(
                f"{name}, judged from {judged_from}: {scores(domains, chances, judged_from)}"
            )
    sample, sample_doubts = _albany_doubts(data)
    doubted = [
        doubts(found, sentences, [domain.name.startswith("public")] * len(sentences))
        for domain, found, (_, sentences) in zip(domains, small, readers, strict=True)
    ]
    for unsure_from in (0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0):
        chances = list(map(together, small, large, (each >= unsure_from for each in doubted)))
        share = np.average(sample_doubts >= unsure_from, weights=list(map(len, sample)))
        figures = scores(domains, chances, Recipe.judged_from)
        click.echo(f"unsure from {unsure_from}, {share:.1%} of Albany: {figures}")
    balanced = map(together, small, large, (each >= Recipe.unsure_from for each in doubted))
    for name, found in (("fast", small), ("balanced", list(balanced)), ("full", large)):
        click.echo(f"requests, {name}: {request_scores(domains, found)}")


def topics_of(domain: Domain) -> list[list[str]]:
    """Word a domain's topics as a user might: a name and a few English seeds."""
    return [[name.replace("_", " "), *seeds[:SEEDS]] for name, seeds in domain.topics.items()]


def reader_of(domain: Domain) -> Reader:
    return Reader(shipped(), topics_of(domain))


def together(small: Chances, large: Chances, unsure: np.ndarray) -> Chances:
    """Take the large network's rows where the small one is unsure."""
    return Chances(
        *(np.where(unsure, second.T, first.T).T for first, second in zip(small, large, strict=True))
    )


def scores(domains: Iterable[Domain], chances: Iterable[Chances], judged_from: float) -> str:
    """Give the three F1 scores, for real English and for written text in other languages."""
    counts = {"public": Counter[str](), "written": Counter[str]()}
    for domain, found in zip(domains, chances, strict=True):
        stars = np.floor(3.5 + 2 * sentiments(found.stars)) * (found.presence >= judged_from)
        counts[domain.name.split("/")[0]] += _tally(domain, stars)
    return "; ".join(
        f"{group} " + " ".join(f"{2 * tally[name] / tally[f'all {name}']:.3f}" for name in FIGURES)
        for group, tally in counts.items()
    )


def request_scores(domains: Iterable[Domain], chances: Iterable[Chances]) -> str:
    """Give the F1 of requests, for each kind of text and for all."""
    counts = defaultdict[str, Counter[tuple[bool, bool]]](Counter)
    for domain, found in zip(domains, chances, strict=True):
        asked = (found.request >= KINDS_FROM[KINDS.index("request")]).tolist()
        for group in (domain.name.split("/")[0], "all"):
            counts[group].update(zip(asked, (bool(n.request) for n in domain.lines), strict=True))
    return "; ".join(
        f"{group} {2 * n[True, True] / (n.total() - n[False, False] + n[True, True]):.3f}"
        f" of {n[True, True] + n[False, True]}"
        for group, n in counts.items()
    )


def _tally(domain: Domain, stars: np.ndarray) -> Counter[str]:
    """Count the opinions that are both found and wanted, and all that are either."""
    wanted = np.array(
        [[line.stars.get(topic, (0,))[0] for topic in domain.topics] for line in domain.lines]
    )
    both = (stars > 0) & (wanted > 0)
    right = both & (np.sign(stars - 3) == np.sign(wanted - 3))
    every = np.count_nonzero([stars, wanted])
    complaints = np.isin([stars, wanted], (1, 2)).sum()
    hits = dict(zip(FIGURES, (both.sum(), right.sum(), (right & (wanted < 3)).sum()), strict=True))
    return Counter(hits | {"all topic": every, "all opinion": every, "all complaint": complaints})


def _albany_doubts(data: Path) -> tuple[list[str], np.ndarray]:
    """The share of this text that is in doubt decides the speed."""
    cleaned = list(map(clean_text, random.Random(0).sample(texts.reviews(data, "albany"), 4_000)))
    sample = [passage["words"] for text in cleaned for passage in text.passages]
    english = [text.language == "en" for text in cleaned for _ in text.passages]
    topics = [subject.words for subject in common_subjects("en") if "stay" in subject.kinds][:15]
    return sample, doubts(Reader(shipped(), topics).skim(sample), sample, english)


if __name__ == "__main__":
    main()
