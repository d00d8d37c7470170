"""DuckDB itself: one instance a process, so that all its stores share one budget of memory."""

from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Final
from uuid import uuid4

import duckdb

# What DuckDB raises when a file's bytes are not what it wrote.
DAMAGE: Final = (
    duckdb.IOException,
    duckdb.FatalException,
    duckdb.InternalException,
    duckdb.SerializationException,
)
_MEMORY: Final = "300MB"
_MOST_THREADS: Final = 4

_instances: list[duckdb.DuckDBPyConnection] = []
_starting = Lock()


def connection(spill_folder: Path) -> duckdb.DuckDBPyConnection:
    """Connect to the instance. The first call says where it may put what exceeds its memory."""
    with _starting:
        # A fatal error leaves an instance refusing everything, so another takes its place.
        with suppress(IndexError, duckdb.FatalException):
            return _instances[0].cursor().execute("SELECT 1")
        _instances[:] = [_start(spill_folder)]
        return _instances[0].cursor()


def _start(spill_folder: Path) -> duckdb.DuckDBPyConnection:
    instance = duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
            "memory_limit": _MEMORY,
            "allocator_flush_threshold": "16MB",
            "allocator_bulk_deallocation_flush_threshold": "16MB",
            "temp_directory": str(spill_folder / f"topicstars-spill-{uuid4().hex}"),
        }
    )
    # Each thread needs memory of its own, which many cores would use up.
    [(cores,)] = instance.execute("SELECT current_setting('threads')").fetchall()
    instance.execute(f"SET threads = {min(cores, _MOST_THREADS)}")
    return instance
