"""Trains the classifier that tells which words can name a topic, on data/subjects.txt."""

from pathlib import Path

import click
import numpy as np
from safetensors.numpy import save_file
from sklearn.metrics import precision_recall_fscore_support
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier

from tools.reader.labelled import OURS
from topicstars.reading.networks import shipped
from topicstars.training.subjects import CLASSIFIER, features


@click.command()
def main() -> None:
    """Write the classifier into the package, and score it on a tenth of the words."""
    lines = (OURS / "subjects.txt").read_text(encoding="utf-8").splitlines()
    labels = {
        word: line[0] == "+" for line in lines if line[0] in "+-" for word in line.split()[1:]
    }
    inputs = features(shipped().pieces, list(labels))
    mean, spread = inputs.mean(axis=0), inputs.std()
    seen, unseen, taught, wanted = train_test_split(
        (inputs - mean) / spread, list(labels.values()), test_size=0.1, random_state=0
    )
    network = MLPClassifier((64,), alpha=0.5, max_iter=25, random_state=0).fit(seen, taught)
    precision, recall, *_ = precision_recall_fscore_support(
        wanted, network.predict(unseen), average="binary"
    )
    click.echo(f"precision {precision:.2f}, recall {recall:.2f}")
    network.coefs_[0] /= spread
    network.intercepts_[0] -= mean @ network.coefs_[0]
    save_classifier(network, CLASSIFIER)


def save_classifier(network: MLPClassifier, path: Path) -> None:
    names = ("hidden", "out", "hidden_bias", "out_bias")
    weights = zip(names, (*network.coefs_, *network.intercepts_), strict=True)
    save_file({name: np.ascontiguousarray(each, np.float32) for name, each in weights}, path)


if __name__ == "__main__":
    main()
