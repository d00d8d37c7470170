"""Section 3.4, steps 2 to 4: negation, part-of-speech weights and Eq. 3."""

import math
from collections.abc import Mapping, Sequence
from typing import Final

from topicstars.paper import nltk_data

NEGATIONS: Final = frozenset(
    {"no", "not", "never", "none", "nothing", "nobody", "neither", "nor", "without", "hardly"}
)
TOKENS_BEFORE: Final = 1
TOKENS_AFTER: Final = 2
# By the first two letters of a Penn Treebank tag: noun, verb, adjective and adverb.
WEIGHTS: Final = {"NN": 1, "VB": 3, "JJ": 2, "RB": 2}

_PUNCTUATION: Final = frozenset(",!?")


def sentence_score(words: str, word_scores: Mapping[str, float]) -> float:
    """The paper's PSS, for a sentence's cleaned words."""
    return weighted_sum(nltk_data.tagger().tag(words.split()), word_scores)


def weighted_sum(tagged: Sequence[tuple[str, str]], word_scores: Mapping[str, float]) -> float:
    """Eq. 3, over pairs of a token and its part of speech. A word with no score adds nothing."""
    inverted = negated([token for token, _ in tagged])
    return math.fsum(
        WEIGHTS.get(tag[:2], 0) * word_scores.get(token.lower(), 0) * (-1 if at in inverted else 1)
        for at, (token, tag) in enumerate(tagged)
    )


def negated(tokens: Sequence[str]) -> set[int]:
    """The positions within reach of a negation word. Punctuation cuts the reach short."""
    positions = set()
    for at in (at for at, token in enumerate(tokens) if token in NEGATIONS):
        before = range(at - 1, at - 1 - TOKENS_BEFORE, -1)
        after = range(at + 1, at + 1 + TOKENS_AFTER)
        for side in (before, after):
            for position in side:
                if not 0 <= position < len(tokens) or tokens[position] in _PUNCTUATION:
                    break
                positions.add(position)
    return positions
