"""Fits the regression that says whether a passage belongs to a phrase, on data/belonging.tsv."""

import csv
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import click
import numpy as np
from safetensors.numpy import save_file
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from tools.reader.labelled import OURS
from tools.reader.remarks import remarks_of
from tools.reader.texts import fingerprint
from topicstars.events import Kind
from topicstars.reading.belonging import REGRESSION, Phrasings
from topicstars.reading.gist import WIDTH
from topicstars.reading.matching import loudness_of, sayings_of
from topicstars.reading.networks import shipped
from topicstars.reading.pieces import Floats
from topicstars.training.subtopics.remarks import Remarks, find_hushed

HELD_OUT = ("netflix", "youtube", "albany")
# The phrase's vector has many columns, so it is held back more than the other features.
_VECTOR_SCALE = 1.5


@click.command()
@click.option("--data", type=Path, required=True)
def main(data: Path) -> None:
    """Score it on sources that are kept out in turn, and then write one that has seen them all."""
    with (OURS / "belonging.tsv").open(encoding="utf-8", newline="") as file:
        rows = sorted(csv.DictReader(file, delimiter="\t"), key=itemgetter("source"))
    examples = [
        (source, *example)
        for source, alike in groupby(rows, itemgetter("source"))
        for example in _examples(list(alike), remarks_of(data, source))
    ]
    sources, pairs, phrases, wanted = map(np.array, zip(*examples, strict=True))
    inputs = np.hstack([pairs, phrases])
    scales = np.r_[1 / inputs[:, :-WIDTH].std(axis=0), [_VECTOR_SCALE] * WIDTH]
    scaled, regression = inputs * scales, LogisticRegression(C=0.1, max_iter=1_000)
    for source in HELD_OUT:
        out = sources == source
        logits = regression.fit(scaled[~out], wanted[~out]).decision_function(scaled[out])
        area, plain = (roc_auc_score(wanted[out], each) for each in (logits, pairs[out, 0]))
        click.echo(f"{source}: area under the ROC curve {area:.3f}, by cosine alone {plain:.3f}")
    weights = np.split(regression.fit(scaled, wanted).coef_[0] * scales, [pairs.shape[1]])
    named = zip(("pair", "phrase", "bias"), (*weights, regression.intercept_), strict=True)
    save_file({name: each.astype(np.float32) for name, each in named}, REGRESSION)
    click.echo(f"fitted to {len(wanted):,} pairs")


def _examples(
    rows: list[dict[str, str]], gathered: dict[Kind, Remarks]
) -> list[tuple[Floats, Floats, bool]]:
    loudness, examples = loudness_of(find_hushed(gathered)), []
    for kind, remarks in gathered.items():
        places = {fingerprint(text): n for n, text in enumerate(remarks.texts)}
        for row in rows:
            labels = {
                places[passage]: answer == "yes"
                for answer in ("yes", "no")
                for passage in row[answer].split()
                if row["kind"] == kind and passage in places
            }
            if labels:
                texts, sides = (
                    [part[n] for n in labels] for part in (remarks.texts, remarks.sides)
                )
                sayings = sayings_of(texts, np.array(sides), kind, loudness)
                phrasing = Phrasings(shipped().pieces.bare([row["phrase"]]), loudness)
                order = np.argsort(-phrasing.cosines(sayings)[:, 0])
                nearest = order[np.unique(sayings.owners[order], return_index=True)[1]]
                features = phrasing.pair_features(0 * nearest, sayings, nearest)
                own = phrasing.features[0 * nearest]
                examples += zip(features, own, labels.values(), strict=True)
    return examples


if __name__ == "__main__":
    main()
