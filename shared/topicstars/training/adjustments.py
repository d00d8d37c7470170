"""Fits one network's adjustment to verdicts on whole reviews.

A verdict does not say which sentence earned it, so a review judges a topic as surely as its best
sentence does. Every term has a Gaussian prior around no change, and any verdict may be a slip.
"""

from collections.abc import Callable
from typing import Final, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, softmax

from topicstars.reading.adjusting import Doubles, standings
from topicstars.reading.learned import Adjustment
from topicstars.reading.pieces import Floats, Ids
from topicstars.training.readings import Readings

# The priors' standard deviations, chosen on labelled domains other than the suites'.
_OWN_STANDING: Final = np.array([1.0, 0.17, 0.0])
_SHARED_STANDING: Final = np.array([0.6, 0.1, 0.9])
_MEANING: Final = 1.6
_OWN_STARS: Final = 0.1
_SHARED_STARS: Final = 0.2
# The ways in which stars can shift: towards praise, towards the middle, and towards the ends.
_LEANINGS: Final = np.array([[-1, -1, 0, 1, 1], [0, 0, 1.5, 0, 0], [1, -1, 0, -1, 1]])
_SIDES: Final = np.array([-1, -1, 0, 1, 1])
# The chances that a person adds a topic with no cause, overlooks one, or gives the wrong stars.
_ADDED: Final = 0.02
_OVERLOOKED: Final = 0.1
_MISRATED: Final = 0.05
# How closely the soft maximum over a review's sentences follows the best.
_SHARPNESS: Final = 4
_MOST_STEPS: Final = 200


class Verdicts(NamedTuple):
    """A row for each review that was read, and a column for each topic."""

    stars: Ids
    """0 if the review does not judge the topic."""
    weights: Doubles
    """0 if nothing is known."""
    reported_in: Ids
    """For each topic, the column that holds its verdicts. Merged topics share one."""


def fit_adjustment(
    readings: Readings, meaning: Doubles, verdicts: Verdicts, usual: Doubles, trust: float
) -> Adjustment:
    """`usual` is the mean meaning of the project's sentences. `trust` scales the result."""
    topics = len(verdicts.reported_in)
    cells = readings.owners[:, None] * topics + verdicts.reported_in
    standing = standings(readings.chances.presence[:, :topics])
    # What all sentences share would otherwise be a second, and far looser, bias.
    meaning = meaning - usual
    on_standing, on_meaning, shares = _fit_presence(standing, meaning, cells, verdicts)
    on_standing[:, 0] -= on_meaning @ usual
    on_stars = _fit_stars(readings.chances.stars[:, :topics], shares, cells, verdicts)
    return Adjustment(
        *((trust * part).astype(np.float32) for part in (on_standing, on_meaning, on_stars))
    )


def _fit_presence(
    standing: Doubles, meaning: Doubles, cells: Ids, verdicts: Verdicts
) -> tuple[Doubles, Doubles, Doubles]:
    """Give the weights of both kinds, and the share that each sentence has in its verdict."""
    is_judged, weights = verdicts.stars.ravel() > 0, verdicts.weights.ravel()

    def terms(shared: Doubles, own: Doubles, on_meaning: Doubles) -> tuple[Doubles, Doubles]:
        return shared * _SHARED_STANDING + own * _OWN_STANDING, on_meaning * _MEANING

    def pooled(on_standing: Doubles, on_meaning: Doubles, power: float) -> tuple[Doubles, Doubles]:
        shifts = np.einsum("stf,tf->st", standing, on_standing) + meaning @ on_meaning.T
        odds = np.exp(power * (standing[..., 1] + shifts).clip(-50, 50))
        totals = np.bincount(cells.ravel(), odds.ravel(), len(weights)) + 1e-300
        return expit(np.log(totals) / power), odds / totals[cells]

    def loss(*parts: Doubles) -> tuple[float, list[Doubles]]:
        chance, shares = pooled(*terms(*parts), _SHARPNESS)
        careful = 1 - _ADDED - _OVERLOOKED
        marked = _ADDED + careful * chance
        slopes = -weights * careful * chance * (1 - chance) / (marked - ~is_judged)
        by_logit = slopes[cells] * shares
        by_standing = np.einsum("stf,st->tf", standing, by_logit)
        return float(-weights @ np.log(np.where(is_judged, marked, 1 - marked))), [
            by_standing.sum(axis=0) * _SHARED_STANDING,
            by_standing * _OWN_STANDING,
            by_logit.T @ meaning * _MEANING,
        ]

    topics, kinds = standing.shape[1:]
    found = terms(*_most_probable(loss, (kinds,), (topics, kinds), (topics, meaning.shape[1])))
    return *found, pooled(*found, 1)[1]


def _fit_stars(stars: Floats, shares: Doubles, cells: Ids, verdicts: Verdicts) -> Doubles:
    """The side of 3 stars counts in full, and the very number for a part."""
    given, weights = verdicts.stars.ravel(), verdicts.weights.ravel()
    rows, topics = np.nonzero(given[cells] * weights[cells] * (shares > 0.01))
    own_cells, share = cells[rows, topics], shares[rows, topics]
    logits, wanted = np.log(stars[rows, topics] + 1e-6), given[own_cells, None] - 1
    credit = (_SIDES[wanted] == _SIDES) * np.where(np.arange(5) == wanted, 1, 0.5)

    def terms(shared: Doubles, own: Doubles) -> Doubles:
        shifts: Doubles = (shared * _SHARED_STARS + own * _OWN_STARS) @ _LEANINGS
        return shifts

    def loss(*parts: Doubles) -> tuple[float, list[Doubles]]:
        chances = softmax(logits + terms(*parts)[topics], axis=1)
        earned = (chances * credit).sum(axis=1)
        likelihood = _MISRATED + np.bincount(own_cells, share * earned, len(given))
        pull = share * (weights / likelihood)[own_cells]
        slopes = np.zeros((stars.shape[1], len(_LEANINGS)))
        by_logit = pull[:, None] * chances * (earned[:, None] - credit)
        np.add.at(slopes, topics, by_logit @ _LEANINGS.T)
        by_part = [slopes.sum(axis=0) * _SHARED_STARS, slopes * _OWN_STARS]
        return float(-weights @ np.log(likelihood / _MISRATED)), by_part

    return terms(*_most_probable(loss, (len(_LEANINGS),), (stars.shape[1], len(_LEANINGS))))


def _most_probable(
    loss: Callable[..., tuple[float, list[Doubles]]], *shapes: tuple[int, ...]
) -> list[Doubles]:
    """Minimise a loss, which also gives its gradients, over arrays with standard normal priors."""
    ends = np.cumsum([np.prod(shape) for shape in shapes])

    def parts(flat: Doubles) -> list[Doubles]:
        return list(map(np.reshape, np.split(flat, ends[:-1]), shapes))

    def with_prior(flat: Doubles) -> tuple[float, Doubles]:
        value, gradients = loss(*parts(flat))
        return value + float(flat @ flat) / 2, np.concatenate(gradients, axis=None) + flat

    options = {"maxiter": _MOST_STEPS, "ftol": 1e-7}
    found = minimize(with_prior, np.zeros(ends[-1]), jac=True, method="L-BFGS-B", options=options)
    return parts(found.x)
