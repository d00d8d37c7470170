"""Where MongoDB is."""

from pydantic import Field

from topicstars_services.settings import Settings


class MongoSettings(Settings):
    mongo: str = Field(
        "mongodb://127.0.0.1:27017",
        repr=False,
        description="MongoDB's connection string, with any password and TLS options.",
    )
    database: str | None = Field(
        None,
        description="The database. By default, the one in the connection string, or `topicstars`.",
    )
    mongo_timeout_seconds: float = Field(
        5, gt=0, description="How long an operation waits for a MongoDB server to appear."
    )
