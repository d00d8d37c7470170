"""Items, ranked by their stars for one subject. Ties go by the items' ids."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, Literal

from pydantic import Field

from topicstars.analytics.catalogue import Subject
from topicstars.analytics.corpus import View
from topicstars.analytics.figures.selection import Selection
from topicstars.analytics.figures.statistics import MIN_FOR_STARS, Estimate, mean_stars
from topicstars.analytics.filters import Filter
from topicstars.analytics.forms import Paged
from topicstars.analytics.schema import HAS_RESULT, PARTS
from topicstars.analytics.snapshot import among

Order = Literal["best", "worst", "most_reviewed"]

_EXTREMES: Final = 5
_PRIOR_MENTIONS: Final = 10
_ORDERS: Final[dict[Order, str]] = {
    "best": "adjusted DESC NULLS LAST, reviews DESC, name",
    "worst": "adjusted NULLS LAST, reviews DESC, name",
    "most_reviewed": "reviews DESC, name",
}


class ItemQuery(Paged, Filter):
    topic: str | None = Field(None, description="The topic to rank by; by default, overall stars.")
    order: Order = "best"
    search: str = Field("", description="Part of an item's id.")


@dataclass(frozen=True, slots=True)
class ItemStars:
    """`adjusted` is the mean pulled towards the average of all items, and decides the rank."""

    item_id: str
    mentions: int
    stars: Estimate | None
    adjusted: float | None


@dataclass(frozen=True, slots=True)
class Extremes:
    subject: Subject
    best: list[ItemStars]
    worst: list[ItemStars]


@dataclass(frozen=True, slots=True)
class ItemRow:
    """`topics` has the mean stars of each topic that is mentioned often enough."""

    reviews: int
    ranked: ItemStars
    topics: dict[str, float]


@dataclass(frozen=True, slots=True)
class ItemList:
    subject: Subject
    topics: list[Subject]
    total: int
    items: list[ItemRow]


def extremes(selection: Selection, subjects: Sequence[Subject]) -> list[Extremes]:
    """For each subject that any item is ranked on. No item is among both the best and the worst."""
    view = selection.view
    row = "(name, mentions, total, adjusted)"
    query = (
        f"SELECT nullif(theme, ''), count(*), min_by({row}, (-adjusted, -mentions, name),"
        f" {_EXTREMES}), min_by({row}, (adjusted, -mentions, name), {2 * _EXTREMES})"
        f" FROM {_means(selection)} JOIN labels ON kind = 'item' AND code = item"
        " WHERE adjusted IS NOT NULL GROUP BY theme"
    )
    found = {theme: rest for theme, *rest in view.recent_rows(query)}
    rankings = []
    for subject in subjects:
        if subject.id in found:
            count, top, bottom = found[subject.id]
            best = [_stars(*each) for each in top[: (count + 1) // 2]]
            worst = [item for each in bottom if (item := _stars(*each)) not in best]
            rankings.append(Extremes(subject, best, worst[:_EXTREMES]))
    return rankings


def list_items(view: View, query: ItemQuery) -> ItemList:
    selection, subject = Selection(view, query), view.catalogue.subject(query.topic)
    topics = selection.ranked(view.catalogue.subjects.values())
    reviews = (
        f"SELECT item, sum(n) AS reviews FROM {selection.by_item(HAS_RESULT)}"
        " GROUP BY item HAVING sum(n) > 0"
    )
    means = _means(selection, among("subject", view.codes(subject)))
    [(total, page)] = view.recent_rows(
        f"WITH found AS (FROM ({reviews}) JOIN labels ON kind = 'item' AND code = item"
        f" LEFT JOIN {means} USING (item) WHERE contains(lower(name), lower(?))),"
        f" page AS (FROM found ORDER BY {_ORDERS[query.order]}"
        f" LIMIT {query.per_page} OFFSET {query.start})"
        " SELECT (SELECT count(*) FROM found), coalesce(list((item, reviews, name,"
        f" coalesce(mentions, 0), coalesce(total, 0), adjusted) ORDER BY {_ORDERS[query.order]}),"
        " []) FROM page",
        query.search.strip(),
    )
    by_topic: defaultdict[int, dict[str, float]] = defaultdict(dict)
    of_the_page = _means(selection, among("item", [item for item, *_ in page]))
    for item, topic, mean in view.recent_rows(
        f"SELECT item, theme, total / mentions FROM {of_the_page}"
        " WHERE theme <> '' AND adjusted IS NOT NULL ORDER BY theme"
    ):
        by_topic[item][topic] = mean
    rows = [ItemRow(count, _stars(*stars), by_topic[item]) for item, count, *stars in page]
    return ItemList(subject, topics, total, rows)


def _means(selection: Selection, where: str = "true") -> str:
    """Each item's sums by theme. `adjusted` is its mean as if some average ratings were added."""
    average = "sum(sum(points)) OVER themes / sum(sum(rated)) OVER themes"
    padded = f"(sum(points) + {_PRIOR_MENTIONS} * {average}) / (sum(rated) + {_PRIOR_MENTIONS})"
    return (
        f"(SELECT item, theme, sum(rated)::BIGINT AS mentions, sum(points) / {PARTS} AS total,"
        f" CASE WHEN sum(rated) >= {MIN_FOR_STARS} THEN {padded} / {PARTS} END AS adjusted"
        f" FROM (SELECT item, theme, rated, {selection.score} AS points"
        f" FROM {selection.by_item(where)} JOIN {selection.view.themes} USING (subject))"
        " GROUP BY item, theme HAVING sum(rated) > 0 WINDOW themes AS (PARTITION BY theme))"
    )


def _stars(item_id: str, mentions: int, total: float, adjusted: float | None) -> ItemStars:
    return ItemStars(item_id, mentions, mean_stars(total, mentions), adjusted)
