"""The connection to MongoDB. No other module imports motor, so its successor changes only this."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Final

from motor.motor_asyncio import (
    AsyncIOMotorClient,
    AsyncIOMotorCollection,
    AsyncIOMotorDatabase,
    AsyncIOMotorGridFSBucket,
)
from pymongo.errors import ConfigurationError, ConnectionFailure, InvalidName, OperationFailure

from topicstars.errors import TopicstarsError
from topicstars.events import DEFAULT_PROJECT
from topicstars.project import label_of
from topicstars_services.store.settings import MongoSettings

# MongoDB's error codes Unauthorized and AuthenticationFailed.
_ACCESS_DENIED: Final = (13, 18)


class StoreUnavailable(TopicstarsError):
    pass


@dataclass(frozen=True)
class Database:
    """One project's collections. `whole` holds every project's, and those that they share.

    A name that is deleted and used again has a new `generation`, so it inherits no late write.
    """

    whole: AsyncIOMotorDatabase[Any]
    project: str = DEFAULT_PROJECT
    generation: int = 0

    def __getitem__(self, collection: str) -> AsyncIOMotorCollection[Any]:
        return self.whole[self.prefix + collection]

    @property
    def label(self) -> str:
        """Names what is kept of the project elsewhere, such as a file."""
        return label_of(self.project, self.generation)

    @property
    def prefix(self) -> str:
        return "" if self.project == DEFAULT_PROJECT else f"project.{self.label}."

    def of(self, project: str, generation: int) -> "Database":
        return Database(self.whole, project, generation)


@asynccontextmanager
async def connect(settings: MongoSettings) -> AsyncIterator[Database]:
    """Open the default project. Nothing is sent until it is used, so MongoDB may still be down.

    A lost connection or refused password that the block does not handle leaves it as
    StoreUnavailable.
    """
    try:
        # A write is acknowledged to Kafka next, so it must outlive a crash of the server.
        client: AsyncIOMotorClient[Any] = AsyncIOMotorClient(
            settings.mongo,
            w="majority",
            tz_aware=True,
            appname="topicstars",
            serverSelectionTimeoutMS=round(settings.mongo_timeout_seconds * 1000),
        )
        name = settings.database
        database = client[name] if name else client.get_default_database("topicstars")
    except (ConfigurationError, InvalidName, ValueError) as error:
        raise StoreUnavailable(f"check TOPICSTARS_MONGO and TOPICSTARS_DATABASE: {error}") from None
    try:
        yield Database(database)
    except ConnectionFailure as error:
        servers = client.delegate.topology_description.server_descriptions()
        addresses = ", ".join(f"{host}:{port}" for host, port in servers)
        raise StoreUnavailable(
            f"MongoDB does not answer at {addresses}: run `topicstars up`, or set TOPICSTARS_MONGO"
        ) from error
    except OperationFailure as error:
        if error.code not in _ACCESS_DENIED:
            raise
        raise StoreUnavailable(
            f"MongoDB denies access to {database.name!r}: check the user in TOPICSTARS_MONGO"
        ) from None
    finally:
        client.close()


def file_bucket(database: Database, name: str) -> AsyncIOMotorGridFSBucket:
    return AsyncIOMotorGridFSBucket(database.whole, database.prefix + name)


async def server_time(database: Database) -> datetime:
    """The one clock that all workers share."""
    # Unlike a query, a command ignores the client's `tz_aware` unless it is given the options.
    reply = await database.whole.command("hello", codec_options=database.whole.codec_options)
    now: datetime = reply["localTime"]
    return now
