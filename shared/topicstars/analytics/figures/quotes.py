"""The words behind a figure: typical passages of recent reviews, which were read for sure."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple

from topicstars.analytics.catalogue import COMPLAINT_STARS, Subject, sentiment_on
from topicstars.analytics.corpus import View
from topicstars.analytics.entries import sure_claims
from topicstars.analytics.figures.selection import Selection
from topicstars.analytics.search.terms import stem_of, stemmer_of, term_of, words_in
from topicstars.events import Rated, RatedPassage

_CANDIDATES: Final = 10
_EXPECTED_AT_AN_END: Final = 30
_MOST_CHARACTERS: Final = 240
_ENOUGH_WORDS: Final = 4
_LONG_WORD: Final = re.compile(r"\w{4,}")
_SIGN: Final = f"CASE WHEN stars = 0 THEN 0 WHEN stars <= {COMPLAINT_STARS} THEN -1 ELSE 1 END"


@dataclass(frozen=True, slots=True)
class Quote:
    review_id: str
    item_id: str | None
    created_at: str | None
    text: str
    sentiment: float


class Said(NamedTuple):
    """A topic's complaints (-1) or praise (1), or all that is said of a subtopic (0)."""

    subject: Subject
    sign: int


def complaints_about(subject: Subject) -> Said:
    return Said(subject, 0 if subject.kind else -1)


def typical(selection: Selection, wanted: Iterable[Said], count: int) -> dict[Said, list[Quote]]:
    """Quote for many figures at once, with one scan and one fetch."""
    view, all_said = selection.view, tuple(wanted)
    key = "quotes", selection.where, all_said
    candidates = view.sampled(key, lambda: _candidates(selection, all_said))
    events = view.read_numbered(review for reviews in candidates.values() for review in reviews)
    return {
        said: typical_of([events[r] for r in candidates.get(said, []) if r in events], said, count)
        for said in all_said
    }


def _candidates(selection: Selection, wanted: Sequence[Said]) -> dict[Said, list[int]]:
    """The newest reviews with something to quote: those of a part, or of all if it has few."""
    counts = {said: n for said in wanted if (n := _count(selection, said))}
    found: defaultdict[Said, list[int]] = defaultdict(list)
    for part in dict.fromkeys([_part(selection.view, min(counts.values(), default=1)), "true"]):
        lacking = [said for said in counts if len(found[said]) < _CANDIDATES // 2]
        by_code = {(c, s.sign): s for s in lacking for c in selection.view.codes(s.subject)}
        if not by_code:
            break
        for said in lacking:
            found[said].clear()
        pairs = ", ".join(f"({code}, {sign})" for code, sign in by_code)
        rows = selection.view.sql.rows(
            f"SELECT subject, sign, max_by(review, (day, lot, review), {_CANDIDATES})"
            " FROM (SELECT review, subject, lot, coalesce(day, DATE '0001-01-01') AS day,"
            f" {_SIGN} AS sign FROM facts WHERE quotable AND {part} AND {selection.where})"
            f" JOIN (VALUES {pairs}) AS wanted(subject, sign) USING (subject, sign)"
            " GROUP BY ALL ORDER BY subject"
        )
        for code, sign, reviews in rows:
            found[by_code[code, sign]] += reviews
    return dict(found)


def _count(selection: Selection, said: Said) -> int:
    tally = selection.totals[said.subject.id]
    return {-1: tally.complaints, 0: tally.reviews, 1: tally.praise}[said.sign]


def _part(view: View, rarest: int) -> str:
    """Write the condition for enough of a large store to have some of even the rarest.

    It takes both ends, as reviews are stored from the oldest on or from the newest on.
    """
    if not view.is_large or rarest <= 2 * _EXPECTED_AT_AN_END:
        return "true"
    length = view.size * _EXPECTED_AT_AN_END // rarest
    return f"(review < {length} OR review >= {view.size - length})"


def typical_of(events: Sequence[Rated], said: Said, count: int) -> list[Quote]:
    """Passages that are clear, short, on one topic, and in words that the others use."""
    topic = None if said.subject.kind else said.subject.id
    candidates = {
        _excerpt(event, passage): (event, passage)
        for event in reversed(events)
        if (passage := _strongest(event, said))
    }
    words = {text: set(_LONG_WORD.findall(text.casefold())) for text in candidates}
    uses = Counter(word for distinct in words.values() for word in distinct)

    def merit(text: str) -> float:
        event, passage = candidates[text]
        shared = sum(uses[word] > 1 for word in words[text]) / max(len(words[text]), _ENOUGH_WORDS)
        telling = min(len(words[text]) / _ENOUGH_WORDS, 1)
        focused = 1 / max(len(passage["topics"]), 1)
        on_the_point = 3 * _echo(said.subject.name, text, event) if said.subject.kind else 0
        length = len(text) / _MOST_CHARACTERS
        strength = 2 * said.sign * sentiment_on(passage, topic)
        return strength + focused + shared + telling + on_the_point - length

    best = sorted(candidates, key=merit, reverse=True)[:count]
    return [_quote(text, topic, *candidates[text]) for text in best]


def _echo(name: str, text: str, event: Rated) -> float:
    """The share of a name's letters that are in words which the text has too, in any form."""
    stemmer = stemmer_of(event["language"])
    named = {stem_of(term_of(word, stemmer)): len(word) for word in words_in(name)}
    said = {stem_of(term_of(word, stemmer)) for word in words_in(text)}
    return sum(named[stem] for stem in said & named.keys()) / max(sum(named.values()), 1)


def _strongest(event: Rated, said: Said) -> RatedPassage | None:
    subject, sign = said
    passages = [each for each in event["passages"] if (subject.id, sign) in sure_claims([each])]
    return max(passages, key=lambda p: sign * sentiment_on(p, subject.id), default=None)


def _excerpt(event: Rated, passage: RatedPassage) -> str:
    text = event["text"][passage["start"] : passage["end"]]
    if len(text) <= _MOST_CHARACTERS:
        return text
    return text[:_MOST_CHARACTERS].rsplit(" ", 1)[0] + "…"


def _quote(text: str, topic: str | None, event: Rated, passage: RatedPassage) -> Quote:
    sentiment = sentiment_on(passage, topic)
    return Quote(event["review_id"], event["item_id"], event["created_at"], text, sentiment)
