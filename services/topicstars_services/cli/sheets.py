"""Sheets of corrections, as `rate` and `train` read and write them."""

from collections.abc import Sequence
from itertools import islice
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
from topicstars.training.accuracy import accuracy, predict, tally
from topicstars.training.choosing import most_instructive
from topicstars.training.lots import POOL, is_in_lot, mixed
from topicstars.training.sampling import sample_reviews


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
    known = {correction.review_id for correction in done}
    unchecked = (review for review in file.latest_reviews() if review["review_id"] not in known)
    cleaned = stages.clean(sample_reviews(unchecked, POOL), model)
    sample = [event["review"] for event in cleaned if not event["status"]]
    drawn = [review for review in sample if is_in_lot(review["review_id"])]
    pool = [review for review in sample if not is_in_lot(review["review_id"])]
    checked = [correction.review for correction in done if not correction.random]
    chosen = most_instructive(pool, model, USUAL_TO_CHECK, checked)
    offered = list(islice(mixed(drawn, chosen, len(done)), USUAL_TO_CHECK))
    write_sheet(path, stages.run_all(offered, model), model)


def print_accuracy(model: Model, corrections: Sequence[Correction]) -> None:
    verdicts = [correction for correction in corrections if correction.random]
    answers = zip(verdicts, predict(model, verdicts), strict=True)
    if f1 := accuracy([tally(verdict, stars, model.topics) for verdict, stars in answers]).f1:
        click.echo(f"The model's accuracy (F1) on {len(verdicts):,} reviews drawn by lot: {f1}")
