"""The tables with which `rate` and `train` end."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, Self

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from topicstars.analytics.corpus import View
from topicstars.analytics.figures.impact import Impact
from topicstars.analytics.figures.profiles import Overview, by_impact, overview
from topicstars.analytics.figures.sides import Question
from topicstars.analytics.figures.subtopics import Finding
from topicstars.analytics.figures.summaries import count_in
from topicstars.analytics.schema import State
from topicstars.model import Model
from topicstars.topic import Topic
from topicstars_services.web.highlights import with_line_breaks

_TOP_WORDS: Final = 6
_TOP_COMPLAINTS: Final = 8
_TOP_REQUESTS: Final = 4
_WIDTH_IN_A_FILE: Final = 140
_TRENDS: Final = {"worse": "rising", "surge": "surging", "better": "falling"}


@dataclass(frozen=True)
class Summary:
    model: Model
    figures: Overview
    erased: int

    @classmethod
    def of(cls, view: View, model: Model, question: Question) -> Self:
        return cls(model, overview(view, question), count_in(view, State.ERASED))

    def print(self) -> None:
        console = Console(markup=False, highlight=False, emoji=False)
        if not console.is_terminal:
            console.width = _WIDTH_IN_A_FILE
        if self.model.method == "paper":
            for topic in filter(lambda topic: topic.weights, self.model.topics):
                console.print(f"{topic.id:<4}{_as_in_table_1(topic)}", soft_wrap=True)
            console.print()
        subtopics = self.figures.subtopics
        for heading, found in (
            ("Complaint", subtopics.complaints[:_TOP_COMPLAINTS]),
            ("Request", subtopics.requests[:_TOP_REQUESTS]),
        ):
            if found:
                console.print(_subtopic_table(heading, found), "")
        console.print(self._topic_table())
        console.print(f"\nReviews: {self._counts()}. A complaint is 1 or 2 stars.", soft_wrap=True)
        for note in self._notes():
            console.print(note, soft_wrap=True)

    def _topic_table(self) -> Table:
        impact = ["Impact"] if any(each.impact for each in self.figures.topics) else []
        figures = _figures("Mentions", "Mean stars", "Complaints", *impact)
        table = Table("Topic", "Top words", *figures, box=box.SIMPLE_HEAD, show_edge=False)
        topics = {topic.id: topic for topic in self.model.topics}
        for standing in by_impact(self.figures.topics):
            summary = standing.summary
            topic, share = topics[summary.subject.id or ""], summary.complaints.share
            table.add_row(
                Text(_label(topic)),
                Text(", ".join(topic.words[:_TOP_WORDS])),
                f"{summary.complaints.mentions:,}",
                f"{summary.mean:.2f}" if summary.mean else "",
                f"{share.value:.1%}" if share else "",
                *(_cost(standing.impact) for _ in impact),
            )
        return table

    def _counts(self) -> str:
        groups, rated = self.figures.coverage.groups, self.figures.overall.summary.complaints
        counts = {
            "rated": rated.mentions,
            "with no opinion": rated.reviews - rated.mentions,
            "skipped": groups["skipped"],
            "in a language that is not read": groups["foreign"],
            "deleted": self.erased,
        }
        return ", ".join(f"{n:,} {words}" for words, n in counts.items() if n) or "none"

    def _notes(self) -> list[str]:
        figures, notes = self.figures, []
        if any(each.impact for each in figures.topics):
            stars = "reviewers' own" if figures.impact_on == "reviewer_stars" else "the overall"
            notes.append(f"Impact is what those complaints take off the mean of {stars} stars.")
        if figures.comparison and figures.subtopics.complaints + figures.subtopics.requests:
            sides = figures.comparison.after.label, figures.comparison.before.label
            notes.append("The trend sets {} against {}.".format(*map(_printable, sides)))
        return notes


def _subtopic_table(heading: str, found: Sequence[Finding]) -> Table:
    figures = _figures("Reviews", "Per 100", "Impact")
    table = Table(
        heading, *figures, "Trend", "In their words", box=box.SIMPLE_HEAD, show_edge=False
    )
    for each in found:
        table.add_row(
            Text(_printable(each.subject.name)),
            f"{each.reviews:,}",
            f"{each.per_100.value:.1f}" if each.per_100 else "",
            _cost(each.impact),
            _TRENDS.get(each.verdict or "", ""),
            Text(f"“{_printable(each.quotes[0].text)}”" if each.quotes else ""),
        )
    return table


def _figures(*names: str) -> list[Column]:
    return [Column(name, justify="right") for name in names]


def _cost(impact: Impact | None) -> str:
    return f"{-impact.stars.value:+z.3f}" if impact else ""


def _printable(text: str) -> str:
    """A review must not be able to send commands to the terminal."""
    return "".join(each if each.isprintable() else " " for each in with_line_breaks(text))


def _label(topic: Topic) -> str:
    """With the id, which `--theme` takes, unless the name gives it away."""
    return topic.name if topic.name.lower() == topic.id else f"{topic.name} ({topic.id})"


def _as_in_table_1(topic: Topic) -> str:
    terms = zip(topic.weights, topic.words, strict=True)
    return " + ".join(f"{weight:.3f}*{word}" for weight, word in terms)
