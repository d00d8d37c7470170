"""The list of projects. The default one is always there, and has no entry."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from contextlib import suppress
from datetime import datetime
from typing import Any, Final

from pymongo.errors import ConnectionFailure, DuplicateKeyError
from typing_extensions import TypedDict

from topicstars.events import DEFAULT_PROJECT
from topicstars.project import (
    NAME_PATTERN,
    InvalidProject,
    State,
    UnknownProject,
    checked_name,
    is_deleted,
)
from topicstars_services.store.connection import Database, server_time

FORMAT: Final = 1
_POLL_SECONDS: Final = 1
_COLLECTION: Final = re.compile(rf"project\.(({NAME_PATTERN})\.\d+)\.")


class Cutoff(TypedDict):
    """Where each partition of `reviews.raw` ended when a project was deleted."""

    offsets: list[int]
    time_ms: int


class Project(TypedDict):
    """A deleted project keeps this entry, so that its reviews in Kafka stay out of a later one."""

    _id: str
    format: int
    generation: int
    state: State
    created_at: datetime
    cutoff: Cutoff | None


class Projects:
    def __init__(self, database: Database) -> None:
        self._default = database.of(DEFAULT_PROJECT, 0)
        self._entries = database.whole["projects"]

    async def entries(self) -> list[Project]:
        """By name, with the deleted ones."""
        return await self._entries.find().sort("_id").to_list(None)

    async def entry(self, name: str) -> Project | None:
        found: Project | None = await self._entries.find_one({"_id": name})
        return found

    async def live(self) -> list[Database]:
        """The default project, and then the others by name."""
        others = [self.database_of(e) for e in await self.entries() if e["state"] == "live"]
        return [self._default, *others]

    async def open(self, name: str) -> Database:
        """Raises InvalidProject."""
        if name == DEFAULT_PROJECT:
            return self._default
        entry = await self.entry(checked_name(name))
        if not entry or entry["state"] != "live":
            raise UnknownProject(name)
        return self.database_of(entry)

    def database_of(self, entry: Project) -> Database:
        return self._default.of(entry["_id"], entry["generation"])

    async def create(self, name: str) -> Database:
        """Raises InvalidProject."""
        earlier = await self.entry(checked_name(name))
        if earlier and earlier["state"] == "deleting":
            raise InvalidProject(
                f"deleting {name!r} was cut short: run `topicstars projects delete {name}` again"
            )
        entry: Project = {
            "_id": name,
            "format": FORMAT,
            "generation": earlier["generation"] + 1 if earlier else 1,
            "state": "live",
            "created_at": await server_time(self._default),
            "cutoff": earlier["cutoff"] if earlier else None,
        }
        if name != DEFAULT_PROJECT:
            with suppress(DuplicateKeyError):
                free = {"_id": name, "state": "deleted", "generation": entry["generation"] - 1}
                await self._entries.replace_one(free, entry, upsert=True)
                return self.database_of(entry)
        raise InvalidProject(f"the project {name!r} already exists")

    async def advance(self, entry: Project, **changes: Any) -> None:
        """Change an entry, unless another process has moved it on."""
        seen = {"_id": entry["_id"], "generation": entry["generation"], "state": entry["state"]}
        await self._entries.update_one(seen, {"$set": changes})

    async def drop_deleted(self) -> None:
        """Drop deleted projects' collections, with any that a late write has made again."""
        # Listed first, so that a project which is made meanwhile is not taken for a deleted one.
        names = await self._default.whole.list_collection_names()
        for name in await self.deleted_among(names):
            await self._default.whole.drop_collection(name)

    async def deleted_among(self, collections: Iterable[str]) -> list[str]:
        entries = {entry["_id"]: entry for entry in await self.entries()}
        return [
            name
            for name in collections
            if (match := _COLLECTION.match(name))
            and (entry := entries.get(match[2]))
            and is_deleted(match[1], entry["generation"], entry["state"])
        ]


async def for_each_project(
    database: Database,
    work: Callable[[Database], Coroutine[Any, Any, None]],
    tidy: Callable[[], Awaitable[None]] | None = None,
) -> None:
    """Run `work` for each project side by side, until this is cancelled or one of them raises.

    It starts for a project that is made later, and is cancelled for one that is deleted.
    `tidy` is called after every look at the list.
    """
    projects, running = Projects(database), {}
    live = [database.of(DEFAULT_PROJECT, 0)]

    async def run(project: Database) -> None:
        try:
            await work(project)
        except Exception:
            # Its collections may have been dropped under it.
            if project.project == DEFAULT_PROJECT or project in await projects.live():
                raise

    try:
        async with asyncio.TaskGroup() as tasks:
            while True:
                for project in live:
                    if project.label not in running:
                        running[project.label] = tasks.create_task(run(project))
                for label in running.keys() - {project.label for project in live}:
                    running.pop(label).cancel()
                with suppress(ConnectionFailure):
                    latest = await projects.live()
                    if latest != live:
                        live = latest
                        continue
                    if tidy:
                        await tidy()
                await asyncio.sleep(_POLL_SECONDS)
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
