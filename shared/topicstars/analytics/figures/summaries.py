"""How each topic is rated, and how much of the input the figures cover."""

from collections import Counter
from dataclasses import dataclass

from topicstars.analytics.catalogue import Subject
from topicstars.analytics.corpus import View
from topicstars.analytics.figures.periods import Span
from topicstars.analytics.figures.selection import Selection, Tallies
from topicstars.analytics.figures.statistics import Complaints, Estimate, complaints, mean_stars
from topicstars.analytics.schema import GROUPS, HAS_RESULT, Group, State


@dataclass(frozen=True, slots=True)
class Summary:
    """`distribution` counts the mentions with 1 to 5 stars.

    `mean` is of the unrounded scores, and `stars` gives its interval if there are enough.
    """

    subject: Subject
    stars: Estimate | None
    complaints: Complaints
    distribution: list[int]
    mean: float | None


@dataclass(frozen=True, slots=True)
class Coverage:
    """The `groups` add up to `reviews`.

    `outdated` ones were rated by an earlier model. `waiting` ones are stored but not yet rated,
    so no filter applies to them.
    """

    reviews: int
    groups: dict[Group, int]
    outdated: int
    waiting: int
    items: int
    dates: Span | None


def summarise(subject: Subject, tallies: Tallies) -> Summary:
    tally = tallies[subject.id]
    stars = mean_stars(tally.score, tally.mentions)
    mean = tally.score / tally.mentions if tally.mentions else None
    return Summary(subject, stars, complaints_of(subject, tallies), tally.by_stars[1:], mean)


def complaints_of(subject: Subject, tallies: Tallies) -> Complaints:
    tally, reviews = tallies[subject.id], tallies[None].reviews
    if subject.kind:
        return complaints(tally.reviews, tally.reviews, reviews)
    return complaints(tally.complaints, tally.mentions, reviews)


def reviewers_stars(selection: Selection) -> Estimate | None:
    return mean_stars(sum(count.own_stars for count in selection.read), selection.starred)


def coverage(selection: Selection) -> Coverage:
    view = selection.view
    active = view.catalogue.yardstick(view.catalogue.version or "")
    states: Counter[State] = Counter()
    for count in selection.counts:
        states[count.state] += count.reviews
    source = selection.by_item(f"{HAS_RESULT} AND item > 0")
    [(items,)] = view.recent_rows(
        f"SELECT count(*) FROM (SELECT item FROM {source} GROUP BY item HAVING sum(n) > 0)"
    )
    return Coverage(
        reviews=states.total(),
        groups={group: states[state] for group, state in GROUPS.items()},
        outdated=sum(count.reviews for count in selection.read if count.yardstick != active),
        waiting=count_in(view, State.WAITING),
        items=items,
        dates=Span.of(selection.days),
    )


def count_in(view: View, state: State) -> int:
    return int(view.sql.value(f"SELECT coalesce(sum(n), 0) FROM by_item WHERE subject = {state}"))
