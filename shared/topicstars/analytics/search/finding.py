"""Looks a search up in the index.

Millions of matches are kept as a flag for each review, in NumPy: DuckDB's joins and bit strings
take several times as long as handing it the rows.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby, product
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from topicstars.analytics.search.query import Phrase, phrases_of
from topicstars.analytics.search.terms import stem_of, stemmer_of
from topicstars.analytics.snapshot import Snapshot, among

Flags = NDArray[np.bool_]
Range = tuple[int, int]

_PLACE_BITS: Final = 32


def found_by(snapshot: Snapshot, search: str) -> Flags:
    """Flag, by their numbers, the reviews that have every word and phrase. Raises Refusal."""
    phrases, postings = phrases_of(search), _Postings(snapshot)
    found = np.ones(postings.reviews, bool)
    # Long words are rare, and what is rare spares the others most runs.
    for phrase in sorted(phrases, key=lambda phrase: -len("".join(phrase.words))):
        found &= postings.having(phrase)
    return found


class _Postings:
    """Serves one search. Each look-up reads only the runs in which all before it had a match."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self.reviews = snapshot.size()
        self._stemmers = sorted({0, *map(stemmer_of, snapshot.names("language").values())})
        self._in_runs = "true"
        self._first_valid_run = np.zeros(self.reviews, np.int32)
        for review, run in snapshot.batches("SELECT review, run FROM outdated"):
            np.maximum.at(self._first_valid_run, review, run + 1)

    def having(self, phrase: Phrase) -> Flags:
        words = list(zip(*map(phrase.ranges, self._stemmers), strict=True))
        found = np.zeros(self.reviews, bool)
        if len(words) > 2:
            found[self._starts(words) >> _PLACE_BITS] = True
        else:
            for (reviews,) in self._look_up(words, "review"):
                found[reviews] = True
        return found

    def _starts(self, words: Sequence[Sequence[Range]]) -> NDArray[np.int64]:
        """Find the review and place at which each pair of the words is where it should be."""
        starts = None
        for at in sorted({*range(0, len(words) - 1, 2), len(words) - 2}):
            parts = [
                ((review.astype(np.int64) << _PLACE_BITS) + place - at)
                for review, place in self._look_up(words[at : at + 2], "review, place")
            ]
            here = np.concatenate([np.empty(0, np.int64), *parts])
            starts = here if starts is None else np.intersect1d(starts, here, assume_unique=True)
        assert starts is not None
        return starts

    def _look_up(
        self, words: Sequence[Sequence[Range]], columns: str
    ) -> Iterator[list[NDArray[Any]]]:
        """Read the postings of one word, or of one that another follows."""
        followed = [" OR ".join(_by_stem("follower", word)) for word in words[1:]]
        runs: set[int] = set()
        for term, follower in product(_by_stem("term", words[0]), followed or ["is_first"]):
            where = f"{term} AND ({follower}) AND {self._in_runs}"
            query = f"SELECT run, {columns} FROM postings WHERE {where}"
            for run, *rest in self._snapshot.batches(query):
                valid = run >= self._first_valid_run.take(rest[0])
                runs.update(run[np.diff(run, prepend=-1) != 0].tolist())
                yield rest if valid.all() else [column[valid] for column in rest]
        self._in_runs = among("run", runs)


def _by_stem(column: str, ranges: Sequence[Range]) -> Iterator[str]:
    """Write a condition for each stem that a word has in some language, in one narrow range."""
    for _, group in groupby(sorted(set(ranges)), lambda bounds: stem_of(bounds[0])):
        alike = list(group)
        either = " OR ".join(_between(column, *bounds) for bounds in alike)
        yield f"{_between(column, alike[0][0], alike[-1][1])} AND ({either})"


def _between(column: str, low: int, high: int) -> str:
    return f"{column} BETWEEN {low}::UBIGINT AND {high}::UBIGINT"
