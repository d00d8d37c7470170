"""Reviews a second on one core, from raw text to the encoded event, beside other raters.

python -m tools.measure.speed DATA_FOLDER [--model PATH] [--torch-python PATH]
"""

import random
import subprocess
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Final

import click
import orjson
from threadpoolctl import threadpool_limits
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from tools.measure.baseline import sentences
from tools.measure.data import Records, data_argument, model_option, paper_options, read_albany
from topicstars import Model, rate, train

Raters = dict[str, Callable[[Records], None]]

_WARM_UP: Final = 50
_TURN: Final = 2_000
_SLOW_REVIEWS: Final = 500


@click.command()
@data_argument
@model_option
@click.option("--torch-python", type=Path, help="A Python that has torch and transformers.")
def main(data_folder: Path, model_path: Path | None, torch_python: Path | None) -> None:
    records = read_albany(data_folder)
    started = time.perf_counter()
    model = Model.load(model_path) if model_path else train(records)
    if not model_path:
        print(f"Training took {time.perf_counter() - started:.0f} s on all cores.\n")
    paper = train(records, options=paper_options(data_folder))
    plain = replace(model, subtopics=())
    with threadpool_limits(1):
        raters: Raters = {
            "default method": partial(rate_and_encode, model),
            "--effort fast": partial(rate_and_encode, model.with_effort("fast")),
            "default, no subtopics": partial(rate_and_encode, plain),
            "fast, no subtopics": partial(rate_and_encode, plain.with_effort("fast")),
            "VADER": partial(score_sentences, SentimentIntensityAnalyzer()),
            "paper method": partial(rate_and_encode, paper),
        }
        speeds = per_second(raters, records)
        sample = random.Random(0).sample(records, _SLOW_REVIEWS)
        speeds |= per_second(
            {"--effort full": partial(rate_and_encode, model.with_effort("full"))}, sample
        )
    if torch_python:
        speeds["DistilBERT SST-2"] = distilbert_per_second(torch_python, sample)
    print("| Rater | Reviews a second | The default method is |\n| --- | --- | --- |")
    for name, speed in speeds.items():
        print(f"| {name} | {speed:,.0f} | {speeds['default method'] / speed:.2f} times as fast |")


def per_second(raters: Raters, records: Records) -> dict[str, float]:
    """The raters take turns, so that a machine's slow spells fall on all alike."""
    for work in raters.values():
        work(records[:_WARM_UP])
    seconds = dict.fromkeys(raters, 0.0)
    for first in range(0, len(records), _TURN):
        for name, work in raters.items():
            started = time.perf_counter()
            work(records[first : first + _TURN])
            seconds[name] += time.perf_counter() - started
    return {name: len(records) / total for name, total in seconds.items()}


def rate_and_encode(model: Model, records: Records) -> None:
    for event in rate(records, model):
        orjson.dumps(event)


def score_sentences(vader: SentimentIntensityAnalyzer, records: Records) -> None:
    for record in records:
        for sentence in sentences(record["text"]):
            vader.polarity_scores(sentence)


def distilbert_per_second(python: Path, records: Records) -> float:
    texts = orjson.dumps([s for record in records for s in sentences(record["text"])])
    script = Path(__file__).with_name("distilbert.py")
    return len(records) / float(subprocess.check_output([python, "-P", script], input=texts))


if __name__ == "__main__":
    main()
