"""Trains the classifier that tells which phrases can name a subtopic, on data/titles.tsv."""

import csv
from itertools import groupby
from operator import itemgetter
from typing import cast

import click
import numpy as np
from sklearn.metrics import roc_auc_score
from sklearn.neural_network import MLPClassifier

from tools.reader.labelled import OURS
from tools.reader.subjects import save_classifier
from topicstars.events import Kind
from topicstars.training.subtopics.titles import CLASSES, CLASSIFIER, features

HELD_OUT = ("netflix", "albany", "es", "ja")


@click.command()
def main() -> None:
    """Score it on sources that are kept out, and then write one that has seen them all."""
    with (OURS / "titles.tsv").open(encoding="utf-8", newline="") as file:
        rows = sorted(csv.DictReader(file, delimiter="\t"), key=itemgetter("kind"))
    parts = []
    for kind, group in groupby(rows, itemgetter("kind")):
        alike = list(group)
        edges = np.array([row["edges"].split() for row in alike], np.float32)
        parts.append(features([row["phrase"] for row in alike], edges, cast(Kind, kind)))
    inputs, wanted = np.vstack(parts), np.array([CLASSES.index(row["class"]) for row in rows])
    sources = np.array([row["source"] for row in rows])
    network = MLPClassifier((32,), alpha=0.3, learning_rate_init=2e-3, max_iter=30, random_state=0)
    seen = ~np.isin(sources, HELD_OUT)
    chances = network.fit(inputs[seen], wanted[seen]).predict_proba(inputs)
    for source in HELD_OUT:
        area = roc_auc_score(wanted[sources == source] == 0, chances[sources == source, 0])
        click.echo(f"{source}: area under the ROC curve for titles {area:.3f}")
    save_classifier(network.fit(inputs, wanted), CLASSIFIER)


if __name__ == "__main__":
    main()
