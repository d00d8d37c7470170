"""The files of model versions, in GridFS."""

import asyncio

from gridfs.errors import CorruptGridFile, NoFile

from topicstars.errors import InvalidModel
from topicstars.model import Model
from topicstars_services.store.connection import Database, file_bucket


class ModelFiles:
    def __init__(self, database: Database) -> None:
        self._files = file_bucket(database, "model_files")

    async def fetch(self, version: str) -> bytes:
        """The model file, unchecked. Raises InvalidModel if it is missing or incomplete."""
        try:
            download = await self._files.open_download_stream_by_name(version)
            raw: bytes = await download.read()
        except (NoFile, CorruptGridFile):
            raise InvalidModel(_needs_import(version, "missing or incomplete")) from None
        return raw

    async def load(self, version: str) -> Model:
        return await open_stored(version, await self.fetch(version))

    async def keep(self, version: str, raw: bytes) -> None:
        """Store a file, unless a sound one is there."""
        try:
            await self.load(version)
        except InvalidModel:
            # Readers take the latest complete upload, so one that was cut short is never seen.
            await self._files.upload_from_stream(version, raw)


async def open_stored(version: str, raw: bytes) -> Model:
    """Open the file that is stored as `version`. Raises InvalidModel."""
    try:
        model = await asyncio.to_thread(Model.from_bytes, raw)
    except InvalidModel as error:
        raise InvalidModel(_needs_import(version, f"unreadable ({error})")) from None
    if model.stored_as != version:
        raise InvalidModel(_needs_import(version, f"that of model {model.stored_as}"))
    return model


def _needs_import(version: str, fault: str) -> str:
    return (
        f"the stored file of model {version} is {fault}: "
        "`topicstars models import` a copy, or activate another version"
    )
