"""Lets one trainer or alerter work at a time. The lease of a killed one runs out by itself."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import timedelta
from typing import Final
from uuid import uuid4

from pymongo.errors import ConnectionFailure, DuplicateKeyError

from topicstars_services.store.connection import Database, server_time

_RETRY_SECONDS: Final = 0.5


class Lease:
    def __init__(self, database: Database, seconds: float, service: str = "trainer") -> None:
        self._database = database
        self._state = database["state"]
        self._seconds = seconds
        self._mine = {"_id": f"{service}_lease", "holder": uuid4().hex}

    @asynccontextmanager
    async def held(self) -> AsyncIterator[None]:
        """Waits for the lease, and keeps it through the block unless this process stalls."""
        while not await self.renew():  # noqa: ASYNC110
            await asyncio.sleep(_RETRY_SECONDS)
        heartbeat = asyncio.create_task(self._keep())
        try:
            yield
        finally:
            heartbeat.cancel()
            with suppress(ConnectionFailure):
                await self._state.delete_one(self._mine)

    async def renew(self) -> bool:
        """False while another process has it."""
        now = await server_time(self._database)
        try:
            await self._state.replace_one(
                {"_id": self._mine["_id"], "$or": [self._mine, {"expires_at": {"$lt": now}}]},
                {**self._mine, "expires_at": now + timedelta(seconds=self._seconds)},
                upsert=True,
            )
        except DuplicateKeyError:
            return False
        return True

    async def _keep(self) -> None:
        while True:
            await asyncio.sleep(self._seconds / 4)
            with suppress(ConnectionFailure):
                await self.renew()
