"""Finds what the reviews speak of besides the given topics, to compete with them unseen.

A sentence on a subject that nobody named would otherwise drift to the nearest topic.
"""

from collections.abc import Sequence
from typing import Final

import numpy as np

from topicstars.reading.networks import shipped
from topicstars.reading.reader import Reader
from topicstars.training.catalogue import common_subjects, count_wins
from topicstars.training.corpus import Corpus

_THE_WHOLE: Final = ("overall", "great", "recommend", "terrible", "experience", "product")
_FEWEST_SENTENCES: Final = 100
_MOST_SENTENCES: Final = 4_000
_MOST_RIVALS: Final = 8
_FEWEST_WINS: Final = 2
_SURE: Final = 0.7
# A subject that wins more of a topic's own sentences is a part of it, as a bed is of a room.
_MOST_TAKEN: Final = 0.4


def find_rivals(corpus: Corpus, topics: Sequence[Sequence[str]]) -> list[list[str]]:
    """Give the words of the catalogue's subjects that win most of what `topics` are unsure of."""
    sentences = corpus.sentences[:_MOST_SENTENCES]
    if len(sentences) < _FEWEST_SENTENCES:
        return []
    subjects = [_THE_WHOLE, *(subject.words for subject in common_subjects(corpus.language))]
    is_claimed = Reader(shipped(), topics).skim(sentences).presence.max(axis=1) >= _SURE
    presence = Reader(shipped(), [*subjects, *topics]).skim(sentences).presence
    wins, taken = (count_wins(rows)[: len(subjects)] for rows in (presence, presence[is_claimed]))
    fit = (wins >= _FEWEST_WINS) & (taken < _MOST_TAKEN * wins)
    return [list(subjects[n]) for n in np.argsort(-wins, kind="stable") if fit[n]][:_MOST_RIVALS]
