"""The table with which `rate` and `train` end."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Final

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from topicstars.events import Rated
from topicstars.model import Model
from topicstars.topic import Topic

_TOP_WORDS: Final = 6
_WIDTH_IN_A_FILE: Final = 140
_STATUSES: Final = {
    "rated": "rated",
    "no_opinion": "with no opinion",
    "skipped": "skipped",
    "unsupported_language": "in a language that is not read",
    "deleted": "deleted",
}


class Summary:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._statuses: Counter[str] = Counter()
        self._stars: defaultdict[str, Counter[int]] = defaultdict(Counter)

    def add(self, events: Iterable[Rated]) -> None:
        for event in events:
            self._statuses[event["status"]] += 1
            for rating in event["ratings"]:
                self._stars[rating["topic"]][rating["stars"]] += 1

    def print(self) -> None:
        console = Console(markup=False, highlight=False, emoji=False)
        if not console.is_terminal:
            console.width = _WIDTH_IN_A_FILE
        if self._model.method == "paper":
            for topic in filter(lambda topic: topic.weights, self._model.topics):
                console.print(f"{topic.id:<4}{_as_in_table_1(topic)}", soft_wrap=True)
            console.print()
        console.print(self._table())
        counts = ", ".join(
            f"{self._statuses[status]:,} {words}"
            for status, words in _STATUSES.items()
            if self._statuses[status]
        )
        console.print(f"\nReviews: {counts}. A complaint is 1 or 2 stars.", soft_wrap=True)

    def _table(self) -> Table:
        figures = (
            Column(name, justify="right") for name in ("Mentions", "Mean stars", "Complaints")
        )
        table = Table("Topic", "Top words", *figures, box=box.SIMPLE_HEAD, show_edge=False)
        shown = [t for t in self._model.topics if self._model.reported_as.get(t.id) == t.id]
        for topic in sorted(shown, key=lambda topic: -self._stars[topic.id].total()):
            stars = self._stars[topic.id]
            mentions = stars.total()
            table.add_row(
                Text(_label(topic)),
                Text(", ".join(topic.words[:_TOP_WORDS])),
                f"{mentions:,}",
                f"{sum(n * count for n, count in stars.items()) / mentions:.2f}"
                if mentions
                else "",
                f"{(stars[1] + stars[2]) / mentions:.1%}" if mentions else "",
            )
        return table


def _label(topic: Topic) -> str:
    """With the id, which `--theme` takes, unless the name gives it away."""
    return topic.name if topic.name.lower() == topic.id else f"{topic.name} ({topic.id})"


def _as_in_table_1(topic: Topic) -> str:
    terms = zip(topic.weights, topic.words, strict=True)
    return " + ".join(f"{weight:.3f}*{word}" for weight, word in terms)
