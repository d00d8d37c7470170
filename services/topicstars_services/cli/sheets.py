"""Sheets of corrections, as `rate` and `train` read and write them."""

from collections.abc import Sequence
from pathlib import Path

import click

from topicstars import stages
from topicstars.corrections import Correction
from topicstars.files.read.reader import ReviewFile
from topicstars.files.read.sheet import read_sheet
from topicstars.files.write.sheet import write_sheet
from topicstars.model import Model
from topicstars.options import USUAL_TO_CHECK
from topicstars.topic import Topic
from topicstars.training.accuracy import accuracy, examine
from topicstars.training.choosing import to_check


def read_corrections(
    paths: Sequence[Path],
    file: ReviewFile,
    topics: Sequence[Topic],
    *,
    all_checked: bool,
    more_topics: bool = False,
) -> list[Correction]:
    """Read sheets about the reviews in `file`, and say how. A later sheet overrules an earlier."""
    sheets = [
        read_sheet(p, topics, all_checked=all_checked, more_topics=more_topics) for p in paths
    ]
    wanted = {review_id for sheet in sheets for review_id in sheet.review_ids}
    reviews = file.latest_reviews() if wanted else ()
    texts = {r["review_id"]: r["text"] for r in reviews if r["review_id"] in wanted}
    latest: dict[str, Correction] = {}
    for sheet in sheets:
        corrections = sheet.corrections(texts)
        latest |= {correction.review_id: correction for correction in corrections}
        click.echo(sheet.describe(corrections), err=True)
        for warning in sheet.warnings:
            click.echo(f"Warning: {warning}", err=True)
    return list(latest.values())


def write_to_check(path: Path, file: ReviewFile, model: Model, done: Sequence[Correction]) -> None:
    """Write the reviews of `file` that a deployment would offer next."""
    offered = to_check(file.latest_reviews(), model, USUAL_TO_CHECK, done)
    write_sheet(path, stages.run_all(offered, model), model)


def print_accuracy(model: Model, corrections: Sequence[Correction]) -> None:
    verdicts = [correction for correction in corrections if correction.random]
    if f1 := accuracy(examine(model, verdicts)).f1:
        click.echo(f"The model's accuracy (F1) on {len(verdicts):,} reviews drawn by lot: {f1}")
