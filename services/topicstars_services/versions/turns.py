"""How projects share one trainer and one stream, so that none holds up another."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

# Each takes a core and its own memory.
_TRAININGS_AT_ONCE: Final = 2


class Turns:
    """Work towards a first model or a first rating never waits for work that replaces one."""

    def __init__(self) -> None:
        # Held for one batch at a time, which the projects get in the order of their asking.
        self.first_ratings, self.reratings = asyncio.Lock(), asyncio.Lock()
        self._trainings: list[bool] = []

    def may_train(self, *, is_first: bool) -> bool:
        return len(self._trainings) < _TRAININGS_AT_ONCE and (is_first or all(self._trainings))

    @contextmanager
    def training(self, *, is_first: bool) -> Iterator[None]:
        self._trainings.append(is_first)
        try:
            yield
        finally:
            self._trainings.remove(is_first)
