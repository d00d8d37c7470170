"""Chooses the phrases that may name a subtopic, and writes them as titles."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence, Set
from typing import Final, NamedTuple

import numpy as np

from topicstars.events import Kind
from topicstars.reading.pieces import Floats
from topicstars.topic import MAX_NAME_CHARACTERS
from topicstars.training.subtopics.phrases import Phrases, Words, find_phrases, joined
from topicstars.training.subtopics.remarks import Remarks
from topicstars.training.subtopics.titles import classify

_MOST_CLASSIFIED: Final = 12_000
_MOST_TITLES: Final = 2_000
_LEAST_MERIT: Final = 0.3
# What a bare subject, such as "household rule", is worth beside a whole title.
_SUBJECT_MERIT: Final = 0.4
_LATER_WORD: Final = re.compile(r"(?<=[\w,] )[\w'’]+")


class Titles(NamedTuple):
    texts: list[str]
    merits: Floats


def find_titles(remarks: Remarks, kind: Kind, names: Set[str]) -> Titles:
    """Give the best phrases of the remarks that hold none of the `names`."""
    every = find_phrases(zip(remarks.reviews, remarks.texts, strict=True))
    promise = np.log(every.edges).mean(axis=1) + np.log(every.reviews) / 2
    rows = [
        row
        for row in np.argsort(-promise, kind="stable").tolist()
        if _may_be_kept(every.words[row], names)
    ][:_MOST_CLASSIFIED]
    if not rows:
        return Titles([], np.zeros(0, np.float32))
    words = [every.words[row] for row in rows]
    phrases = Phrases(list(map(joined, words)), words, every.reviews[rows], every.edges[rows])
    title, subject, vague, _ = classify(phrases, kind).T
    merits = (title + _SUBJECT_MERIT * subject) * (1 - vague)
    best = np.argsort(-merits, kind="stable")[:_MOST_TITLES]
    best = best[merits[best] >= _LEAST_MERIT]
    spellings = _spellings(remarks.texts)
    texts = [joined([spellings.get(word, word) for word in words[row]]) for row in best]
    # What many write word for word is the likelier to be well put.
    return Titles(
        [t[0].upper() + t[1:] for t in texts], merits[best] * phrases.reviews[best] ** 0.1
    )


def _may_be_kept(words: Words, names: Set[str]) -> bool:
    is_short = sum(map(len, words)) + len(words) < MAX_NAME_CHARACTERS - 10
    return is_short and not any(word.partition("'")[0] in names for word in words)


def _spellings(texts: Sequence[str]) -> dict[str, str]:
    """Give each word's commonest case within a sentence, as of "TV" or a German noun."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for text in texts:
        for word in _LATER_WORD.findall(text.replace("’", "'")):
            counts[word.lower()][word] += 1
    return {word: forms.most_common(1)[0][0] for word, forms in counts.items()}
