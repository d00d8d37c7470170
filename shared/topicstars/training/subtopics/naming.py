"""Chooses the phrases that may name a subtopic, and writes them as titles."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence, Set
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from topicstars.events import Kind
from topicstars.reading.pieces import Floats
from topicstars.topic import MAX_NAME_CHARACTERS
from topicstars.training.subjects import subjects_among
from topicstars.training.subtopics.phrases import Phrases, Words, find_phrases, joined
from topicstars.training.subtopics.remarks import Remarks
from topicstars.training.subtopics.titles import classify

_MOST_CLASSIFIED: Final = 12_000
_MOST_TITLES: Final = 2_000
_NAME_MERIT, _VARIANT_MERIT = 0.4, 0.05
# A word that ends a clause less often than this leaves a title hanging.
_LEAST_ENDING: Final = 0.07
# What a bare subject, such as "household rule", is worth beside a whole title.
_SUBJECT_MERIT: Final = 0.3
# "Too expensive" makes a better title than "Expensive".
_ONE_WORD: Final = 0.55
_LATER_WORD: Final = re.compile(r"(?<=[\w,] )[\w'’]+")


class Titles(NamedTuple):
    texts: list[str]
    merits: Floats
    leaders: int
    """How many of the first are good enough to name a subtopic."""
    nouns: list[str]
    """Words that could only name an incident."""


def find_titles(remarks: Remarks, opposite: Remarks, kind: Kind, names: Set[str]) -> Titles:
    """Give the best phrases of the remarks that hold none of the `names`."""
    every = find_phrases(zip(remarks.reviews, remarks.texts, strict=True))
    promise = np.log(every.edges).mean(axis=1) + np.log(every.reviews) / 2
    rows = [
        row
        for row in np.argsort(-promise, kind="stable").tolist()
        if every.edges[row, -1] >= _LEAST_ENDING and _may_be_kept(every.words[row], names)
    ][:_MOST_CLASSIFIED]
    single = [w[0] for w in every.words if len(w) == 1 and _may_be_kept(w, names)]
    nouns = [noun.capitalize() for noun in subjects_among(single)] if single else []
    if not rows:
        return Titles([], np.zeros(0, np.float32), 0, nouns)
    words = [every.words[row] for row in rows]
    phrases = Phrases(list(map(joined, words)), words, every.reviews[rows], every.edges[rows])
    title, subject, vague, _ = classify(phrases, kind).T
    merits = (title + _SUBJECT_MERIT * subject) * np.sqrt(1 - vague)
    best = np.argsort(-merits, kind="stable")[:_MOST_TITLES]
    best = best[merits[best] >= _VARIANT_MERIT]
    best = best[_are_typical([phrases.texts[row] for row in best], remarks, opposite)]
    leaders = int((merits[best] >= _NAME_MERIT).sum())
    spellings = _spellings(remarks.texts)
    texts = [joined([spellings.get(word, word) for word in words[row]]) for row in best]
    # What many write word for word is the likelier to be well put.
    merits = merits * phrases.reviews**0.25 * [1 if each[1:] else _ONE_WORD for each in words]
    return Titles([t[0].upper() + t[1:] for t in texts], merits[best], leaders, nouns)


def _may_be_kept(words: Words, names: Set[str]) -> bool:
    is_short = sum(map(len, words)) + len(words) < MAX_NAME_CHARACTERS - 10
    return is_short and not any(word.partition("'")[0] in names for word in words)


def _are_typical(phrases: list[str], remarks: Remarks, opposite: Remarks) -> NDArray[np.bool_]:
    """A phrase that is commoner on the other side, such as "movies", says nothing of this one."""
    rates = []
    for each in (remarks, opposite):
        text = " " + " ".join(each.texts).lower().replace("’", "'")
        counts = np.array([text.count(f" {phrase}") for phrase in phrases])
        rates.append(counts / (max(each.reviews, default=0) + 1))
    are_typical: NDArray[np.bool_] = rates[0] >= rates[1]
    return are_typical


def _spellings(texts: Sequence[str]) -> dict[str, str]:
    """Give each word's commonest case within a sentence, as of "TV" or a German noun."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for text in texts:
        for word in _LATER_WORD.findall(text.replace("’", "'")):
            counts[word.lower()][word] += 1
    return {word: forms.most_common(1)[0][0] for word, forms in counts.items()}
