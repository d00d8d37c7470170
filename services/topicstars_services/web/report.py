"""One self-contained page about a file's ratings, from the dashboard's figures and templates."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Any, Final

from topicstars.analytics.alerts.event import Alert
from topicstars.analytics.alerts.listing import AlertQuery, list_alerts
from topicstars.analytics.catalogue import OVERALL
from topicstars.analytics.corpus import View
from topicstars.analytics.figures.profiles import Overview, item_profile
from topicstars.analytics.figures.quotes import Said, typical
from topicstars.analytics.figures.ranking import ItemQuery, list_items
from topicstars.analytics.figures.selection import Selection
from topicstars.analytics.figures.sides import Question
from topicstars.analytics.filters import Filter
from topicstars.analytics.forms import MOST_PER_PAGE
from topicstars.analytics.listing import ReviewList, ReviewQuery, list_reviews
from topicstars.atomic import replacing
from topicstars.events import Rated
from topicstars_services.web.rendering import Links, keeping, templates

_PROFILED_ITEMS: Final = 10
_MOST_ALERTS: Final = 100
_PRAISING_EXAMPLES: Final = 5
_REVIEWS_A_LIST: Final = 5
_REVIEWS_AN_ITEMS_LIST: Final = 2


def write_report(
    view: View,
    question: Question,
    figures: Overview,
    alerts: Sequence[Alert],
    title: str,
    path: Path,
) -> None:
    """`figures` is the overview that answers `question`."""
    within = question.parameters(Filter)
    items = list_items(view, ItemQuery(order="most_reviewed", per_page=MOST_PER_PAGE, **within))
    worst = [each for rank in figures.rankings if rank.subject is OVERALL for each in rank.worst]
    most_reviewed = [row.ranked for row in items.items[:_PROFILED_ITEMS]]
    item_ids = list(dict.fromkeys(item.item_id for item in worst + most_reviewed))
    anchors = _Anchors(view, within, item_ids)
    praise = Said(OVERALL, 1)
    context = {
        "title": title,
        "stylesheet": (files(__package__) / "static" / "style.css").read_text(encoding="utf-8"),
        "catalogue": view.catalogue,
        "overview": figures,
        "alerts": list_alerts(view, alerts, AlertQuery(per_page=_MOST_ALERTS, **within)),
        "items": items,
        "worst": [item.item_id for item in worst],
        "profiles": [item_profile(view, item, Question(**within)) for item in item_ids],
        "praise": typical(Selection(view, question), [praise], _PRAISING_EXAMPLES)[praise],
    }
    with keeping(question):
        page = templates(anchors).get_template("report.html").render(context)
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8")


@dataclass
class _Anchors(Links):
    """Links only to what the page holds. Its last sections hold whatever was linked to by then."""

    view: View
    within: dict[str, Any]
    items: list[str]
    quoted: dict[str, int] = field(default_factory=dict)
    wanted: list[tuple[str, dict[str, Any]]] = field(default_factory=list)
    is_quoting: bool = True

    def item(self, item_id: str) -> str | None:
        return f"#item-{self.items.index(item_id)}" if item_id in self.items else None

    def review(self, review_id: str) -> str | None:
        if self.is_quoting:
            self.quoted.setdefault(review_id, len(self.quoted))
        return f"#review-{self.quoted[review_id]}" if review_id in self.quoted else None

    def listing(self, path: str, /, **query: object) -> None:
        return None

    def reviews(self, parameters: dict[str, Any], label: str | None = None) -> str | None:
        if not label:
            return None
        known = [each for _, each in self.wanted]
        if parameters not in known:
            self.wanted.append((label, parameters))
        return f"#evidence-{[*known, parameters].index(parameters)}"

    def stop_quoting(self) -> str:
        """Items' quotes link only to reviews that are there already, to keep the page small."""
        self.is_quoting = False
        return ""

    def evidence(self) -> Iterator[tuple[str, str | None, ReviewList]]:
        for label, parameters in self.wanted:
            item = parameters.get("item")
            count = _REVIEWS_A_LIST if item == self.within.get("item") else _REVIEWS_AN_ITEMS_LIST
            yield label, item, list_reviews(self.view, ReviewQuery(per_page=count, **parameters))

    def examples(self) -> Iterator[tuple[int, Rated]]:
        for event in self.view.read(list(self.quoted)):
            yield self.quoted[event["review_id"]], event
