"""Lets any number of threads use a file, or one replace it."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Condition, Lock


class Gate:
    """A thread must not enter twice: it would wait for a closer that waits for it."""

    def __init__(self) -> None:
        self._entrance = Lock()
        self._left = Condition()
        self._inside = 0

    @contextmanager
    def entered(self) -> Iterator[None]:
        with self._entrance, self._left:
            self._inside += 1
        try:
            yield
        finally:
            with self._left:
                self._inside -= 1
                self._left.notify()

    @contextmanager
    def closed(self) -> Iterator[None]:
        """Keep newcomers out, and wait for those inside to leave."""
        with self._entrance, self._left:
            self._left.wait_for(lambda: not self._inside)
            yield
