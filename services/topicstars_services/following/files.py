"""Where a follower keeps its store. DuckDB lets only one process have a file open."""

from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Final
from urllib.parse import quote

from filelock import BaseFileLock, FileLock, Timeout

from topicstars_services.settings import InvalidSettings

_PRIVATE: Final = 0o700


def claim_file(folder: Path, name: str) -> tuple[Path, BaseFileLock]:
    """Take the first file of this name that no other process has, as replicas may share a disk."""
    try:
        folder.mkdir(_PRIVATE, parents=True, exist_ok=True)
        for replica in count():
            path = folder / f"{quote(name, safe='')}.{replica}.duckdb"
            lock = FileLock(path.with_suffix(".lock"), thread_local=False)
            with suppress(Timeout):
                lock.acquire(blocking=False)
                break
    except OSError as error:
        raise InvalidSettings(
            f"cannot write in {folder}: {error.strerror}. Change TOPICSTARS_MODEL_CACHE"
        ) from None
    return path, lock
