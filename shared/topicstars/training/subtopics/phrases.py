"""The runs of words that several reviewers use, from which subtopics take their names."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Final, NamedTuple

import numpy as np
import regex

from topicstars.reading.pieces import Floats
from topicstars.text.words import words_of
from topicstars.training.names import without_heading

# A model outlives an erasure, so it must hold no wording of one reviewer.
_FEWEST_REVIEWS: Final = 2
_MOST_WORDS: Final = 7
_SHORT_SENTENCE: Final = 7
_PART_OF: Final = 0.9
_PAUSE: Final = regex.compile(r"[^\w\s'’%$€£&-]+|\s-+\s")
_UNSPACED: Final = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}ー]"
_NEEDLESS_SPACE: Final = regex.compile(f"(?<={_UNSPACED}) | (?={_UNSPACED})")
# One reviewer's habit says little, so each count starts from this many made-up cases.
_PRIOR_CASES: Final = 2

Words = tuple[str, ...]


class Phrases(NamedTuple):
    texts: list[str]
    words: list[Words]
    reviews: Floats
    """How many reviews hold each."""
    edges: Floats
    """How often it, its outer pair of words and its outer word start a clause, and end one."""


def find_phrases(sentences: Iterable[tuple[int, str]]) -> Phrases:
    """Take sentences with the numbers of their reviews. A repeated long one counts once."""
    clauses = [
        (review, words)
        for sentence, review in _without_copies(sentences)
        for clause in _PAUSE.split(without_heading(sentence))
        if (words := tuple(words_of(clause)))
    ]
    users: defaultdict[Words, set[int]] = defaultdict(set)
    uses, starts, ends = Counter[Words](), Counter[Words](), Counter[Words]()
    places = [(review, words, at) for review, words in clauses for at in range(len(words))]
    for length in range(1, _MOST_WORDS + 1):
        for review, words, at in places:
            run = words[at : at + length]
            users[run].add(review)
            uses[run] += 1
            starts[run] += at == 0
            ends[run] += at + length == len(words)
        places = [
            (review, words, at)
            for review, words, at in places
            if at + length < len(words) and len(users[words[at : at + length]]) >= _FEWEST_REVIEWS
        ]
    runs = [run for run, reviews in users.items() if len(reviews) >= _FEWEST_REVIEWS]
    # "Add a dark" is only a part of "add a dark mode" if few say it without that word.
    parts = {
        part
        for run in runs
        for part in (run[:-1], run[1:])
        if part and len(users[run]) > _PART_OF * len(users[part])
    }
    runs = [run for run in runs if run not in parts]
    usual = len(clauses) / max(1, sum(len(words) for _, words in clauses))
    edges = [
        [
            (at_edge[part] + _PRIOR_CASES * usual) / (uses[part] + _PRIOR_CASES)
            for at_edge, outer in (
                (starts, (run, run[:2], run[:1])),
                (ends, (run, run[-2:], run[-1:])),
            )
            for part in outer
        ]
        for run in runs
    ]
    return Phrases(
        [joined(run) for run in runs],
        runs,
        np.array([len(users[run]) for run in runs], np.float32),
        np.array(edges, np.float32).reshape(-1, 6),
    )


def joined(words: Sequence[str]) -> str:
    """Write words with the spaces that their script has."""
    text: str = _NEEDLESS_SPACE.sub("", " ".join(words))
    return text


def _without_copies(sentences: Iterable[tuple[int, str]]) -> list[tuple[str, int]]:
    """A long sentence that two reviews share is one person's, posted twice."""
    first: dict[str, int] = {}
    return [
        (text, first.setdefault(text, review) if len(words_of(text)) > _SHORT_SENTENCE else review)
        for review, text in sentences
    ]
