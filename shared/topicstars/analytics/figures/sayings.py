"""“Reviewers say”: a few sentences on an item, put together from its figures and nothing else."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Final

from topicstars.analytics.catalogue import COMPLAINT_STARS, PRAISE_STARS
from topicstars.analytics.figures.changes import Comparison
from topicstars.analytics.figures.statistics import Estimate
from topicstars.analytics.figures.subtopics import FEWEST_REVIEWS, Finding, Findings
from topicstars.analytics.figures.summaries import Summary
from topicstars.analytics.filters import Filter
from topicstars.analytics.listing import complaints_in, mentions_in

_MOST_NAMED: Final = 3


@dataclass(frozen=True, slots=True)
class Phrase:
    """A claim has its evidence: so many `reviews`, which `filter` lists in `/reviews`."""

    text: str
    reviews: int | None = None
    filter: dict[str, Any] | None = None


def reviewers_say(
    wanted: Filter,
    standings: Sequence[tuple[Summary, Estimate | None]],
    subtopics: Findings,
    comparison: Comparison | None,
) -> list[list[Phrase]]:
    """`standings` has the overall summary and then each topic's, beside all items' averages."""
    within = wanted.parameters()
    (overall, average), *topics = standings
    summaries = [summary for summary, _ in topics]
    praise = _named(subtopics.praise, within) or _topics(summaries, within, is_praise=True)
    faults = _named(subtopics.complaints, within) or _topics(summaries, within, is_praise=False)
    weak = [
        Phrase(each.subject.name, each.complaints.mentions, within | mentions_in(each.subject))
        for each, usual in topics
        if _beside(each.stars, usual) == "below"
    ]
    sentences = [
        _on_the_whole(overall, average, within),
        _listing("They praise ", praise),
        _listing("They complain of ", faults),
        _listing("They ask for ", _named(subtopics.requests, within)),
        _listing("It is rated below other items on ", weak),
        _listing(*_risen(comparison)) if comparison and comparison.after.start else [],
    ]
    return [sentence for sentence in sentences if sentence]


def _on_the_whole(
    overall: Summary, average: Estimate | None, within: dict[str, Any]
) -> list[Phrase]:
    if not (overall.stars and average):
        return []
    evidence = overall.complaints.mentions, within | mentions_in(overall.subject)
    relation = _beside(overall.stars, average) or "against"
    return [
        Phrase("Its reviews read as "),
        Phrase(f"{overall.stars.value:.1f} stars", *evidence),
        Phrase(f", {relation} the {average.value:.1f} of all items."),
    ]


def _beside(stars: Estimate | None, average: Estimate | None) -> str | None:
    if not (stars and average):
        return None
    return "above" if stars.low > average.value else "below" if stars.high < average.value else None


def _named(found: Sequence[Finding], within: dict[str, Any]) -> list[Phrase]:
    return _most_said(
        [Phrase(f"“{f.subject.name}”", f.reviews, within | mentions_in(f.subject)) for f in found]
    )


def _topics(topics: Sequence[Summary], within: dict[str, Any], *, is_praise: bool) -> list[Phrase]:
    stars = list(range(PRAISE_STARS, 6) if is_praise else range(1, COMPLAINT_STARS + 1))
    return _most_said(
        [
            Phrase(
                topic.subject.name,
                sum(topic.distribution[each - 1] for each in stars),
                within | mentions_in(topic.subject) | {"stars": stars},
            )
            for topic in topics
        ]
    )


def _most_said(phrases: Sequence[Phrase]) -> list[Phrase]:
    repeated = [phrase for phrase in phrases if (phrase.reviews or 0) >= FEWEST_REVIEWS]
    return sorted(repeated, key=lambda phrase: -(phrase.reviews or 0))


def _risen(comparison: Comparison) -> tuple[str, list[Phrase]]:
    within: Mapping[str, Any] = comparison.after.filter
    phrases = [
        Phrase(
            f"“{change.subject.name}”" if change.subject.kind else change.subject.name,
            change.after.count,
            {**within, **complaints_in(change.subject)},
        )
        for change in comparison.subtopics + comparison.changes
        if change.verdict == "worse" and change.subject.id and change.subject.kind != "request"
    ]
    return f"Complaints rose ({comparison.after.label}) about ", phrases


def _listing(opening: str, phrases: Sequence[Phrase]) -> list[Phrase]:
    return [Phrase(opening), *_joined(phrases[:_MOST_NAMED]), Phrase(".")] if phrases else []


def _joined(phrases: Sequence[Phrase]) -> Iterator[Phrase]:
    for position, phrase in enumerate(phrases):
        if position:
            yield Phrase(" and " if position == len(phrases) - 1 else ", ")
        yield phrase
