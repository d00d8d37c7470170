"""Rebuilds everything in `topicstars/data`. docs/model-card.md says how to run it."""

import random
from pathlib import Path
from typing import Final

import click
import nltk
import numpy as np
import safetensors.numpy
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from tools.sentiment import examples
from tools.sentiment.corpora import Corpora
from topicstars.default.sentiment import WEIGHTS
from topicstars.default.tokens import WordIndex
from topicstars.paper.vocabulary import word_classes

_STARRED_AN_EPOCH: Final = 80_000
_PROS_AND_CONS_AN_EPOCH: Final = 30_000
_FOLDER: Final = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.argument("data", type=_FOLDER)
@click.argument("nltk_corpora", type=_FOLDER)
@click.argument("work", type=_FOLDER)
@click.argument("steps", nargs=-1, type=click.Choice(["words", "vectors", "labels", "network"]))
@click.option("--epochs", default=15, show_default=True)
def main(data: Path, nltk_corpora: Path, work: Path, steps: tuple[str, ...], epochs: int) -> None:
    """Run STEPS, or all of them. WORK keeps what one step hands to the next."""
    corpora = Corpora(data / "data", nltk_corpora)
    nltk.data.path[:0] = [str(corpora.data / "nltk_data"), str(nltk_corpora.parent)]
    if not steps or "words" in steps:
        from tools.sentiment.word_list import build_word_list

        build_word_list(corpora)
    if not steps or "vectors" in steps:
        from tools.sentiment.word_vectors import build_word_vectors

        np.save(work / "vectors.npy", build_word_vectors())
    if not steps or "labels" in steps:
        from tools.sentiment.teachers import label_passages

        label_passages(corpora, work / "labels.jsonl")
    if not steps or "network" in steps:
        _build_network(corpora, work, epochs)


def _build_network(corpora: Corpora, work: Path, epochs: int) -> None:
    from tools.sentiment.student import export, train_student

    lexicon = corpora.opinion_words()
    taught = list(examples.from_teachers(work / "labels.jsonl", lexicon))
    single_words = list(examples.from_lexicon(lexicon, set(word_classes())))
    starred = list(examples.from_review_stars(corpora))
    pros_and_cons = list(examples.from_pros_and_cons(corpora, lexicon))

    def epoch(number: int) -> list[examples.Example]:
        chance = random.Random(number)
        mix = [*taught, *single_words, *examples.made_up(number), *examples.from_statements()]
        mix += chance.sample(starred, _STARRED_AN_EPOCH)
        mix += chance.sample(pros_and_cons, _PROS_AND_CONS_AN_EPOCH)
        return chance.sample(mix, len(mix))

    features = _word_features(np.load(work / "vectors.npy"), lexicon)
    student = train_student(features, WordIndex(word_classes()), epoch, epochs)
    safetensors.numpy.save_file(export(student), WEIGHTS)


def _word_features(vectors: np.ndarray, lexicon: dict[str, int]) -> np.ndarray:
    """MiniLM puts opposites close together, so two lexicons add the sign. Row 0 is for unknowns."""
    valence = SentimentIntensityAnalyzer().lexicon
    signs = [(lexicon.get(w, 0), valence.get(w, 0) / 2) for w in word_classes()]
    signed = 3 * np.hstack([np.maximum(signs, 0), np.minimum(signs, 0)])
    features = np.hstack([10 * (vectors - vectors.mean(0)), signed])
    return np.vstack([np.zeros_like(features[:1]), features])


if __name__ == "__main__":
    main()
