"""The model versions, and which of them is active.

A version's file is in GridFS and its description in `models`. One document names the active
version. It changes by compare-and-set, so activation numbers only rise and none is used twice.
Workers learn of a change from `versions.announcing`.
"""

from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any, Final, Literal

from pymongo.errors import DuplicateKeyError
from typing_extensions import TypedDict

from topicstars.errors import InvalidModel, TopicstarsError
from topicstars.method import Effort
from topicstars.model import Model
from topicstars_services.store.connection import Database, server_time
from topicstars_services.store.model_files import ModelFiles
from topicstars_services.store.versions import Origin, Version, description_of, editable_in

FORMAT: Final = 1
_ACTIVE: Final = "active"
_SETTING: Final = "model_setting"
_MOST_RETURNS: Final = 200
_INSTANT: Final = timedelta(milliseconds=1)
# The versions that were seen to open as themselves, so that no poll reads a file again.
_UP_TO_DATE: Final[set[str]] = set()

Hold = Literal["rollback", "setting"]

HOLDS: Final[Mapping[Hold, str]] = {
    "rollback": "a rollback holds the active version, until `topicstars models lift`",
    "setting": "TOPICSTARS_MODEL holds the active version, so there is no retraining",
}


class UnknownVersion(TopicstarsError):
    pass


class Return(TypedDict):
    """A return to a version that had served before: an undone edit, a rollback or its end."""

    version: str
    replaced: str
    at: datetime


class Active(TypedDict):
    """While there is a `hold`, the trainer leaves this version in place."""

    version: str
    activation: int
    activated_at: datetime
    hold: Hold | None


class Registry:
    def __init__(self, database: Database) -> None:
        self.database = database
        self._versions = database["models"]
        self._state = database["state"]
        self._files = ModelFiles(database)

    async def versions(self) -> list[Version]:
        """Newest first."""
        return await self._versions.find().sort("created_at", -1).to_list(None)

    async def provisional_versions(self) -> list[str]:
        """Those that know only their seed words, renamed or not."""
        return await self._versions.distinct("_id", {"training_size": 0})

    async def cleaned_unlike(self, version: str) -> list[str]:
        """The versions that may have set aside a language that `version` reads."""
        described = await self.describe(version)
        if described["method"] == "paper":
            return []
        return await self._versions.distinct(
            "_id", {"cleaning": {"$ne": described.get("cleaning")}}
        )

    async def describe(self, version: str | None) -> Version:
        """None names the active version. Raises UnknownVersion."""
        if version is None:
            version = (await self.require_active())["version"]
        found: Version | None = await self._versions.find_one({"_id": version})
        if found is None:
            raise UnknownVersion(f"no model version {version!r}: see `topicstars models list`")
        return found

    async def load(self, version: str) -> Model:
        """An earlier release's file opens as another version. Raises InvalidModel."""
        return await self._files.load(version)

    async def upgraded(self, version: str) -> str:
        """Store the version that `version` opens as, and give its id. Raises InvalidModel."""
        model = await self.load(version)
        if model.version != version:
            await self.add(model, "upgraded")
        return model.version

    async def upgrade_active(self) -> Active | None:
        """Activate the version that the active one opens as, with its hold, and give that."""
        while seen := await self.active():
            if (await self.describe(seen["version"]))["method"] == "paper":
                break
            if seen["version"] in _UP_TO_DATE:
                break
            try:
                version = await self.upgraded(seen["version"])
            except InvalidModel:
                # The workers report it, and may well serve from their caches.
                break
            if version == seen["version"]:
                _UP_TO_DATE.add(version)
                break
            await self.switch(seen, version, seen["hold"])
        return seen

    async def active(self) -> Active | None:
        active: Active | None = await self._state.find_one(
            {"_id": _ACTIVE}, {"_id": False, "format": False, "returns": False}
        )
        return active

    async def returns(self) -> list[Return]:
        """The latest, oldest first. They make no new version, so `versions` does not show them."""
        state = await self._state.find_one({"_id": _ACTIVE}, ["returns"]) or {}
        return list(state.get("returns", ()))

    async def require_active(self) -> Active:
        if active := await self.active():
            return active
        raise UnknownVersion("no model is active yet: `topicstars status` says what is awaited")

    async def add(
        self, model: Model, origin: Origin, *, parent: str | None = None, note: str | None = None
    ) -> None:
        """Store a version, without activating it. Adding it again mends a damaged file."""
        await self._files.keep(model.version, model.to_bytes())
        description = description_of(model, origin, await server_time(self.database), parent, note)
        if original := await self._original(model):
            # It takes the original's place in the order, which tells a rollback from a step ahead.
            description["created_at"] = original["created_at"] + _INSTANT
            description["origin"], description["parent"] = "upgraded", original["_id"]
        with suppress(DuplicateKeyError):
            await self._versions.insert_one(description)

    async def mend_original(self, model: Model, raw: bytes) -> None:
        """Mend the stored file that `model` was upgraded from. Reviews may be stamped with it."""
        if await self._original(model):
            await self._files.keep(model.stored_as, raw)

    async def switch(
        self, seen: Active | None, version: str, hold: Hold | None, *, above: int = 0
    ) -> Active | None:
        """Activate `version` under the next number, or return None if `seen` is out of date."""
        active: Active = {
            "version": version,
            "activation": max(above, seen["activation"] if seen else 0) + 1,
            "activated_at": await server_time(self.database),
            "hold": hold,
        }
        change: dict[str, Any] = {"$set": {"format": FORMAT, **active}}
        has_served = {"_id": version, "activated_at": {"$ne": None}}
        if seen and seen["version"] != version and await self._versions.count_documents(has_served):
            back = Return(version=version, replaced=seen["version"], at=active["activated_at"])
            change["$push"] = {"returns": {"$each": [back], "$slice": -_MOST_RETURNS}}
        try:
            await self._state.update_one(
                {"_id": _ACTIVE, **(seen or {"activation": 0})}, change, upsert=True
            )
        except DuplicateKeyError:
            return None
        await self._versions.update_one({"_id": version}, {"$currentDate": {"activated_at": True}})
        return active

    async def activate(self, version: str, hold: Hold | None = None) -> Active:
        """Activate a stored version, whichever is active now. Raises InvalidModel."""
        version = await self.upgraded(version)
        while True:
            seen = await self.active()
            if seen and (seen["version"], seen["hold"]) == (version, hold):
                return seen
            if active := await self.switch(seen, version, hold):
                return active

    async def lift(self, hold: Hold) -> None:
        await self._state.update_one({"_id": _ACTIVE, "hold": hold}, {"$set": {"hold": None}})

    async def note_settings(self, version: str | None, effort: Effort | None) -> None:
        """Remember TOPICSTARS_MODEL and TOPICSTARS_EFFORT, so that a restart changes nothing."""
        await self._state.replace_one(
            {"_id": _SETTING}, {"format": FORMAT, "version": version, "effort": effort}, upsert=True
        )

    async def noted_settings(self) -> tuple[str | None, Effort | None]:
        noted = await self._state.find_one({"_id": _SETTING}) or {}
        return noted.get("version"), noted.get("effort")

    async def edit(
        self,
        *,
        rename: Mapping[str, str] | None = None,
        merge: Mapping[str, str | None] | None = None,
        hide: Collection[str] = (),
        show: Collection[str] = (),
        effort: Effort | None = None,
        based_on: str | None = None,
    ) -> Active:
        """Activate `Model.edited` of the active version. Raises InvalidTopics or UnknownVersion.

        `based_on` is the version that the editor saw, so that later edits are not undone.
        """
        base = editable_in(await self.describe(based_on)) if based_on else []
        await self.upgrade_active()
        while True:
            seen = await self.require_active()
            model = await self.load(seen["version"])
            edited = model.edited(rename=rename, merge=merge, hide=hide, show=show, seen=base)
            edited = edited.with_effort(effort) if effort else edited
            is_alike = (edited.topics, edited.subtopics) == (model.topics, model.subtopics)
            if is_alike and edited.settings == model.settings:
                return seen
            await self.add(edited, "edited", parent=model.version)
            if active := await self.switch(seen, edited.version, seen["hold"]):
                return active

    async def _original(self, model: Model) -> Version | None:
        """The stored version that `model` was upgraded from, if there is one."""
        if model.stored_as == model.version:
            return None
        original: Version | None = await self._versions.find_one({"_id": model.stored_as})
        return original
