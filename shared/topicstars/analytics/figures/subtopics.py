"""The complaints, requests and praise that matter most."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Final

from topicstars.analytics.catalogue import Subject
from topicstars.analytics.figures.changes import Comparison, Verdict
from topicstars.analytics.figures.impact import Impact, cost_of
from topicstars.analytics.figures.quotes import Quote, Said
from topicstars.analytics.figures.selection import Selection
from topicstars.analytics.figures.statistics import Estimate, per_100
from topicstars.analytics.figures.trends import History
from topicstars.events import Kind

_MOST: Final[dict[Kind, int]] = {"complaint": 15, "request": 6, "praise": 6}
# What one reviewer says is not what reviewers say.
FEWEST_REVIEWS: Final = 2


@dataclass(frozen=True, slots=True)
class Finding:
    """A subtopic. `counts` has its reviews in each of the trend's periods.

    `verdict` is that of the comparison, if either side has enough of it.
    """

    subject: Subject
    reviews: int
    per_100: Estimate | None
    impact: Impact | None
    counts: list[int]
    verdict: Verdict | None
    quotes: list[Quote]


@dataclass(frozen=True, slots=True)
class Findings:
    """The costliest complaints first; the most frequent requests and praise first."""

    complaints: list[Finding]
    requests: list[Finding]
    praise: list[Finding]


def leading_subtopics(selection: Selection, costs: Mapping[str | None, Impact]) -> list[Subject]:
    totals = selection.totals

    def weight(subject: Subject) -> tuple[float, int, str]:
        impact = costs.get(subject.id) if subject.kind == "complaint" else None
        return -cost_of(impact), -totals[subject.id].reviews, subject.name

    known = selection.view.catalogue.subtopic_subjects.values()
    ranked = sorted((s for s in known if totals[s.id].reviews >= FEWEST_REVIEWS), key=weight)
    return [s for kind, most in _MOST.items() for s in [s for s in ranked if s.kind == kind][:most]]


def findings(
    selection: Selection,
    quotes: Mapping[Said, list[Quote]],
    costs: Mapping[str | None, Impact],
    history: History | None,
    comparison: Comparison | None,
) -> Findings:
    """Describe the subtopics that are quoted, in that order."""
    totals = selection.totals
    verdicts = {each.subject: each.verdict for each in comparison.subtopics} if comparison else {}
    found = [
        Finding(
            subject,
            totals[subject.id].reviews,
            per_100(totals[subject.id].reviews, totals[None].reviews),
            costs.get(subject.id),
            history.counts(subject) if history else [],
            verdicts.get(subject),
            words,
        )
        for (subject, _), words in quotes.items()
        if subject.kind
    ]
    return Findings(*([each for each in found if each.subject.kind == kind] for kind in _MOST))
