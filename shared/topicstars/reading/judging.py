"""Turns a network's chances into sentiments, and says how doubtful they are."""

from typing import Final

import numpy as np
from numpy.typing import NDArray

from topicstars.reading.networks import Chances
from topicstars.reading.pieces import Floats

# Doubt about praise seldom matters, and doubt about a complaint does.
_PRAISE_DOUBT: Final = 0.4
_OVERALL_DOUBT: Final = 0.6


def sentiments(stars: Floats) -> NDArray[np.float64]:
    """Give the mean of each five chances on a scale of -1 to 1, but on the likeliest side.

    A mean alone would call a passage middling when it may equally be praise or a complaint.
    The result is never 0, which marks a passage with no opinion.
    """
    one, two, three, four, five = np.moveaxis(stars.astype(np.float64), -1, 0)
    mean = (five - one + (four - two) / 2) / (one + two + three + four + five + 1e-12)
    negative, positive = one + two, four + five
    side = np.where(positive > negative, 1, -1)
    sided = side * np.maximum(side * mean, 0.26 + np.abs(mean) / 4)
    middling = np.copysign(np.clip(np.abs(mean), 0.001, 0.2), mean)
    rounded: NDArray[np.float64] = np.where(
        three > np.maximum(negative, positive), middling, sided
    ).round(3)
    return rounded


def doubts(chances: Chances, topics: int | None = None) -> Floats:
    """Say of each sentence, from 0 to 1, how likely a second reading is to change what matters.

    Only the first `topics` are reported, and so only they matter.
    """
    presence, stars, overall = (
        chances.presence[:, :topics],
        chances.stars[:, :topics],
        chances.overall,
    )
    complaint = presence * (stars[..., 0] + stars[..., 1] + stars[..., 2] / 2)
    by_topic = np.maximum(_spread(complaint), _PRAISE_DOUBT * _spread(presence))
    whole = _OVERALL_DOUBT * _spread(overall[:, 1] + overall[:, 2])
    doubt: Floats = np.maximum(by_topic.max(axis=1), whole)
    return doubt


def _spread(chance: Floats) -> Floats:
    return 4 * chance * (1 - chance)
