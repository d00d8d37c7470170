"""The training sample as matrices: passages by words, with MiniLM's view of both."""

import heapq
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Final

import numpy as np
from scipy import sparse

from topicstars.default.arrays import Flags, Floats, unit
from topicstars.default.cues import SOMEONE, CueIndex, as_phrase
from topicstars.default.encoder import Encoder
from topicstars.default.generic import is_generic
from topicstars.default.sentiment import Sentiments, judge
from topicstars.default.word_space import WordSpace
from topicstars.paper.vocabulary import NOUN, word_classes
from topicstars.paper.words import STOP_WORDS, is_name
from topicstars.training.sampling import sample_rank

MOST_PASSAGES: Final = 10_000
_FEWEST_USES: Final = 3
_MOST_OWN_WORDS: Final = 2_000
_CONTEXT_PRIOR: Final = 3
_SUBJECT_SHARE: Final = 0.1
_SUBJECT_RANK: Final = 0.05
# Whom a review names, as a rule.
_PEOPLE: Final = "host staff"
_JUDGING: Final = (
    "good|great|nice|excellent|amazing|awesome|wonderful|fantastic|perfect|lovely"
    "|bad|poor|terrible|awful|horrible|disappointing"
)
_VERDICT: Final = re.compile(
    rf"\b(?:(\w+) (?:is|are|was|were) (?:very |so |really )?(?:{_JUDGING})|(?:{_JUDGING}) (\w+))\b"
)


@dataclass(frozen=True)
class Corpus:
    """`words` are the shipped list, then the corpus's own words, and index the other arrays."""

    passages: list[str]
    words: list[str]
    word_vectors: Floats
    uses: sparse.csr_array
    """1 where a passage (row) has a word (column)."""
    meanings: Floats
    """Each passage's embedding, less what all passages share and less its sentiment."""
    sentiments: Sentiments

    @cached_property
    def counts(self) -> Floats:
        return np.asarray(self.uses.sum(axis=0))

    @cached_property
    def columns(self) -> dict[str, int]:
        return {word: column for column, word in enumerate(self.words)}

    @cached_property
    def content(self) -> Flags:
        return np.array([word[0].isalpha() and word not in STOP_WORDS for word in self.words])

    @cached_property
    def generic(self) -> Flags:
        return np.array([is_generic(word) for word in self.words])

    @cached_property
    def opinions(self) -> Floats:
        """Like `counts`, but of the passages that judge something."""
        return np.asarray(self.uses.T @ self.sentiments.opinion)

    @cached_property
    def verdicts(self) -> Floats:
        """How often each noun is judged outright: "great pool", or "the pool was great"."""
        found = Counter(before or after for before, after in _VERDICT.findall(self._text))
        classes = word_classes()
        return np.array([found[w] * (classes.get(w, NOUN) == NOUN) for w in self.words], float)

    @cached_property
    def _text(self) -> str:
        return "\n".join(self.passages)

    @cached_property
    def subjects(self) -> tuple[str, ...]:
        """Words for the reviewed thing as a whole, told by "this hotel" and "this app"."""
        after_this = Counter(re.findall(r"\bthis (\w+)", self._text))
        nouns = {
            word: count
            for word, count in after_this.most_common()
            if word in self.columns and word_classes().get(word, NOUN) == NOUN
        }
        enough = max(_FEWEST_USES, _SUBJECT_RANK * max(nouns.values(), default=0))
        return tuple(
            word
            for word, count in nouns.items()
            if count > max(enough, _SUBJECT_SHARE * self.counts[self.columns[word]])
        )

    @cached_property
    def contexts(self) -> Floats:
        """The mean meaning of each word's passages, pulled towards nothing when they are few."""
        totals = self.uses.T @ self.meanings
        return np.asarray(totals / (self.counts[:, None] + _CONTEXT_PRIOR))


def build_corpus(passages: Sequence[str], anchor_words: Sequence[str], encoder: Encoder) -> Corpus:
    distinct = sorted(set(passages))
    # By hash, so that a few more reviews change only a few of the passages.
    chosen = heapq.nsmallest(MOST_PASSAGES, distinct, key=sample_rank)
    # An anchor word stands as a passage too, so a topic that no review mentions has a meaning.
    chosen += map(as_phrase, anchor_words)
    own = _own_words(distinct, anchor_words)
    space = WordSpace()
    phrases = [_PEOPLE if word == SOMEONE else as_phrase(word) for word in own]
    words = [*word_classes(), *own]
    sentiments = judge(chosen)
    return Corpus(
        passages=chosen,
        words=words,
        word_vectors=np.vstack([space.listed, space.compress(encoder.embed(phrases))]),
        uses=_uses(chosen, words),
        meanings=_without_sentiment(encoder.embed(chosen), sentiments),
        sentiments=sentiments,
    )


def _own_words(passages: Sequence[str], anchor_words: Sequence[str]) -> list[str]:
    """Jargon that the shipped list lacks. A word that is often capitalised is a name."""
    known = word_classes()
    counts = Counter(w for words in passages for w in set(words.split()) if w not in known)
    common = [
        word
        for word, count in sorted(counts.items(), key=lambda item: (-item[1], item[0]))
        if count >= _FEWEST_USES
        and word.isalpha()
        and len(word) > 1
        and not is_name(word)
        and count > counts[word.title()]
    ]
    return sorted({*common[:_MOST_OWN_WORDS], *anchor_words, SOMEONE} - known.keys())


def _uses(passages: Sequence[str], words: Sequence[str]) -> sparse.csr_array:
    tokens = CueIndex(words).look_up(passages)
    ones = np.ones(len(tokens.rows), np.float32)
    bounds = np.append(tokens.starts, len(tokens.rows))
    uses = sparse.csr_array((ones, tokens.rows, bounds), shape=(len(passages), len(words) + 1))
    uses.sum_duplicates()
    return uses[:, 1:].sign()


def _without_sentiment(embeddings: Floats, sentiments: Sentiments) -> Floats:
    centred = embeddings - embeddings.mean(axis=0)
    direction = unit((sentiments.values * sentiments.opinion) @ centred)
    return unit(centred - np.outer(centred @ direction, direction))
