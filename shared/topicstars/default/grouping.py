"""Groups words by their meaning and by the passages that use them."""

from collections.abc import Sequence
from typing import Final

import numpy as np

from topicstars.default.arrays import Floats, Ints, unit
from topicstars.default.corpus import Corpus
from topicstars.default.qualities import quality_noun
from topicstars.paper.vocabulary import ADJECTIVE, NOUN, word_classes

_RELATED_WORDS: Final = 0.27
SAME_SUBJECT: Final = 0.55
_DESCRIBES: Final = 0.35
_RIVAL_SHARE: Final = 0.2


def group_words(corpus: Corpus, columns: Ints) -> list[list[int]]:
    """Groups of ascending positions in `columns`, which come most judged first."""
    if not len(columns):
        return []
    points, weights = describe(corpus, columns), np.sqrt(corpus.opinions[columns])
    groups = [[member] for member in range(len(columns))]
    groups = _agglomerate(groups, points, weights, _RELATED_WORDS, by_direction=False)
    groups = _agglomerate(groups, points, weights, SAME_SUBJECT, by_direction=True)
    groups = _attach_descriptions(corpus, columns, groups)
    groups = _rehome(groups, points, weights)
    return [part for group in groups for part in _split_quality(corpus, columns, group, points)]


def describe(corpus: Corpus, columns: Sequence[int] | Ints) -> Floats:
    return unit(np.hstack([corpus.word_vectors[columns], unit(corpus.contexts[columns])]))


def centre(corpus: Corpus, columns: Sequence[int] | Ints) -> Floats:
    return unit(np.sqrt(corpus.opinions[columns] + 1) @ describe(corpus, columns))


def _agglomerate(
    groups: list[list[int]], points: Floats, weights: Floats, least: float, *, by_direction: bool
) -> list[list[int]]:
    """Joins the two most alike groups until none are `least` alike.

    Likeness is the mean cosine between their words or, `by_direction`, between their centres.
    """
    while len(groups) > 1:
        centres = np.array([np.average(points[g], axis=0, weights=weights[g]) for g in groups])
        centres = unit(centres) if by_direction else centres
        likeness = np.triu(centres @ centres.T, k=1)
        if likeness.max() < least:
            break
        first, second = np.unravel_index(likeness.argmax(), likeness.shape)
        groups[first] += groups.pop(second)
    return groups


def _attach_descriptions(corpus: Corpus, columns: Ints, groups: list[list[int]]) -> list[list[int]]:
    """Moves a group with no noun, such as "friendly, rude", to a larger one that it describes."""
    classes = word_classes()
    centres = np.array([centre(corpus, columns[group]) for group in groups])
    sizes = np.array([corpus.opinions[columns[group]].sum() for group in groups])
    for index in np.argsort(sizes):
        if all(classes.get(corpus.words[c]) == ADJECTIVE for c in columns[groups[index]]):
            likeness = np.where(sizes > sizes[index], centres @ centres[index], 0)
            if likeness.max() >= _DESCRIBES:
                groups[likeness.argmax()] += groups[index]
                groups[index] = []
    return [group for group in groups if group]


def _rehome(groups: list[list[int]], points: Floats, weights: Floats) -> list[list[int]]:
    """An early join is never undone, so "affordable" can be stuck with "convenient"."""
    weighted = points * weights[:, None]
    totals = np.array([weighted[group].sum(axis=0) for group in groups])
    likeness = points @ unit(totals).T
    homes = np.empty(len(points), np.intp)
    for index, group in enumerate(groups):
        # Against the rest of its group. The leading word stays, or groups would swap their heads.
        own = (points[group] * unit(totals[index] - weighted[group])).sum(axis=1)
        likeness[group, index] = np.where(group == np.min(group), np.inf, own)
        homes[group] = likeness[group].argmax(axis=1)
    return [np.flatnonzero(homes == index).tolist() for index in range(len(groups))]


def _split_quality(
    corpus: Corpus, columns: Ints, group: list[int], points: Floats
) -> list[list[int]]:
    """Bathrooms are often called clean, but cleanliness and the bathroom are two subjects."""
    classes, (lead, *rest) = word_classes(), group
    nouns = [m for m in rest if classes.get(corpus.words[columns[m]], NOUN) == NOUN]
    if not nouns or classes.get(corpus.words[columns[lead]]) != ADJECTIVE:
        return [group]
    pair = columns[[lead, nouns[0]]]
    if (
        corpus.counts[pair[1]] < _RIVAL_SHARE * corpus.counts[pair[0]]
        or np.dot(*corpus.word_vectors[pair]) >= _DESCRIBES
        or not quality_noun(corpus, pair[0])
    ):
        return [group]
    sides = (points[group] @ points[[lead, nouns[0]]].T).argmax(axis=1)
    return [np.compress(sides == side, group).tolist() for side in (0, 1)]
