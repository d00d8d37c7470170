"""The text that the recipe learns from. None of it is in an evaluation suite."""

import csv
import gzip
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import orjson


class Document(NamedTuple):
    text: str
    stars: float | None = None


@dataclass(frozen=True)
class Corpora:
    data: Path
    """The folder with `training/`, the Albany file and NLTK's tagger."""
    nltk: Path
    """NLTK's `corpora` folder."""

    def domains(self) -> dict[str, list[Document]]:
        starred = ("hotels", "restaurants", "beauty", "groceries")
        return {name: list(self._json_lines(name)) for name in starred} | {
            "rentals": list(self._rentals()),
            "products": list(self._product_sentences()),
        }

    def pros_and_cons(self) -> Iterator[tuple[str, bool]]:
        """What reviewers typed into a shop's "pros" (True) and "cons" boxes."""
        for name in ("Pros", "Cons"):
            for line in self._lines(f"pros_cons/Integrated{name}.txt"):
                yield re.sub("</?(Pros|Cons)>", "", line).strip(), name == "Pros"

    def opinion_words(self) -> dict[str, int]:
        return {
            word: sign
            for name, sign in (("positive", 1), ("negative", -1))
            for word in self._lines(f"opinion_lexicon/{name}-words.txt")
            if word.isalpha()
        }

    def first_names(self) -> set[str]:
        return {name.strip().lower() for name in self._lines("names/*male.txt")}

    def _json_lines(self, name: str) -> Iterator[Document]:
        with gzip.open(self.data / "training" / f"{name}.jsonl.gz") as lines:
            for record in map(orjson.loads, lines):
                # The groceries come tokenised: "it ' s good ."
                text = re.sub(r" ' (?=(s|t|m|d|re|ve|ll)\b)", "'", record["text"])
                yield Document(re.sub(r" (?=[.,!?] )", "", text), record.get("stars"))

    def _rentals(self) -> Iterator[Document]:
        with gzip.open(self.data / "airbnb-albany.csv.gz", "rt", newline="") as lines:
            yield from (Document(row["comments"]) for row in csv.DictReader(lines))

    def _product_sentences(self) -> Iterator[Document]:
        """The text alone: the annotations in front of "##" are dropped."""
        for line in self._lines("product_reviews_[12]/*.txt"):
            if "##" in line:
                yield Document(re.sub(r" (?=[.,!?]|n't|'\w)", "", line.partition("##")[2]))
        for line in self._lines("comparative_sentences/labeledSentences.txt"):
            if line and not re.match(r"[<*]|\d_", line):
                yield Document(re.sub(r" (?=[.,!?]|n't|'\w)", "", line))

    def _lines(self, pattern: str) -> Iterator[str]:
        for path in sorted(self.nltk.glob(pattern)):
            if path.stem != "README":
                yield from path.read_text(encoding="latin-1").splitlines()
