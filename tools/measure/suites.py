"""Scores ratings with the suites' own scorer."""

import gzip
import runpy
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Final

import orjson

from tools.measure.data import Records, read_records
from topicstars import Model, TrainingOptions, load_seeds, rate, train
from topicstars.corrections import stars_of
from topicstars.options import Seeds

ENGLISH: Final = ("restaurants", "hotels", "laptops", "apps", "phones")
OTHER_LANGUAGES: Final = (
    "restaurants-es",
    "restaurants-nl",
    "restaurants-ru",
    "phones-zh",
    "phones-ja",
)
WITH_STARS: Final = ("tripadvisor", "airbnb")
_STARS_OF_POLARITY: Final = {"positive": 5, "negative": 1, "neutral": 3, "conflict": 3}
_UNRATED: Final = ("skipped", "no_opinion")


@dataclass(frozen=True)
class Suite:
    data_folder: Path
    name: str

    @property
    def folder(self) -> Path:
        return self.data_folder / "suites" / self.name

    @cached_property
    def records(self) -> Records:
        return read_records(self.folder / "reviews.jsonl.gz")

    @cached_property
    def seeds(self) -> Seeds:
        return load_seeds(self.folder / "topics.yaml")

    @cached_property
    def gold(self) -> dict[str, dict[str, int]]:
        """Each scored review's stars by topic. Only the benchmark of corrections may read them."""
        lines = gzip.decompress((self.folder / "gold.jsonl.gz").read_bytes()).splitlines()
        return {
            str(row["review_id"]): {t: _STARS_OF_POLARITY[p] for t, p in row["polarity"].items()}
            for row in map(orjson.loads, lines)
        }

    def train(self, *, discovered: bool = False, options: TrainingOptions | None = None) -> Model:
        return train(self.records, None if discovered else self.seeds, options=options)

    def measure(self, model: Model) -> dict[str, float]:
        return self.score(rate(self.records, model), discovered=not model.topics[0].seeds)

    def score(self, events: Iterable[Mapping[str, Any]], *, discovered: bool) -> dict[str, float]:
        scorer = runpy.run_path(str(self.folder.parent / "score.py"))["score"]
        with TemporaryDirectory() as scratch:
            rated = Path(scratch, "rated.jsonl")
            rated.write_bytes(b"\n".join(map(orjson.dumps, events)))
            figures = scorer(self.folder, rated, discovered)
        return {"topic_f1, discovered": figures["topic_f1"]} if discovered else figures


def failed_cases(cases: Records, model: Model) -> Records:
    """Give the hard cases that a model of the hotels suite gets wrong."""
    events = rate([case["text"] for case in cases], model)
    return [case for case, event in zip(cases, events, strict=True) if not _passes(case, event)]


def _passes(case: Mapping[str, Any], event: Mapping[str, Any]) -> bool:
    stars = stars_of(event)
    ranges = [(stars.get(topic, 0), allowed) for topic, allowed in case.get("stars", {}).items()]
    if "overall" in case:
        ranges.append((event["overall"] or 0, case["overall"]))
    statuses = _UNRATED if case.get("unrated") else (case.get("status", "rated"),)
    return (
        event["status"] in statuses
        and all(lowest <= value <= highest for value, (lowest, highest) in ranges)
        and stars.keys().isdisjoint(case.get("absent", ()))
    )


def read_cases(data_folder: Path) -> Records:
    paths = (data_folder / "suites" / name for name in ("cases.jsonl", "reported.jsonl"))
    return [orjson.loads(line) for path in paths for line in path.read_bytes().splitlines()]
