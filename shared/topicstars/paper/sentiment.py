"""Section 3.4, steps 2 to 4: negation, part-of-speech weights and Eq. 3."""

from collections.abc import Mapping, Sequence
from typing import Final

from topicstars.paper import nltk_data
from topicstars.paper.cleaning import is_content_word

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
    """Eq. 3, over pairs of a token and its part of speech."""
    tokens = [token.lower() for token, _ in tagged]
    inverted = negated(tokens)
    total = 0.0
    for at, (token, (_, tag)) in enumerate(zip(tokens, tagged, strict=True)):
        if is_content_word(token) and token not in NEGATIONS:
            sign = -1 if at in inverted else 1
            total += WEIGHTS.get(tag[:2], 0) * sign * word_scores.get(token, 0)
    return total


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
