"""The numbers of every review in columns, a row a review, with no text."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from typing import Any, Final, Literal

import numpy as np
from numpy.typing import NDArray

from topicstars.events import Rated, Status
from topicstars.ordering import Arrival, edit_revision, sequence

Mask = NDArray[np.bool_]
Rows = NDArray[np.intp]
State = Literal[Status, "waiting"]

# Rows not yet used are zeros, so they read as erased.
_STATES: Final[tuple[State, ...]] = (
    "deleted",
    "waiting",
    "rated",
    "no_opinion",
    "skipped",
    "unsupported_language",
)
_SEQUENCE_WIDTH: Final = len(sequence(edit_revision(Arrival()), 0))
_FIRST_CAPACITY: Final = 1024


class Codes:
    """Numbers names from 0, in order of first sight."""

    def __init__(self, *first: str) -> None:
        self.names = list(first)
        self._codes = {name: code for code, name in enumerate(first)}

    def __len__(self) -> int:
        return len(self.names)

    def find(self, name: str) -> int | None:
        return self._codes.get(name)

    def add(self, name: str) -> int:
        code = self._codes.setdefault(name, len(self.names))
        if code == len(self.names):
            self.names.append(name)
        return code


class Table:
    """Keeps each review's result with the highest sequence. In every column, 0 means none."""

    def __init__(self) -> None:
        self.reviews = Codes()
        self.items = Codes("")
        self.versions = Codes("")
        self.item = np.zeros(_FIRST_CAPACITY, np.int32)
        self.version = np.zeros(_FIRST_CAPACITY, np.int32)
        self.day = np.zeros(_FIRST_CAPACITY, np.int32)
        self.overall = np.zeros(_FIRST_CAPACITY, np.int8)
        self._state = np.zeros(_FIRST_CAPACITY, np.int8)
        self._sequence = np.zeros(_FIRST_CAPACITY, f"S{_SEQUENCE_WIDTH}")
        self._stars: defaultdict[str, NDArray[np.int8]] = defaultdict(
            lambda: np.zeros_like(self.overall)
        )

    def is_news(self, review_id: str, sequence: str) -> bool:
        row = self.reviews.find(review_id)
        return row is None or bool(self._sequence[row] < sequence.encode())

    def sequence_of(self, review_id: str) -> str | None:
        row = self.reviews.find(review_id)
        return None if row is None else str(self._sequence[row].decode())

    def add(self, event: Rated) -> int:
        """Takes an event that `is_news`, and returns the review's row."""
        row = self.clear(event["review_id"], event["sequence"], event["status"])
        if created_at := event["created_at"]:
            self.day[row] = date.fromisoformat(created_at[:10]).toordinal()
        self.item[row] = self.items.add(event["item_id"] or "")
        self.version[row] = self.versions.add(event["model_version"] or "")
        self.overall[row] = whole_stars(event["overall"])
        for rating in event["ratings"]:
            self._stars[rating["topic"]][row] = rating["stars"]
        return row

    def clear(self, review_id: str, sequence: str, state: State) -> int:
        """Forgets what was known of a review, and returns its row."""
        row = self.reviews.add(review_id)
        if row == len(self.day):
            self._grow()
        if self._state[row]:
            self.item[row] = self.version[row] = self.day[row] = 0
            for column in (self.overall, *self._stars.values()):
                column[row] = 0
        self._state[row] = _STATES.index(state)
        self._sequence[row] = sequence.encode()
        return row

    def having(self, state: State) -> Mask:
        mask: Mask = self._state == _STATES.index(state)
        return mask

    def of_item(self, item_id: str) -> Mask:
        mask: Mask = self.item == (self.items.find(item_id) or -1)
        return mask

    def stars(self, topics: Iterable[str]) -> NDArray[np.int8]:
        """A review that rates several of these topics gets their mean, so it counts once."""
        columns = [self._stars[topic] for topic in topics]
        if len(columns) == 1:
            return columns[0]
        means = np.sum(columns, axis=0) / np.maximum(np.count_nonzero(columns, axis=0), 1)
        stars: NDArray[np.int8] = (means + 0.5).astype(np.int8)
        return stars

    def _grow(self) -> None:
        self.item, self.version, self.day = map(_grown, (self.item, self.version, self.day))
        self.overall, self._state = map(_grown, (self.overall, self._state))
        self._sequence = _grown(self._sequence)
        self._stars.update({topic: _grown(column) for topic, column in self._stars.items()})


def whole_stars(score: float | None) -> int:
    return 0 if score is None else max(1, int(score + 0.5))


def _grown(column: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([column, np.zeros(len(column) // 2, column.dtype)])
