"""Fits the regression that says whether two phrases are one complaint, on data/sameness.tsv."""

import csv
from functools import cache
from pathlib import Path

import click
import numpy as np
from safetensors.numpy import save_file
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from tools.reader.labelled import OURS
from tools.reader.remarks import remarks_of
from topicstars.reading.matching import loudness_of
from topicstars.training.subtopics.remarks import find_hushed
from topicstars.training.subtopics.sameness import REGRESSION, Sameness


@click.command()
@click.option("--data", type=Path, required=True)
def main(data: Path) -> None:
    """Write its five weights, which are too few to learn the labels by heart."""
    loudness = cache(lambda source: loudness_of(find_hushed(remarks_of(data, source))))
    inputs, wanted = [], []
    with (OURS / "sameness.tsv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            same, others = (list(filter(None, row[answer].split("|"))) for answer in ("yes", "no"))
            sameness = Sameness([*same, *others, row["title"]], loudness(row["source"]))
            title = len(same + others)
            inputs += [sameness.features(np.array([title]), phrase)[0] for phrase in range(title)]
            wanted += [True] * len(same) + [False] * len(others)
    regression = LogisticRegression(C=100).fit(inputs, wanted)
    area = roc_auc_score(wanted, regression.decision_function(inputs))
    click.echo(f"{len(wanted):,} pairs, area under the ROC curve {area:.3f}")
    weights = np.append(regression.coef_, regression.intercept_).astype(np.float32)
    save_file({"weights": weights}, REGRESSION)


if __name__ == "__main__":
    main()
