"""Running a command against the configured database."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Concatenate, ParamSpec

from topicstars_services.cli.project_option import project_or_default
from topicstars_services.store.connection import Database, connect
from topicstars_services.store.projects import Projects
from topicstars_services.store.settings import MongoSettings

_Arguments = ParamSpec("_Arguments")


def connected(
    command: Callable[Concatenate[Database, _Arguments], Awaitable[None]],
) -> Callable[_Arguments, None]:
    """Makes a blocking command of a coroutine whose first argument is the chosen project."""

    def run(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> None:
        async def with_database() -> None:
            async with connect(MongoSettings()) as database:
                await command(await Projects(database).open(project_or_default()), *args, **kwargs)

        asyncio.run(with_database())

    return run
