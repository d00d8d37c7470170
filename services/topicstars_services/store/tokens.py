"""The web service's tokens, which may be limited to a project or to reading, as hashes."""

import secrets
from datetime import datetime
from hashlib import sha256
from typing import Final

from typing_extensions import TypedDict

from topicstars.errors import TopicstarsError
from topicstars_services.store.connection import Database, server_time

FORMAT: Final = 1
PREFIX: Final = "topicstars_"
_COLLECTION: Final = "tokens"
_SHOWN: Final = {"_id": False, "format": False}


class UnknownToken(TopicstarsError):
    pass


class Token(TypedDict):
    """`label` is that of `project`, so a later project of that name is not opened by it."""

    id: str
    project: str | None
    label: str | None
    read_only: bool
    note: str
    created_at: datetime


class Tokens:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._tokens = database.whole[_COLLECTION]

    async def create(
        self, project: Database | None, *, read_only: bool, note: str = ""
    ) -> tuple[str, Token]:
        """Give the secret, which cannot be had again. With no project, it opens them all."""
        secret = PREFIX + secrets.token_urlsafe(32)
        token: Token = {
            "id": secrets.token_hex(4),
            "project": project.project if project else None,
            "label": project.label if project else None,
            "read_only": read_only,
            "note": note,
            "created_at": await server_time(self._database),
        }
        await self._tokens.insert_one({"_id": _hash(secret.encode()), "format": FORMAT, **token})
        return secret, token

    async def find(self, secret: bytes) -> Token | None:
        found: Token | None = await self._tokens.find_one({"_id": _hash(secret)}, _SHOWN)
        return found

    async def all(self) -> list[Token]:
        """Oldest first."""
        return await self._tokens.find({}, _SHOWN, sort=[("created_at", 1)]).to_list(None)

    async def revoke(self, token_id: str) -> None:
        if not (await self._tokens.delete_many({"id": token_id})).deleted_count:
            raise UnknownToken("no token has that id: see `topicstars tokens list`")

    async def revoke_for(self, project: Database) -> None:
        await self._tokens.delete_many({"label": project.label})


def _hash(secret: bytes) -> str:
    return sha256(secret).hexdigest()
