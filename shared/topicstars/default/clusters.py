"""Picks the words that reviews judge, and ranks their groups as candidates for topics."""

from collections.abc import Set
from typing import Final, NamedTuple

import numpy as np

from topicstars.default.arrays import Floats, Ints, unit
from topicstars.default.corpus import Corpus
from topicstars.default.cues import SOMEONE
from topicstars.default.grouping import centre, describe, group_words
from topicstars.paper.vocabulary import ADJECTIVE, NOUN, word_classes
from topicstars.paper.words import stem

_CANDIDATES: Final = 300
_FEWEST_USES: Final = 4
_SAME_PASSAGES: Final = 0.75
_SYNONYMS: Final = 0.6
_CORE_WORD: Final = 0.55
_VERDICT_WEIGHT: Final = 3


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
    clusters = []
    for group in group_words(corpus, columns):
        middle = centre(corpus, columns[group])
        closeness = describe(corpus, columns[group]) @ middle
        core = columns[group][closeness >= min(_CORE_WORD, closeness.max())]
        opinions = corpus.opinions[core].sum()
        # Reviews mention a street or a cable, but they judge the location and the battery.
        judged = opinions / corpus.counts[core].sum()
        verdicts = _VERDICT_WEIGHT * corpus.verdicts[core]
        order = np.argsort(-corpus.opinions[core] - verdicts, kind="stable")
        clusters.append(Cluster(core[order], middle, float(opinions * judged**2 + verdicts.sum())))
    return clusters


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
