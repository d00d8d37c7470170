"""Turns a network's chances into sentiments, and says how doubtful they are."""

from collections.abc import Sequence
from typing import Final

import numpy as np
from numpy.typing import NDArray

from topicstars.reading.networks import Chances
from topicstars.reading.pieces import Floats

_SCALE: Final = np.linspace(-1, 1, 5)
# Doubt about praise seldom matters, and doubt about a complaint does.
_PRAISE_DOUBT: Final = 0.25
_OVERALL_DOUBT: Final = 0.25
# The small network gives a request that it half sees too low a chance.
_REQUEST_DOUBT, _FAINT_REQUEST = 1.2, 0.1
# The small network has seen far less of other languages, and is more often wrong than it thinks.
_OTHER_LANGUAGE_DOUBT: Final = 2.75
# The large network's time, in characters.
_FIXED_COST: Final = 8
_USUAL_COST: Final = 64
# The networks make different mistakes, so the large one is right more often with this much advice.
_SMALL_SHARE: Final = 0.2


def blended(large: Chances, small: Chances) -> Chances:
    """Give the large network's chances, those of topics as weighted geometric means of both's."""

    def mean(of_large: Floats, of_small: Floats) -> Floats:
        product: Floats = (of_large + 1e-6) ** (1 - _SMALL_SHARE) * (
            of_small + 1e-6
        ) ** _SMALL_SHARE
        return product

    judged, unjudged = (
        mean(large.presence, small.presence),
        mean(1 - large.presence, 1 - small.presence),
    )
    stars = mean(large.stars, small.stars)
    return large._replace(
        presence=judged / (judged + unjudged), stars=stars / stars.sum(axis=-1, keepdims=True)
    )


def sentiments(stars: Floats) -> NDArray[np.float64]:
    """Give the mean of each five chances on a scale of -1 to 1, but on the likeliest side.

    A mean alone would call a passage middling when it may equally be praise or a complaint.
    The result is never 0, which marks a passage with no opinion.
    """
    one, two, three, four, five = np.moveaxis(stars.astype(np.float64), -1, 0)
    # Squared chances keep a mean from shunning the ends of the scale.
    weights = np.square(stars, dtype=np.float64)
    mean = (weights * _SCALE).sum(axis=-1) / (weights.sum(axis=-1) + 1e-12)
    negative, positive = one + two, four + five
    side = np.where(positive > negative, 1, -1)
    sided = side * np.maximum(side * mean, 0.26 + np.abs(mean) / 4)
    middling = np.copysign(np.clip(np.abs(mean), 0.001, 0.2), mean)
    rounded: NDArray[np.float64] = np.where(
        three > np.maximum(negative, positive), middling, sided
    ).round(3)
    return rounded


def sides(chances: Chances) -> Floats:
    """Give each sentence's chances of holding a complaint, praise and a request."""
    stars, overall = chances.stars, chances.overall
    columns = [
        np.maximum(
            (chances.presence * (stars[..., first] + stars[..., first + 1])).max(axis=1),
            overall[:, first + 1] + overall[:, first + 2],
        )
        for first in (0, 3)
    ]
    return np.column_stack([*columns, chances.request])


def doubts(
    chances: Chances,
    sentences: Sequence[str],
    english: Sequence[bool],
    topics: int | None = None,
) -> Floats:
    """Say of each sentence how likely a second reading is to change what matters, for its cost.

    Only the first `topics` are reported, and so only they matter.
    """
    presence, stars = chances.presence[:, :topics], chances.stars[:, :topics]
    complaint = presence * (stars[..., 0] + stars[..., 1] + stars[..., 2] / 2)
    by_topic = np.maximum(_spread(complaint), _PRAISE_DOUBT * _spread(presence)).max(axis=1)
    bad, middling = chances.overall[:, 1] + chances.overall[:, 2], chances.overall[:, 3]
    # Outside English, the small network may call a curt complaint middling.
    whole = _OVERALL_DOUBT * np.where(english, _spread(bad), _spread(bad) + 1.5 * middling)
    costs = (np.array(list(map(len, sentences))) + _FIXED_COST) / _USUAL_COST
    asks = _REQUEST_DOUBT * _spread(np.sqrt(chances.request)) * (chances.request > _FAINT_REQUEST)
    doubt: Floats = (np.maximum(by_topic, asks) + whole) * np.where(
        english, costs**-0.75, _OTHER_LANGUAGE_DOUBT
    )
    return doubt


def _spread(chance: Floats) -> Floats:
    return 4 * chance * (1 - chance)
