"""How many stars each kind of complaint costs.

Reviewers complain of several things at once, so each is judged with the others held equal: by a
linear regression of a review's stars on the complaints that it makes.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, Literal

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import stdtrit

from topicstars.analytics.catalogue import OVERALL, Subject
from topicstars.analytics.figures.selection import Selection
from topicstars.analytics.figures.statistics import Estimate
from topicstars.analytics.schema import FIRST_CODE, IS_A_COMPLAINT, IS_READ, PARTS

Basis = Literal["reviewer_stars", "overall"]

MIN_FOR_IMPACT: Final = 5
_FEWEST_REVIEWS: Final = 20
_ENOUGH_STARRED: Final = 200
_WIDEST: Final = 4.0
# Complaints that always come together share their cost, and their intervals say how unsure that is.
_RIDGE: Final = 1e-6


@dataclass(frozen=True, slots=True)
class Impact:
    """`stars` is how far the mean would rise without these complaints. One costs `per_review`."""

    stars: Estimate
    per_review: Estimate


def cost_of(impact: Impact | None) -> float:
    """What orders complaints. A cost that may be chance counts as none."""
    return impact.stars.value if impact and impact.stars.low > 0 else 0


def basis_of(selection: Selection) -> Basis:
    """Reviewers' own stars if enough give any, or else the overall rating read from their text."""
    reviews = selection.totals[None].reviews
    has_own = selection.starred >= min(_ENOUGH_STARRED, max(reviews / 2, 1))
    # Among reviews chosen by their stars, a complaint has little room to move them.
    return "reviewer_stars" if has_own and not selection.filter.reviewer_stars else "overall"


def impacts(selection: Selection) -> dict[str | None, Impact]:
    """By id, for each topic, complaint and request that enough reviews have."""
    return selection.view.sampled(("impacts", selection.where), lambda: _impacts(selection))


def _impacts(selection: Selection) -> dict[str | None, Impact]:
    catalogue = selection.view.catalogue
    topics = list(catalogue.subjects.values())
    subtopics = [each for each in catalogue.subtopic_subjects.values() if each.kind != "praise"]
    stars, said = _sample(selection, [OVERALL, *topics, *subtopics])
    overall, of_topics = said[:, :1], said[:, 1 : 1 + len(topics)]
    of_subtopics = said[:, 1 + len(topics) :]
    under = [[s.kind == "complaint" and s.topic == t.id for t in topics] for s in subtopics]
    lies_under = sparse.csc_array(np.array(under, float).reshape(len(subtopics), len(topics)))
    # A topic's complaint that none of its subtopics accounts for is one more thing to hold equal.
    unnamed = of_topics - of_topics.multiply((of_subtopics @ lies_under) > 0)
    return {
        **_costs(stars, _with_the_rest(of_topics, overall), topics),
        **_costs(stars, _with_the_rest(sparse.hstack([of_subtopics, unnamed]), overall), subtopics),
    }


def _with_the_rest(said: sparse.csc_array, overall: sparse.csc_array) -> sparse.csc_array:
    """Add a column for complaints of nothing in particular, which are not the usual review."""
    return sparse.hstack([said, overall.multiply(said.sum(axis=1)[:, None] == 0)], "csc")


def _sample(
    selection: Selection, subjects: Sequence[Subject]
) -> tuple[NDArray[np.float64], sparse.csc_array]:
    """Each review's stars, and a column for each subject that marks who complains of it."""
    view, overall = selection.view, selection.totals[None]
    stars, lot = "nullif(score, 0)", selection.lot
    if basis_of(selection) == "reviewer_stars":
        stars, lot = (
            "own",
            max(lot - int(math.log2(max(overall.reviews / selection.starred, 1))), 0),
        )
    drawn = f"lot >= {lot} AND {selection.where}"
    reviews = view.sql.cursor.execute(
        f"SELECT review, {stars} / {PARTS} AS stars FROM reviews"
        f" WHERE {IS_READ} AND {stars} IS NOT NULL AND {drawn} ORDER BY review"
    ).fetchnumpy()
    mentions = view.sql.cursor.execute(
        f"SELECT review, subject FROM facts WHERE {IS_A_COMPLAINT} AND {drawn}"
    ).fetchnumpy()
    column_of = np.full(max(view.sql.subjects, default=FIRST_CODE) + 1, -1)
    for column, subject in enumerate(subjects):
        column_of[view.codes(subject)] = column
    numbers, columns = np.asarray(reviews["review"]), column_of[np.asarray(mentions["subject"])]
    kept = (columns >= 0) & np.isin(mentions["review"], numbers)
    places = np.searchsorted(numbers, np.asarray(mentions["review"])[kept]), columns[kept]
    said = sparse.csc_array((np.ones(kept.sum()), places), shape=(len(numbers), len(subjects)))
    return np.asarray(reviews["stars"], float), said.sign()


def _costs(
    stars: NDArray[np.float64], said: sparse.csc_array, subjects: Sequence[Subject]
) -> dict[str | None, Impact]:
    """`said` may have more columns than there are subjects."""
    total, counts = len(stars), said.sum(axis=0)
    used = np.flatnonzero((counts >= MIN_FOR_IMPACT) & (counts <= total - MIN_FOR_IMPACT))
    if not len(used) or total < max(_FEWEST_REVIEWS, 2 * len(used)) or not np.ptp(stars):
        return {}
    design = sparse.hstack([said[:, used], np.ones((total, 1))], "csr")
    inverse = np.linalg.inv((design.T @ design).toarray() + _RIDGE * np.eye(len(used) + 1))
    effects = inverse @ (design.T @ stars)
    freedom = total - len(effects)
    squares = (stars - design @ effects) ** 2 * total / freedom
    # White's variance allows for unequal spreads, but vanishes if a few reviews happen to agree.
    white = inverse @ (design.T @ design.multiply(squares[:, None])).toarray() @ inverse
    variances = np.maximum(white.diagonal(), squares.mean() * inverse.diagonal())
    reach = float(stdtrit(freedom, 0.975))
    return {
        subjects[column].id: _impact(-effect, variance, counts[column] / total, total, reach)
        for column, effect, variance in zip(used.tolist(), effects, variances, strict=False)
        if column < len(subjects)
    }


def _impact(cost: float, variance: float, share: float, total: int, reach: float) -> Impact:
    def around(value: float, variance: float, limit: float) -> Estimate:
        margin = reach * math.sqrt(variance)
        return Estimate(*np.clip([value, value - margin, value + margin], -limit, limit).tolist())

    of_the_mean = share**2 * variance + cost**2 * share * (1 - share) / total
    return Impact(around(cost * share, of_the_mean, _WIDEST), around(cost, variance, _WIDEST))
