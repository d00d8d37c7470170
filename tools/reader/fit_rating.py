"""Fits the recipe's two weights for rating, on the model-labelled whole reviews in data/reviews."""

from dataclasses import replace
from itertools import product
from pathlib import Path
from statistics import fmean

import click

from tools.reader import labelled, texts
from tools.reader.validate import SEEDS
from topicstars import rate, train
from topicstars.reading.rating import rate_passages
from topicstars.reading.recipe import Recipe


@click.command()
@click.option("--data", type=Path, required=True)
def main(data: Path) -> None:
    """Print the mean errors in stars for each pair of weights, best last."""
    reviews = []
    for path in sorted(labelled.OURS.glob("reviews/*.txt")):
        domain = labelled.read_starred(path)
        originals = {texts.fingerprint(text): text for text in texts.reviews(data, path.stem)}
        model = train([], {topic: seeds[:SEEDS] for topic, seeds in domain.topics.items()})
        events = rate([originals[line.text] for line in domain.lines], model)
        reviews += zip(domain.lines, (event["passages"] for event in events), strict=True)
    results = []
    for complaint_weight, tone_weight in product(
        (0, 0.2, 0.4, 0.6, 0.8, 1, 1.4), (0, 0.2, 0.4, 0.7, 1, 1.5)
    ):
        recipe = replace(
            Recipe(words={}), complaint_weight=complaint_weight, tone_weight=tone_weight
        )
        by_topic, overall = [], []
        for line, passages in reviews:
            verdict = rate_passages(passages, recipe)
            by_topic += [
                abs(t.score - line.stars[t.topic][0])
                for t in verdict.topics
                if t.topic in line.stars
            ]
            if verdict.overall and line.overall[0]:
                overall.append(abs(verdict.overall - line.overall[0]))
        results.append((fmean(by_topic), fmean(overall), complaint_weight, tone_weight))
    for row in sorted(results, reverse=True):
        click.echo(
            "topics {:.3f}, overall {:.3f}: complaint weight {}, tone weight {}".format(*row)
        )


if __name__ == "__main__":
    main()
