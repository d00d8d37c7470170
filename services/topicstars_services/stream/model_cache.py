"""Model files on a worker's disk, so that it can start and work while MongoDB is down."""

import asyncio
import shutil
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Final

import structlog

from topicstars.atomic import replacing
from topicstars.errors import InvalidModel
from topicstars.events import DEFAULT_PROJECT
from topicstars.model import Model
from topicstars.project import from_label
from topicstars_services.store.connection import Database
from topicstars_services.store.model_files import ModelFiles, open_stored
from topicstars_services.stream.retrying import keep_trying

_FILES_KEPT: Final = 10
_PROJECTS: Final = "projects"

log = structlog.get_logger()


@dataclass(frozen=True)
class ModelCache:
    """Each project but the default one has a folder of its own, named by its label."""

    folder: Path
    database: Database

    async def load(self, label: str, version: str, failing: AbstractContextManager[None]) -> Model:
        """Tries for ever: a missing or damaged file, or MongoDB, may yet be mended."""
        ready = partial(self._ready_model, label, version)
        return await keep_trying(
            ready,
            Exception,
            "load the model",
            failing,
            project=from_label(label)[0],
            version=version,
        )

    def discard(self, is_deleted: Callable[[str], bool]) -> None:
        """Remove the files of deleted projects."""
        for folder in self.folder.glob(f"{_PROJECTS}/*"):
            if is_deleted(folder.name):
                shutil.rmtree(folder, ignore_errors=True)

    async def _ready_model(self, label: str, version: str) -> Model:
        model = await self._load_once(label, version)
        await asyncio.to_thread(attrgetter("engine"), model)
        return model

    async def _load_once(self, label: str, version: str) -> Model:
        folder = self.folder if label == DEFAULT_PROJECT else self.folder / _PROJECTS / label
        path = folder / f"{version}.model"
        with suppress(OSError, InvalidModel):
            return await open_stored(version, await asyncio.to_thread(path.read_bytes))
        raw = await ModelFiles(self.database.of(*from_label(label))).fetch(version)
        model = await open_stored(version, raw)
        try:
            await asyncio.to_thread(self._keep, raw, path)
        except OSError:
            log.warning("cannot cache the model; check TOPICSTARS_MODEL_CACHE", exc_info=True)
        return model

    def _keep(self, raw: bytes, path: Path) -> None:
        """Keeps the stored bytes, since an upgraded model would be saved as another version."""
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            draft.write_bytes(raw)
        # Only files named as we name them, in case the folder holds a user's own models too.
        ours = path.parent.glob("[0-9a-f]" * len(path.stem) + ".model")
        for old in sorted(ours, key=lambda file: file.stat().st_mtime)[:-_FILES_KEPT]:
            old.unlink(missing_ok=True)
