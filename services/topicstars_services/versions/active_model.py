"""The active model, for a process that rates a few texts by itself."""

import asyncio

from topicstars.errors import Unavailable
from topicstars.model import Model
from topicstars_services.store.connection import Database
from topicstars_services.store.registry import Registry


class ActiveModel:
    def __init__(self, database: Database) -> None:
        self._registry = Registry(database)
        self._model: Model | None = None
        self._loading = asyncio.Lock()

    async def get(self) -> Model:
        """Loads a version once. Raises Unavailable while there is none."""
        if not (active := await self._registry.active()):
            raise Unavailable("No model is active yet, so nothing can be rated.")
        async with self._loading:
            if not self._model or self._model.stored_as != active["version"]:
                self._model = await self._registry.load(active["version"])
            return self._model
