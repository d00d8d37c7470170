"""Groups passages round the phrases that would make the best titles for them."""

import heapq
from collections.abc import Callable, Sequence
from statistics import multimode
from typing import Final

import numpy as np
from scipy.special import expit

from topicstars.reading.belonging import BELONGS, NEAR, Loudness, Phrasings, Sayings
from topicstars.reading.gist import unit
from topicstars.reading.pieces import Floats, Ids
from topicstars.training.subtopics.bursts import Timeline
from topicstars.training.subtopics.naming import Titles
from topicstars.training.subtopics.remarks import Remarks
from topicstars.training.subtopics.sameness import Sameness

_PHRASES_A_CALL: Final = 200
_MOST_VARIANTS, _MOST_WORDINGS = 10, 20
# Likeness is the chance of being a title's duplicate, plus the cosine of the two's passages.
# A good title that is akin to any wording joins its group, and does not start one.
_AKIN, _SAME, _SURELY_SAME = 1.0, 1.1, 1.5
# Passages in two languages lie no nearer than this even if they say the same.
_UNTELLING: Final = 0.6
# A phrase has the passages with the first chance, but a variant's must have the second for its
# wording. Matching asks for more, and has all of a subtopic's phrases to find them with.
_MEMBER, _MAYBE = 0.6, 0.4
# A title's worth grows with this power of its reviews, so that a clear one beats a broad one.
_SIZE_POWER: Final = 0.3

Group = list[list[int]]
"""A subtopic's wordings. Each is the number of a phrase, and then those of its variants."""


class Grouping:
    """`sayings` are the passages of `remarks`. A new group needs `fewest` reviews."""

    def __init__(
        self,
        phrases: Sequence[str],
        loudness: Loudness,
        sayings: Sayings,
        remarks: Remarks,
        fewest: int,
    ) -> None:
        self.groups: list[Group] = []
        self._reviews, self._fewest = np.array(remarks.reviews, np.int64), fewest
        self._phrases, self._languages = phrases, remarks.languages
        self._timeline = Timeline(remarks.times)
        self._kept: set[str] = set()
        self._is_free = np.ones(len(self._reviews), bool)
        self._sameness = Sameness(phrases, loudness)
        judged = _judged(self._sameness.phrasings, sayings)
        self._members = [passages[chances >= _MEMBER] for passages, chances in judged]
        self._sure = [passages[chances >= BELONGS] for passages, chances in judged]
        self._maybe = [passages[chances >= _MAYBE] for passages, chances in judged]
        unusual = sayings.wholes - sayings.wholes.sum(axis=0) / max(1, len(sayings.wholes))
        centres = [unusual[members].sum(axis=0) for members in self._members]
        self._centres = unit(np.reshape(centres, (-1, unusual.shape[1])))

    def keep(self, group: Group) -> None:
        """Add a group as it is, which is what makes its id last."""
        self.groups.append(group)
        for wording in group:
            self._kept.update(self._phrases[phrase] for phrase in wording)
            for phrase in wording:
                self._is_free[self._taken(wording[0], phrase)] = False

    def grow(self, titles: Titles, most: int) -> None:
        """Place the titles and then their nouns, which are the first phrases.

        Any but the leaders may name a group only for an incident, where a poor name beats none.
        """
        merits = np.pad(titles.merits, (0, len(titles.nouns)), constant_values=1)
        nouns, is_burst = len(titles.texts), self._timeline.is_burst
        self._take(range(titles.leaders), merits, most, lambda _: True)
        self._take(range(titles.leaders, nouns), merits, most, is_burst)
        # A bare noun that joined a group would make it all that is said of the thing.
        bursting = (n for n in range(nouns, len(merits)) if is_burst(self._members[n]))
        new = [n for n in bursting if self._likeness(self._titles, n).max(initial=0) < _AKIN]
        self._take(new, merits, most, is_burst)

    @property
    def _titles(self) -> Ids:
        return np.array([group[0][0] for group in self.groups], np.int64)

    def _take(
        self,
        phrases: Sequence[int],
        merits: Floats,
        most: int,
        may_lead: Callable[[Ids], bool],
    ) -> None:
        """Again and again, take the phrase that speaks best for the most reviews not yet placed."""
        queue = [(-np.inf, phrase) for phrase in phrases]
        while queue:
            _, phrase = heapq.heappop(queue)
            members = self._members[phrase]
            free = len(np.unique(self._reviews[members[self._is_free[members]]]))
            if free < self._fewest / 2:
                continue
            # Gains only fall, so one that is still the best when worked out anew is the best.
            if queue and (gain := -(free**_SIZE_POWER) * merits[phrase]) > queue[0][0]:
                heapq.heappush(queue, (gain, phrase))
            else:
                has_room = free >= self._fewest and len(self.groups) < most
                self._place(phrase, has_room and may_lead(members))

    def _place(self, phrase: int, may_lead: bool) -> None:
        if self._phrases[phrase] in self._kept:
            return
        likeness = self._likeness(self._titles, phrase)
        if likeness.max(initial=0) >= _SAME:
            self._join(self.groups[likeness.argmax()], phrase, likeness.max() >= _SURELY_SAME)
        elif may_lead and self._adds_enough(phrase):
            heads = [(wording[0], group) for group in self.groups for wording in group]
            likeness = self._likeness(np.array([head for head, _ in heads], np.int64), phrase)
            if likeness.max(initial=0) < _AKIN:
                self.keep([[phrase]])
            else:
                self._join(heads[likeness.argmax()][1], phrase, is_sure=False)

    def _adds_enough(self, phrase: int) -> bool:
        """The more its passages are like a group's, the more of them must be in none."""
        nearest = (self._centres[self._titles] @ self._centres[phrase]).max(initial=0)
        return bool(self._is_free[self._members[phrase]].mean() >= np.clip(0.8 * nearest, 0.3, 0.5))

    def _likeness(self, titles: Ids, phrase: int) -> Floats:
        """Titles such as "place was dirty" and "not clean" differ more than their passages do."""
        of_passages = np.maximum(self._centres[titles] @ self._centres[phrase], _UNTELLING)
        likeness: Floats = self._sameness.chances(titles, phrase) + of_passages
        return likeness

    def _join(self, group: Group, phrase: int, is_sure: bool) -> None:
        """A variant's passages must be like its wording too, which a translation's cannot be."""
        heads = np.array([wording[0] for wording in group])
        is_translation = self._language(phrase) != self._language(heads[0])
        wording = group[self._sameness.says(heads, np.full(len(heads), phrase)).argmax()]
        taken = self._taken(wording[0], phrase)
        if (is_sure or is_translation) and len(group) < _MOST_WORDINGS:
            group.append([phrase])
            self._is_free[self._sure[phrase]] = False
        elif len(wording) <= _MOST_VARIANTS and self._is_free[taken].any():
            wording.append(phrase)
            self._is_free[taken] = False

    def _taken(self, head: int, phrase: int) -> Ids:
        return np.intersect1d(self._members[phrase], self._maybe[head])

    def _language(self, phrase: int) -> str:
        known = filter(None, (self._languages[member] for member in self._members[phrase]))
        return next(iter(multimode(known)), "")


def _judged(phrasings: Phrasings, sayings: Sayings) -> list[tuple[Ids, Floats]]:
    """Give, for each phrase, the passages near it and the chance that each says it."""
    judged: list[tuple[Ids, Floats]] = []
    for first in range(0, len(phrasings.vectors), _PHRASES_A_CALL):
        cosines = phrasings.cosines(sayings, slice(first, first + _PHRASES_A_CALL))
        stretches, phrases = np.nonzero(cosines >= NEAR)
        order = np.argsort(-cosines[stretches, phrases], kind="stable")
        pairs = phrases[order] * len(sayings.lengths) + sayings.owners[stretches[order]]
        nearest = order[np.unique(pairs, return_index=True)[1]]
        stretches, phrases = stretches[nearest], phrases[nearest]
        chances = expit(phrasings.logits(first + phrases, sayings, stretches))
        ends = np.searchsorted(phrases, np.arange(1, cosines.shape[1]))
        passages = np.split(sayings.owners[stretches], ends)
        judged += zip(passages, np.split(chances, ends), strict=True)
    return judged
