"""The unlabelled reviews of the data folder, as sentences."""

import csv
import gzip
import hashlib
import re
from collections.abc import Iterator
from pathlib import Path

import orjson

TABLES = {
    "albany": ("airbnb-albany.csv.gz", "comments"),
    "netflix": ("streams/netflix.csv.gz", "content"),
    "youtube": ("streams/youtube.csv.gz", "text"),
}
STARRED = ("hotels", "restaurants", "beauty", "groceries")


def reviews(data: Path, source: str) -> list[str]:
    """Read the texts of one source."""
    if source in TABLES:
        name, column = TABLES[source]
        with gzip.open(data / name, "rt", encoding="utf-8", newline="") as file:
            return [row[column] for row in csv.DictReader(file) if row[column]]
    with gzip.open(data / "training" / f"{source}.jsonl.gz") as lines:
        return [orjson.loads(line)["text"] for line in lines]


def sentences(review: str) -> Iterator[str]:
    """Split a review. The labels' fingerprints were taken of these pieces, so the rule is fixed."""
    for line in re.split(r"<br/>|[\r\n]+", review):
        for sentence in re.split(r"(?<=[.!?])\s+", line):
            if sentence.strip():
                yield squeeze(sentence)


def squeeze(text: str) -> str:
    """Reduce each run of white space to one space."""
    return " ".join(text.split())


def fingerprint(text: str) -> str:
    """Name a text that the project has labelled but may not hold."""
    return hashlib.blake2b(squeeze(text).encode(), digest_size=6).hexdigest()
