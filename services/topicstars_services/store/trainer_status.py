"""What the trainer is doing or waiting for, as `status` and the dashboard show it."""

from datetime import datetime
from typing import Final, Literal

from typing_extensions import TypedDict

from topicstars_services.store.connection import Database

FORMAT: Final = 1
_STATUS: Final = "trainer_status"

State = Literal["waiting", "training", "idle", "held", "failed"]


class TrainerStatus(TypedDict):
    """`message` is for users, such as "waiting for 200 reviews to train on; 37 are stored"."""

    state: State
    message: str
    updated_at: datetime


async def read_trainer_status(database: Database) -> TrainerStatus | None:
    """None if no trainer has run yet."""
    status: TrainerStatus | None = await database["state"].find_one(
        {"_id": _STATUS}, {"_id": False, "format": False}
    )
    return status


async def write_trainer_status(database: Database, state: State, message: str) -> None:
    await database["state"].update_one(
        {"_id": _STATUS},
        {
            "$set": {"format": FORMAT, "state": state, "message": message},
            "$currentDate": {"updated_at": True},
        },
        upsert=True,
    )
