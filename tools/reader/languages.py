"""Measures which languages the reader can read, on the same 40 sentences in each."""

from collections import defaultdict

import click
import numpy as np

from tools.reader.labelled import OURS
from tools.reader.validate import together
from topicstars.reading.judging import doubts, sentiments
from topicstars.reading.networks import shipped
from topicstars.reading.reader import Reader
from topicstars.reading.recipe import Recipe
from topicstars.training.catalogue import common_subjects

TOPICS = ["location", "staff", "room", "cleanliness", "price", "food"]


@click.command()
def main() -> None:
    """Print each language's opinion F1 at the default effort, with English seeds."""
    words = {subject.id: subject.words for subject in common_subjects("en")}
    reader = Reader(shipped(), [words[topic] for topic in TOPICS])
    rows = defaultdict(list)
    for line in (OURS / "languages.tsv").read_text(encoding="utf-8").splitlines():
        language, topic, sign, text = line.split("\t")
        rows[language].append((TOPICS.index(topic), int(f"{sign}1"), text))
    for language, labelled in rows.items():
        topics, signs, sentences = zip(*labelled, strict=True)
        small = reader.skim(sentences)
        doubt = doubts(small, sentences, [language == "en"] * len(sentences))
        chances = together(small, reader.study(sentences), doubt >= Recipe.unsure_from)
        found = np.sign(sentiments(chances.stars)) * (chances.presence >= Recipe.judged_from)
        right = (found[range(len(topics)), topics] == signs).sum()
        click.echo(f"{language} {2 * right / (np.count_nonzero(found) + len(topics)):.2f}")


if __name__ == "__main__":
    main()
