"""The figures of a whole page: the overview, and one item."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Final

from topicstars.analytics.catalogue import OVERALL, Subject
from topicstars.analytics.corpus import View
from topicstars.analytics.figures.changes import Comparison, compare
from topicstars.analytics.figures.impact import Basis, Impact, basis_of, cost_of, impacts
from topicstars.analytics.figures.periods import Span
from topicstars.analytics.figures.quotes import Quote, Said, complaints_about, typical
from topicstars.analytics.figures.ranking import Extremes, extremes
from topicstars.analytics.figures.sayings import Phrase, reviewers_say
from topicstars.analytics.figures.selection import Selection
from topicstars.analytics.figures.sides import Contrast, Question, calendar_for, choose_sides
from topicstars.analytics.figures.statistics import Estimate
from topicstars.analytics.figures.subtopics import Findings, findings, leading_subtopics
from topicstars.analytics.figures.summaries import (
    Coverage,
    Summary,
    coverage,
    reviewers_stars,
    summarise,
)
from topicstars.analytics.figures.trends import History, Trend
from topicstars.analytics.filters import Filter
from topicstars.errors import NotFound

_QUOTES: Final = 2


@dataclass(frozen=True, slots=True)
class Standing:
    summary: Summary
    complaints: list[Quote]
    impact: Impact | None


@dataclass(frozen=True, slots=True)
class Opinion(Standing):
    praise: list[Quote]


@dataclass(frozen=True, slots=True)
class ItemOpinion(Opinion):
    """`average` is that of all items' reviews."""

    average: Estimate | None


@dataclass(frozen=True, slots=True)
class Profile:
    """`impact_on` names the stars that impacts are measured in.

    With no dates there is no trend, and with only one period no comparison.
    """

    reviewer_stars: Estimate | None
    impact_on: Basis
    subtopics: Findings
    comparison: Comparison | None
    trend: Trend | None


@dataclass(frozen=True, slots=True)
class Overview(Profile):
    """`topics` has the most mentioned first."""

    model_version: str | None
    coverage: Coverage
    overall: Standing
    topics: list[Standing]
    rankings: list[Extremes]


@dataclass(frozen=True, slots=True)
class ItemProfile(Profile):
    """`says` is a few sentences, each a list of phrases."""

    item_id: str
    reviews: int
    dates: Span | None
    overall: ItemOpinion
    topics: list[ItemOpinion]
    says: list[list[Phrase]]


class _Description:
    """What the overview and an item's profile both say of their reviews."""

    def __init__(self, selection: Selection, contrast: Contrast, *, of_an_item: bool) -> None:
        selection.calendar = calendar = calendar_for(selection, contrast)
        topics = selection.ranked(selection.view.catalogue.subjects.values())
        topics = [t for t in topics if selection.totals[t.id].mentions or not of_an_item]
        self.subjects = [OVERALL, *topics]
        sides = choose_sides(selection, contrast)
        self.comparison = comparison = compare(selection, topics, *sides) if sides else None
        history = History(selection, calendar) if calendar else None
        self.costs = impacts(selection)
        said = [*map(complaints_about, self.subjects + leading_subtopics(selection, self.costs))]
        said += [Said(subject, 1) for subject in self.subjects if of_an_item]
        self.quotes = typical(selection, said, _QUOTES)
        self.subtopics = findings(selection, self.quotes, self.costs, history, comparison)
        trend = history.trend(self.subjects) if history else None
        own, basis = reviewers_stars(selection), basis_of(selection)
        self.shared = own, basis, self.subtopics, comparison, trend
        self._totals = selection.totals

    def standing(self, subject: Subject) -> tuple[Summary, list[Quote], Impact | None]:
        complaints = self.quotes[complaints_about(subject)]
        return summarise(subject, self._totals), complaints, self.costs.get(subject.id)


def overview(view: View, question: Question) -> Overview:
    selection = Selection(view, question)
    described = _Description(selection, question, of_an_item=False)
    overall, *topics = [Standing(*described.standing(each)) for each in described.subjects]
    rankings = extremes(selection, described.subjects)
    covered = coverage(selection)
    return Overview(*described.shared, view.catalogue.version, covered, overall, topics, rankings)


def item_profile(view: View, item_id: str, question: Question) -> ItemProfile:
    selection = Selection(view, question.but({"item": item_id}))
    if not (selection.counts or Selection(view, Filter(item=item_id)).counts):
        raise NotFound(f"No rated review is of the item {item_id!r}.")
    described = _Description(selection, question, of_an_item=True)
    of_all = selection.but({"item": None}).totals
    overall, *topics = opinions = [
        ItemOpinion(
            *described.standing(each),
            described.quotes[Said(each, 1)],
            summarise(each, of_all).stars,
        )
        for each in described.subjects
    ]
    beside_the_average = [(each.summary, each.average) for each in opinions]
    says = reviewers_say(
        selection.filter, beside_the_average, described.subtopics, described.comparison
    )
    reviews, dates = sum(count.reviews for count in selection.counts), Span.of(selection.days)
    return ItemProfile(*described.shared, item_id, reviews, dates, overall, topics, says)


def by_impact(topics: Iterable[Standing]) -> list[Standing]:
    """Put topics in the order of what to fix first."""
    return sorted(topics, key=lambda each: (-cost_of(each.impact), -each.summary.complaints.count))


def opinions(selection: Selection, topics: Iterable[Subject]) -> dict[str | None, Opinion]:
    """Each topic's figures, with its typical complaints and praise."""
    topics, costs = list(topics), impacts(selection)
    quotes = typical(
        selection, [Said(topic, sign) for topic in topics for sign in (-1, 1)], _QUOTES
    )
    return {
        topic.id: Opinion(
            summarise(topic, selection.totals),
            quotes[Said(topic, -1)],
            costs.get(topic.id),
            quotes[Said(topic, 1)],
        )
        for topic in topics
    }
