"""Where a follower keeps its store. DuckDB lets only one process have a file open."""

import asyncio
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Final
from urllib.parse import quote

from filelock import BaseFileLock, FileLock, Timeout

from topicstars_services.settings import InvalidSettings
from topicstars_services.store.connection import Database
from topicstars_services.store.projects import Projects

_PRIVATE: Final = 0o700


def folder_of(cache: Path, service: str) -> Path:
    return cache / "analytics" / service


async def remove_deleted(database: Database, folder: Path) -> None:
    """Remove the files of deleted projects, also of one that went while no follower ran."""
    # A file is named after its collection. Deployments with other databases may share the folder.
    ours = f"{quote(database.whole.name, safe='')}."
    files = await asyncio.to_thread(lambda: list(folder.glob(f"{ours}project.*")))
    by_name = {file.name.removeprefix(ours): file for file in files}
    for name in await Projects(database).deleted_among(by_name) if files else ():
        by_name[name].unlink(missing_ok=True)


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
