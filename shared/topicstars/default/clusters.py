"""Groups the words that reviews judge, by their meaning and by the passages that use them."""

from collections.abc import Sequence, Set
from typing import Final, NamedTuple

import numpy as np

from topicstars.default.arrays import Floats, Ints, unit
from topicstars.default.corpus import Corpus
from topicstars.default.cues import SOMEONE
from topicstars.default.qualities import quality_noun
from topicstars.text.vocabulary import ADJECTIVE, NOUN, word_classes
from topicstars.text.words import stem

_CANDIDATES: Final = 300
_FEWEST_USES: Final = 4
_RELATED_WORDS: Final = 0.27
SAME_SUBJECT: Final = 0.55
_SAME_PASSAGES: Final = 0.75
_SYNONYMS: Final = 0.6
_DESCRIBES: Final = 0.35
_CORE_WORD: Final = 0.55
_VERDICT_WEIGHT: Final = 3
_RIVAL_SHARE: Final = 0.2


class Cluster(NamedTuple):
    columns: Ints
    """Its central words, the most judged first."""
    centre: Floats
    importance: float
    """Roughly, how many opinions its words carry."""


def cluster_words(corpus: Corpus, names: Set[str]) -> list[Cluster]:
    """The clusters, with the most judged first."""
    columns = _candidates(corpus, names)
    clusters = _cluster(corpus, columns)
    # A word at the edge of a large cluster may be a subject of its own.
    central = [column for cluster in clusters for column in cluster.columns]
    clusters += _cluster(corpus, columns[~np.isin(columns, central)])
    distinct: list[Cluster] = []
    for cluster in sorted(clusters, key=lambda cluster: -cluster.importance):
        if not any(_repeats(corpus, cluster, other) for other in distinct):
            distinct.append(cluster)
    return distinct


def _repeats(corpus: Corpus, cluster: Cluster, other: Cluster) -> bool:
    """Reviews use "walk" much as they use "location", and "spotless" means "clean"."""
    contexts = unit(np.array([c.centre[corpus.word_vectors.shape[1] :] for c in (cluster, other)]))
    meanings = corpus.word_vectors[[cluster.columns[0], other.columns[0]]]
    return bool(np.dot(*contexts) >= _SAME_PASSAGES or np.dot(*meanings) >= _SYNONYMS)


def _cluster(corpus: Corpus, columns: Ints) -> list[Cluster]:
    if not len(columns):
        return []
    points, weights = describe(corpus, columns), np.sqrt(corpus.opinions[columns])
    groups = [[member] for member in range(len(columns))]
    groups = _agglomerate(groups, points, weights, _RELATED_WORDS, by_direction=False)
    groups = _agglomerate(groups, points, weights, SAME_SUBJECT, by_direction=True)
    groups = _attach_descriptions(corpus, columns, groups)
    groups = _rehome(groups, points, weights)
    groups = [part for group in groups for part in _split_quality(corpus, columns, group, points)]
    clusters = []
    for group in map(np.sort, groups):
        middle = centre(corpus, columns[group])
        closeness = points[group] @ middle
        core = columns[group][closeness >= min(_CORE_WORD, closeness.max())]
        opinions = corpus.opinions[core].sum()
        # Reviews mention a street or a cable, but they judge the location and the battery.
        judged = opinions / corpus.counts[core].sum()
        verdicts = _VERDICT_WEIGHT * corpus.verdicts[core]
        order = np.argsort(-corpus.opinions[core] - verdicts, kind="stable")
        clusters.append(Cluster(core[order], middle, float(opinions * judged**2 + verdicts.sum())))
    return clusters


def describe(corpus: Corpus, columns: Sequence[int] | Ints) -> Floats:
    return unit(np.hstack([corpus.word_vectors[columns], unit(corpus.contexts[columns])]))


def centre(corpus: Corpus, columns: Sequence[int] | Ints) -> Floats:
    return unit(np.sqrt(corpus.opinions[columns] + 1) @ describe(corpus, columns))


def _candidates(corpus: Corpus, names: Set[str]) -> Ints:
    """Adjectives count too, since reviews say "clean" far more often than "cleanliness"."""
    subjects = set(map(stem, corpus.subjects))
    usable = np.flatnonzero(corpus.content & ~corpus.generic & (corpus.counts >= _FEWEST_USES))
    columns = [
        column
        for column in usable[np.argsort(-corpus.opinions[usable], kind="stable")]
        if word_classes().get(word := corpus.words[column], NOUN) in (NOUN, ADJECTIVE)
        and names.isdisjoint((word, word.removesuffix("s")))
        and word != SOMEONE
        and stem(word) not in subjects
    ]
    return np.array(columns[:_CANDIDATES], np.intp)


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


def _split_quality(
    corpus: Corpus, columns: Ints, group: list[int], points: Floats
) -> list[list[int]]:
    """Bathrooms are often called clean, but cleanliness and the bathroom are two subjects."""
    classes, (lead, *rest) = word_classes(), sorted(group)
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
