"""A child process that logs to a file and never outlives us."""

import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Final

# Waits for its input to close, which happens however we die, then ends the child's group.
_WATCHDOG: Final = ("sh", "-c", 'read -r _; kill -TERM "-$0"')
_LAST_LINE_BYTES: Final = 20_000


class Process:
    def __init__(
        self,
        name: str,
        command: Sequence[str | Path],
        log: Path,
        env: Mapping[str, str] | None = None,
    ) -> None:
        self.name = name
        self.log = log
        self._command = command
        self._env = env
        self._child: subprocess.Popen[bytes] | None = None
        self._watchdog: subprocess.Popen[bytes] | None = None

    @property
    def pid(self) -> int | None:
        return self._child.pid if self._child else None

    @property
    def running(self) -> bool:
        return self._child is not None and self._child.poll() is None

    def start(self) -> None:
        """It gets a session of its own, so Ctrl-C reaches us alone and we choose the order."""
        self.stop()
        self.log.parent.mkdir(parents=True, exist_ok=True)
        with self.log.open("ab") as log:
            self._child = subprocess.Popen(
                self._command,
                env=self._env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self._watchdog = subprocess.Popen(
            [*_WATCHDOG, str(self._child.pid)],
            stdin=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def ask_to_stop(self) -> None:
        if self._child:
            self._child.terminate()

    def stop(self, grace: float = 30) -> None:
        """Block until it has gone: SIGTERM, then SIGKILL after `grace` seconds."""
        self.ask_to_stop()
        self.finish(grace)

    def finish(self, grace: float) -> None:
        """Wait up to `grace` seconds for it to end, then kill all that is left of it."""
        if not self._child:
            return
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(grace)
        # For a group with nothing left alive, macOS raises the second.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._child.pid, signal.SIGKILL)
        self._child.wait()
        if self._watchdog:
            self._watchdog.kill()
            self._watchdog.communicate()
        self._child = self._watchdog = None

    def last_words(self) -> str:
        """The log's last line, which most often says why the process ended."""
        with self.log.open("rb") as log:
            log.seek(max(0, self.log.stat().st_size - _LAST_LINE_BYTES))
            return log.read().decode(errors="replace").strip().rpartition("\n")[2]
