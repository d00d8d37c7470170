"""The part of the reviews to check that is drawn by lot, and its place among the rest."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Final, TypeVar

from topicstars.training.sampling import sample_rank

LOT_ONE_IN: Final = 5
POOL: Final = 2_000
"""The reviews that would teach most are chosen from this many."""

T = TypeVar("T")


def is_in_lot(review_id: str) -> bool:
    """Say whether a review is offered only by lot, in order of rank, and never for what it teaches.

    So the id alone tells how an offered review was chosen, and the choosing cannot skew the draw.
    """
    return sample_rank(review_id) % LOT_ONE_IN == 0


def mixed(drawn: Iterable[T], chosen: Iterable[T], done: int = 0) -> Iterator[T]:
    """Hide one drawn review among each five. `done` reviews came before the first."""
    by_lot, by_choice = deque(drawn), deque(chosen)
    for turn in count(done):
        group, place = divmod(turn, LOT_ONE_IN)
        is_lot = place == sample_rank(f"turn {group}") % LOT_ONE_IN
        if not (source := (by_lot if is_lot else by_choice) or by_lot or by_choice):
            return
        yield source.popleft()
