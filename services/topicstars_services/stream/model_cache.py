"""Model files on a worker's disk, so that it can start and work while MongoDB is down."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Final

import structlog

from topicstars.atomic import replacing
from topicstars.errors import InvalidModel
from topicstars.model import Model
from topicstars_services.store.registry import Registry, open_stored
from topicstars_services.stream.retrying import keep_trying

_FILES_KEPT: Final = 10

log = structlog.get_logger()


@dataclass(frozen=True)
class ModelCache:
    folder: Path
    registry: Registry

    async def load(self, version: str) -> Model:
        """Tries for ever: a missing or damaged file, or MongoDB, may yet be mended."""
        ready = partial(self._ready_model, version)
        return await keep_trying(ready, Exception, "load the model", version=version)

    async def _ready_model(self, version: str) -> Model:
        model = await self._load_once(version)
        await asyncio.to_thread(attrgetter("engine"), model)
        return model

    async def _load_once(self, version: str) -> Model:
        path = self.folder / f"{version}.model"
        with suppress(OSError, InvalidModel):
            return await open_stored(version, await asyncio.to_thread(path.read_bytes))
        raw = await self.registry.fetch(version)
        model = await open_stored(version, raw)
        try:
            await asyncio.to_thread(self._keep, raw, path)
        except OSError:
            log.warning("cannot cache the model; check TOPICSTARS_MODEL_CACHE", exc_info=True)
        return model

    def _keep(self, raw: bytes, path: Path) -> None:
        """Keeps the stored bytes, since an upgraded model would be saved as another version."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            draft.write_bytes(raw)
        # Only files named as we name them, in case the folder holds a user's own models too.
        ours = self.folder.glob("[0-9a-f]" * len(path.stem) + ".model")
        for old in sorted(ours, key=lambda file: file.stat().st_mtime)[:-_FILES_KEPT]:
            old.unlink(missing_ok=True)
