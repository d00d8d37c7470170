"""Progress on standard error: a bar in a terminal, and plain lines in a log."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

from rich.console import Console
from rich.progress import Progress, TimeElapsedColumn

_LINES_A_STEP: Final = 10
_ROWS_A_LINE: Final = 10_000


class Steps:
    def __init__(self, bar: Progress) -> None:
        self._bar = bar
        self._task = bar.add_task("Starting", total=None)
        self._done = self._total = 0

    def start(self, step: str, total: int = 0) -> None:
        self._done, self._total = 0, total
        self._bar.remove_task(self._task)
        self._task = self._bar.add_task(step, total=total or None)
        self._log(step)

    def advance(self, rows: int) -> None:
        interval = max(self._total // _LINES_A_STEP, _ROWS_A_LINE)
        if (self._done + rows) // interval > self._done // interval:
            self._log(f"  {self._done + rows:,} of {self._total:,}")
        self._done += rows
        self._bar.advance(self._task, rows)

    def _log(self, line: str) -> None:
        if self._bar.disable:
            self._bar.console.print(line, markup=False, highlight=False)


@contextmanager
def showing_steps() -> Iterator[Steps]:
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), TimeElapsedColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        yield Steps(bar)
