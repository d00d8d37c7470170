"""Keeps processes running, and pauses longer before each restart of one that keeps failing."""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Final

from topicstars_services.local.process import Process
from topicstars_services.local.servers import ServerFailed

_POLL_SECONDS: Final = 0.2
_LONGEST_PAUSE_SECONDS: Final = 30
_STEADY_SECONDS: Final = 60


@dataclass
class _Watched:
    process: Process
    started_at: float
    pause: int = 0
    restart_at: float | None = None


class Supervisor:
    def __init__(self, running: Iterable[Process], report: Callable[[str], None]) -> None:
        self._watched = [_Watched(process, time.monotonic()) for process in running]
        self._report = report

    def watch(self, until: Callable[[], bool] = lambda: False) -> None:
        """Block, restarting whatever ends."""
        while not until():
            for watched in self._watched:
                if not watched.process.running:
                    self._revive(watched)
            time.sleep(_POLL_SECONDS)

    def _revive(self, watched: _Watched) -> None:
        process, now = watched.process, time.monotonic()
        if watched.restart_at is None:
            if now - watched.started_at > _STEADY_SECONDS:
                watched.pause = 0
            watched.pause = min(2 * watched.pause or 1, _LONGEST_PAUSE_SECONDS)
            watched.restart_at = now + watched.pause
            self._report(
                f"{process.name} ended; restarting it in {watched.pause} s. "
                f"{process.log} ends with: {process.last_words():.300}"
            )
        elif now >= watched.restart_at:
            watched.started_at, watched.restart_at = now, None
            # A server that fails to start is found ended at the next look, like any other.
            with suppress(ServerFailed):
                process.start()


def stop_together(processes: Sequence[Process], grace: float) -> None:
    """Block until all have gone. They share the `grace` seconds between SIGTERM and SIGKILL."""
    deadline = time.monotonic() + grace
    for process in processes:
        process.ask_to_stop()
    for process in processes:
        process.finish(max(0, deadline - time.monotonic()))
