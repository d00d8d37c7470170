"""Fits gensim's LDA over passages, with each topic's likely words as its prior."""

import logging
from typing import Final

import numpy as np
from gensim.matutils import Sparse2Corpus
from gensim.models import LdaModel
from scipy import sparse

from topicstars.default.arrays import Floats
from topicstars.default.corpus import Corpus

_BACKGROUND_TOPICS: Final = 3
_FEWEST_USES: Final = 2
_BASE_PRIOR: Final = 0.05
_PRIOR_STRENGTH: Final = 2.0

# It warns of too few passes, which the prior makes up for.
logging.getLogger("gensim.models.ldamodel").setLevel(logging.ERROR)


def fit_lda(corpus: Corpus, belief: Floats) -> Floats:
    """How each word's uses (rows) are shared among the topics (columns).

    `belief` is our guess at the same. Background topics take what belongs to none.
    """
    shares = np.zeros_like(belief)
    columns = np.flatnonzero(corpus.content & (corpus.counts >= _FEWEST_USES))
    if not len(columns):
        return shares
    known = belief[columns]
    rest = np.maximum(1 - known.sum(axis=1, keepdims=True), 0) / _BACKGROUND_TOPICS
    guess = np.hstack([known, np.repeat(rest * 0.1, _BACKGROUND_TOPICS, axis=1)])
    lda = LdaModel(
        Sparse2Corpus(sparse.csc_matrix(corpus.uses[:, columns].T)),
        num_topics=guess.shape[1],
        id2word=dict(enumerate(columns)),
        alpha=0.1,
        eta=_BASE_PRIOR + _PRIOR_STRENGTH * guess.T * corpus.counts[columns],
        passes=2,
        iterations=15,
        update_every=0,
        eval_every=None,
        random_state=0,
    )
    assigned = lda.state.sstats.T
    shares[columns] = assigned[:, : belief.shape[1]] / (assigned.sum(axis=1, keepdims=True) + 1)
    return shares
