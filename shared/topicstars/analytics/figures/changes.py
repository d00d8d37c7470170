"""What is worse or better in one period or segment than in another, among reviews rated alike."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Final, Literal, get_args

from topicstars.analytics.catalogue import OVERALL, Subject
from topicstars.analytics.figures.quotes import Quote, complaints_about, typical
from topicstars.analytics.figures.selection import Selection, Tallies
from topicstars.analytics.figures.sides import Side
from topicstars.analytics.figures.statistics import (
    MIN_FOR_TREND,
    Complaints,
    Estimate,
    is_surge,
    share_change,
)
from topicstars.analytics.figures.summaries import complaints_of
from topicstars.analytics.filters import Filter
from topicstars.analytics.schema import IS_A_COMPLAINT
from topicstars.analytics.snapshot import among

Verdict = Literal["worse", "surge", "better", "no_clear_change", "too_few", "model_changed"]

CLEAR: Final = ("worse", "surge", "better")
_QUOTES: Final = 3
_PLACES: Final = 3
_FEWEST_OF_A_SUBTOPIC: Final = 5
_MOST_SUBTOPICS_QUOTED: Final = 10


@dataclass(frozen=True, slots=True)
class Place:
    item_id: str
    complaints: int


@dataclass(frozen=True, slots=True)
class Change:
    """The verdict is of `change_per_100` reviews. `change` is in the share of mentions.

    In a `surge`, complaints a day rose threefold or more, but reviews rose with them.
    `places` and `quotes` are of the later side's complaints; if `better`, of the earlier's.
    """

    subject: Subject
    verdict: Verdict
    before: Complaints
    after: Complaints
    change: Estimate | None
    change_per_100: Estimate | None
    places: list[Place] = field(default_factory=list)
    quotes: list[Quote] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Comparison:
    """`changes` are of topics, and `subtopics` of the complaints and requests that either has.

    `left_out` counts the two sides' reviews that another model rated.
    """

    before: Side
    after: Side
    left_out: int
    changes: list[Change]
    subtopics: list[Change]


@dataclass(frozen=True, slots=True)
class _Sums:
    """One side's reviews that were rated alike, and how many it has in all."""

    tallies: Tallies
    reviews: int
    days: int


def compare(
    selection: Selection, topics: Sequence[Subject], before: Side, after: Side
) -> Comparison:
    view, sides = selection.view, [before, after]
    found = [Selection(view, Filter(**side.filter)).tallies("yardstick") for side in sides]
    sizes = [Counter({y: tallies[None].reviews for y, tallies in each.items()}) for each in found]
    yardstick = max(
        sorted({*sizes[0], *sizes[1]}),
        key=lambda y: (min(sizes[0][y], sizes[1][y]), sizes[1][y]),
        default="",
    )
    if left_out := sum(size.total() - size[yardstick] for size in sizes):
        versions = view.sql.versions.values()
        alike = min((v for v in versions if view.catalogue.yardstick(v) == yardstick), default="")
        sides = [replace(side, filter=side.filter | {"rated_like": alike}) for side in sides]
    earlier, later = (
        _Sums(each[yardstick], size.total(), side.days)
        for each, size, side in zip(found, sizes, sides, strict=True)
    )
    subtopics = [
        each
        for each in view.catalogue.subtopic_subjects.values()
        if each.kind != "praise"
        and earlier.tallies[each.id].reviews + later.tallies[each.id].reviews
        >= _FEWEST_OF_A_SUBTOPIC
    ]
    of_topics = _changes([OVERALL, *topics], earlier, later)
    of_subtopics = _changes(subtopics, earlier, later)
    clear = [change for change in of_subtopics if change.verdict in CLEAR]
    for side, is_better in zip(sides, (True, False), strict=True):
        told = of_topics + clear[:_MOST_SUBTOPICS_QUOTED]
        _illustrate(
            Selection(view, Filter(**side.filter)),
            [change for change in told if (change.verdict == "better") == is_better],
        )
    return Comparison(sides[0], sides[1], left_out, of_topics, of_subtopics)


def _changes(subjects: Sequence[Subject], earlier: _Sums, later: _Sums) -> list[Change]:
    def urgency(change: Change) -> tuple[int, bool, float, bool, str]:
        size = abs(change.change_per_100.value) if change.change_per_100 else 0
        size = change.after.count if change.verdict == "surge" else size
        subject = change.subject
        rank = get_args(Verdict).index(change.verdict)
        return rank, subject.kind == "request", -size, subject is OVERALL, subject.name

    return sorted((_change(s, earlier, later, len(subjects)) for s in subjects), key=urgency)


def _change(subject: Subject, earlier: _Sums, later: _Sums, comparisons: int) -> Change:
    before, after = (complaints_of(subject, side.tallies) for side in (earlier, later))
    if min(earlier.reviews, later.reviews) < MIN_FOR_TREND:
        return Change(subject, "too_few", before, after, None, None)
    if min(before.reviews, after.reviews) < MIN_FOR_TREND:
        return Change(subject, "model_changed", before, after, None, None)
    of_reviews = (before.count, before.reviews), (after.count, after.reviews)
    of_mentions = (before.count, before.mentions), (after.count, after.mentions)
    per_100 = share_change(*of_reviews, comparisons).times(100)
    has_shares = not subject.kind and min(before.mentions, after.mentions) >= MIN_FOR_TREND
    share = share_change(*of_mentions, comparisons) if has_shares else None
    # Leaving another model's reviews out of a period would pass for a fall in its volume.
    is_whole = before.reviews == earlier.reviews
    verdict: Verdict = "no_clear_change"
    if per_100.low > 0:
        verdict = "worse"
    elif per_100.high < 0:
        verdict = "better"
    elif is_whole and is_surge(
        (before.count, earlier.days), (after.count, later.days), comparisons
    ):
        verdict = "surge"
    elif before.mentions + after.mentions < MIN_FOR_TREND:
        verdict = "too_few"
    return Change(subject, verdict, before, after, share, per_100)


def _illustrate(side: Selection, changes: Sequence[Change]) -> None:
    """Add the items that have most of each change's complaints, and their words."""
    if not changes:
        return
    view = side.view
    quotes = typical(side, [complaints_about(change.subject) for change in changes], _QUOTES)
    wanted = among("subject", [code for c in changes for code in view.codes(c.subject)])
    rows = view.recent_rows(
        f"SELECT nullif(theme, ''), name, sum(n) FROM (SELECT subject, item, count(*) AS n"
        f" FROM facts WHERE {side.where} AND item > 0 AND {IS_A_COMPLAINT}"
        f" GROUP BY ALL HAVING {wanted})"
        f" JOIN {view.themes} USING (subject) JOIN labels ON kind = 'item' AND code = item"
        " GROUP BY theme, name"
        f" QUALIFY row_number() OVER (PARTITION BY theme ORDER BY sum(n) DESC, name) <= {_PLACES}"
        " ORDER BY 3 DESC, 2"
    )
    for change in changes:
        change.quotes.extend(quotes[complaints_about(change.subject)])
        change.places.extend(Place(*place) for theme, *place in rows if theme == change.subject.id)
