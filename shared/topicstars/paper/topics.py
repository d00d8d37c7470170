"""Section 3.2: LDA on whole reviews."""

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from typing import Final, NamedTuple

import numpy as np
from gensim.models import LdaModel
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from topicstars.errors import TooFewReviews
from topicstars.paper.words import stem
from topicstars.topic import Topic

TOPIC_COUNT: Final = 10
VOCABULARY_SIZE: Final = 3_000

_WORDS_SHOWN: Final = 10
_WORDS_IN_NAME: Final = 3
# LDA needs to see about this many reviews to settle, so it goes over a small corpus more often.
_REVIEWS_SEEN: Final = 60_000
_MOST_PASSES: Final = 20
_SAME_TOPIC_COSINE: Final = 0.5


class Lda(NamedTuple):
    """`word_topics` has a row for each stem of `vocabulary`, and a column for each topic."""

    vocabulary: list[str]
    word_topics: NDArray[np.float32]
    topics: list[Topic]


def find_topics(reviews: Sequence[Sequence[str]], earlier: Sequence[Topic]) -> Lda:
    """`reviews` are lists of content words. A topic much like an earlier one takes its id."""
    spellings: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for word, count in Counter(word for review in reviews for word in review).most_common():
        spellings.setdefault(stem(word), word)
        counts[stem(word)] += count
    if not counts:
        raise TooFewReviews("the reviews have no words from which to find topics")
    rows = {word: row for row, (word, _) in enumerate(counts.most_common(VOCABULARY_SIZE))}
    bags = [Counter(rows[s] for s in map(stem, review) if s in rows) for review in reviews]
    lda = LdaModel(
        [list(bag.items()) for bag in bags if bag],
        num_topics=TOPIC_COUNT,
        id2word={row: spellings[word] for word, row in rows.items()},
        passes=min(max(_REVIEWS_SEEN // len(reviews), 1), _MOST_PASSES),
        eval_every=None,
        random_state=0,
    )
    tops = [dict(lda.show_topic(number, _WORDS_SHOWN)) for number in range(TOPIC_COUNT)]
    topics = [
        Topic(
            id=topic_id,
            name=", ".join(list(top)[:_WORDS_IN_NAME]).capitalize(),
            words=tuple(top),
            weights=tuple(round(float(weight), 4) for weight in top.values()),
        )
        for topic_id, top in zip(_lasting_ids(tops, earlier), tops, strict=True)
    ]
    return Lda(list(rows), lda.expElogbeta.T, topics)


def _lasting_ids(tops: Sequence[dict[str, float]], earlier: Sequence[Topic]) -> list[str]:
    found = [topic for topic in earlier if not topic.seeds]
    likeness = np.array([[_cosine(top, topic) for topic in found] for top in tops])
    kept = {
        int(new): found[old].id
        for new, old in zip(*linear_sum_assignment(likeness, maximize=True), strict=True)
        if likeness[new, old] >= _SAME_TOPIC_COSINE
    }
    # Numbers only rise, so a new topic never takes the id, and the ratings, of a retired one.
    numbers = [int(t.id[1:]) for t in earlier if t.id[:1] == "T" and t.id[1:].isdecimal()]
    fresh = itertools.count(max(numbers, default=0) + 1)
    return [kept.get(at) or f"T{next(fresh)}" for at in range(len(tops))]


def _cosine(top: dict[str, float], topic: Topic) -> float:
    shared = sum(
        top.get(w, 0) * weight for w, weight in zip(topic.words, topic.weights, strict=False)
    )
    return shared and shared / (math.hypot(*top.values()) * math.hypot(*topic.weights))
