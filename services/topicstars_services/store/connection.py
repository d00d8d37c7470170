"""The connection to MongoDB. No other module imports motor, so its successor changes only this."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime
from typing import Any, Final, TypeAlias

from motor.motor_asyncio import AsyncIOMotorClient, AsyncIOMotorDatabase, AsyncIOMotorGridFSBucket
from pymongo.errors import ConfigurationError, ConnectionFailure, InvalidName, OperationFailure

from topicstars.errors import TopicstarsError
from topicstars_services.store.settings import MongoSettings

Database: TypeAlias = AsyncIOMotorDatabase[Any]

# MongoDB's error codes Unauthorized and AuthenticationFailed.
_ACCESS_DENIED: Final = (13, 18)


class StoreUnavailable(TopicstarsError):
    pass


@asynccontextmanager
async def connect(settings: MongoSettings) -> AsyncIterator[Database]:
    """Open the database. Nothing is sent until it is used, so MongoDB may still be down.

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
        yield database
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
    return AsyncIOMotorGridFSBucket(database, name)


async def server_time(database: Database) -> datetime:
    """The one clock that all workers share."""
    # Unlike a query, a command ignores the client's `tz_aware` unless it is given the options.
    reply = await database.command("hello", codec_options=database.codec_options)
    now: datetime = reply["localTime"]
    return now
