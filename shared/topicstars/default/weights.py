"""Distils what MiniLM and LDA know of each topic into weights on words."""

from collections.abc import Sequence
from typing import Final, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.linear_model import Ridge

from topicstars.default.anchors import Anchor, anchor_forms, anchor_words
from topicstars.default.arrays import Flags, Floats, unit
from topicstars.default.corpus import Corpus
from topicstars.default.lda import fit_lda
from topicstars.default.tagger import ANCHOR_CUE, WordWeights
from topicstars.default.untrained import seed_weights
from topicstars.paper.vocabulary import ADJECTIVE, word_classes
from topicstars.paper.words import stem

_STRONGEST_OTHER_CUE: Final = 0.95
_DOUBTFUL_FORM_CUE: Final = 0.5
_LIKELY_CUE: Final = 0.6
_GENERIC_PENALTY: Final = 0.2
_PREVALENCE_WEIGHT: Final = 0.1
_USUAL_PREVALENCE: Final = 0.1
_LDA_WEIGHT: Final = 0.1
_CONTEXT_WEIGHT: Final = 1.5
_FEWEST_USES_TO_DOUBT: Final = 3
_LEAST_AGREEMENT: Final = 0.15
_SAME_SENSE: Final = 0.75


class Learned(NamedTuple):
    weights: WordWeights
    word_mass: Floats
    """How often LDA gives each word (rows) to each topic (columns)."""


def learn_weights(corpus: Corpus, anchors: Sequence[Anchor]) -> Learned:
    listed = anchor_words(anchors, corpus.words)
    forms = listed | anchor_forms(anchors, corpus.words) & ~listed.any(axis=1, keepdims=True)
    doubtful = _doubtful_forms(corpus, forms, listed)
    # The reviewed thing competes as a last topic, or "computer" would be a cue for "software".
    subjects = np.isin(corpus.words, corpus.subjects) & ~forms.any(axis=1)
    anchored = np.column_stack([forms & ~doubtful, subjects])
    matches = corpus.uses @ anchored > 0
    matches[:, -1] &= ~matches[:, :-1].any(axis=1)
    prototypes = _prototypes(corpus, matches)

    affinity = _affinity(corpus, np.column_stack([listed, subjects]), prototypes, matches)
    free = corpus.content & ~forms.any(axis=1) & ~subjects
    cues = np.where(affinity == affinity.max(axis=1, keepdims=True), affinity, 0) * free[:, None]
    shares = fit_lda(corpus, np.where(anchored, 1, np.minimum(cues, 1) * (cues > _LIKELY_CUE)))
    cues = np.minimum(cues + _LDA_WEIGHT * (2 * shares - 1) * (shares > 0), _STRONGEST_OTHER_CUE)
    cues = np.where(anchored, ANCHOR_CUE, cues.clip(0))[:, :-1] + _DOUBTFUL_FORM_CUE * doubtful
    # "Spotless" keeps company with the things that it describes, so its meaning has the last word.
    adjectives = free & [word_classes().get(word) == ADJECTIVE for word in corpus.words]
    by_likeness = seed_weights(anchors, corpus.words).cues.clip(max=_STRONGEST_OTHER_CUE)
    cues[adjectives] = np.maximum(cues, by_likeness * (cues > 0))[adjectives]

    context, bias = _distil(corpus, _CONTEXT_WEIGHT * corpus.meanings @ prototypes[:-1].T)
    mass = (shares * corpus.counts[:, None])[:, :-1] * (cues > _DOUBTFUL_FORM_CUE)
    return Learned(WordWeights(cues, context, bias), mass)


def _prototypes(corpus: Corpus, matches: Flags) -> Floats:
    """Each topic's mean meaning, mostly from the passages that match it alone."""
    purity = matches / np.maximum(matches.sum(axis=1, keepdims=True), 1) ** 2
    return unit(purity.T.astype(np.float32) @ corpus.meanings)


def _doubtful_forms(corpus: Corpus, forms: Flags, listed: Flags) -> Flags:
    """Forms that reviews use in another sense than the seed's: "park" for "parking"."""
    doubtful = np.zeros_like(forms)
    matches = corpus.uses @ forms > 0
    prototypes = _prototypes(corpus, matches)
    testable = forms & ~listed & (corpus.counts >= _FEWEST_USES_TO_DOUBT)[:, None]
    for word, topic in np.argwhere(testable):
        family = np.flatnonzero(forms[:, topic])
        kin = [other for other in family if stem(corpus.words[other]) == stem(corpus.words[word])]
        others = corpus.uses[:, np.setdiff1d(family, kin)].sum(axis=1) > 0
        seed = corpus.uses[:, [other for other in kin if listed[other, topic]]].sum(axis=1) > 0
        context = unit(corpus.contexts[word])
        rival = np.delete(prototypes @ context, topic).max(initial=_LEAST_AGREEMENT)
        own = unit(others @ corpus.meanings) @ context
        doubtful[word, topic] = (
            others.any() and own < rival and unit(seed @ corpus.meanings) @ context < _SAME_SENSE
        )
    return doubtful


def _affinity(corpus: Corpus, listed: Flags, prototypes: Floats, matches: Flags) -> Floats:
    """How near each word is to each topic: in itself, and in the passages that use it."""
    vectors = corpus.word_vectors
    nearest = [(vectors @ vectors[own].T).max(axis=1, initial=0) for own in listed.T]
    # A topic that reviews mention often is the likelier owner of a borderline word.
    prevalence = np.log(np.maximum(matches.mean(axis=0), 0.01) / _USUAL_PREVALENCE)
    prevalence[-1] = 0
    return np.asarray(
        np.column_stack(nearest)
        + corpus.contexts @ prototypes.T
        + _PREVALENCE_WEIGHT * prevalence
        - _GENERIC_PENALTY * corpus.generic[:, None]
    )


def _distil(corpus: Corpus, closeness: Floats) -> tuple[Floats, Floats]:
    """Word weights whose scaled sum predicts a passage's closeness to each topic.

    The first fit goes through the word vectors, so it covers words that the corpus lacks.
    """
    scaled = sparse.diags_array(1 / np.sqrt(corpus.uses.sum(axis=1) + 1)) @ corpus.uses
    summed = scaled @ corpus.word_vectors
    general = Ridge().fit(summed, closeness)
    residue = closeness - general.predict(summed).reshape(closeness.shape)
    particular = Ridge(fit_intercept=False, solver="sparse_cg").fit(scaled, residue)
    weights = np.atleast_2d(general.coef_) @ corpus.word_vectors.T + particular.coef_
    return weights.T, np.atleast_1d(general.intercept_)
