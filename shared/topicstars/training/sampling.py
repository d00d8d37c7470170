"""Chooses reviews by a hash of their id: evenly over items and dates, whatever their order."""

import heapq
from collections.abc import Iterable
from hashlib import blake2b
from typing import Final

from topicstars.events import Review

_HELD_BACK_ONE_IN: Final = 20


def sample_rank(review_id: str) -> int:
    """A sample of n reviews is the n of lowest rank. It fits a signed 64-bit integer."""
    return int.from_bytes(blake2b(review_id.encode(), digest_size=8).digest()) >> 1


def is_held_back(review_id: str) -> bool:
    """Whether the trainer keeps this review for comparing versions."""
    return sample_rank(review_id) % _HELD_BACK_ONE_IN == 0


def sample_reviews(reviews: Iterable[Review], size: int) -> list[Review]:
    with_text = (review for review in reviews if review["text"].strip())
    return heapq.nsmallest(size, with_text, key=lambda r: (sample_rank(r["review_id"]), r["text"]))
