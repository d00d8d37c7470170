"""One backend for each project, for as long as the project exists."""

import asyncio
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from typing import Final

from topicstars.errors import NotFound, Unavailable
from topicstars.events import DEFAULT_PROJECT
from topicstars.project import InvalidProject
from topicstars_services.following.files import folder_of, remove_deleted
from topicstars_services.monitoring.health import Health
from topicstars_services.settings import KafkaSettings
from topicstars_services.store.connection import Database
from topicstars_services.store.projects import Projects, for_each_project
from topicstars_services.web.backend import Backend

_OPENING_SECONDS: Final = 5


class Backends:
    def __init__(self, database: Database, kafka: KafkaSettings, cache: Path) -> None:
        self._database, self._kafka, self._cache = database, kafka, cache
        self._open: dict[str, Backend] = {}
        self._opened = asyncio.Condition()

    @property
    def names(self) -> list[str]:
        """The default project first."""
        names = {backend.database.project for backend in self._open.values()}
        return [DEFAULT_PROJECT, *sorted(names - {DEFAULT_PROJECT})]

    async def of(self, name: str) -> Backend:
        """Asks MongoDB, so that a project is there as soon as it is made, and gone when deleted."""
        try:
            label = (await Projects(self._database).open(name)).label
        except InvalidProject:
            raise NotFound(f"There is no project {name!r}.") from None
        try:
            async with asyncio.timeout(_OPENING_SECONDS), self._opened:
                await self._opened.wait_for(lambda: label in self._open)
                return self._open[label]
        except TimeoutError:
            raise Unavailable("The project is being opened.") from None

    async def follow(self, health: Health) -> None:
        """Runs until it is cancelled."""

        async def serve(database: Database) -> None:
            async with AsyncExitStack() as resources:
                backend = Backend(database, self._kafka, self._cache, resources)
                async with self._opened:
                    self._open[database.label] = backend
                    self._opened.notify_all()
                resources.callback(self._open.pop, database.label)
                # One project's first load must not make the service unready for the others.
                is_default = database.project == DEFAULT_PROJECT
                await backend.follow(health if is_default else Health())

        tidy = partial(remove_deleted, self._database, folder_of(self._cache, "web"))
        await for_each_project(self._database, serve, tidy)
