"""The versions that users choose to serve: by a setting, or by naming one."""

from dataclasses import replace

from topicstars.model import Model
from topicstars.options import Seeds
from topicstars.topic import Topic, carry_edits
from topicstars.training.fitting import provisional_model
from topicstars_services.store.registry import Active, Registry, Version


async def apply_settings(registry: Registry, model: Model | None, seeds: Seeds | None) -> None:
    """Serves TOPICSTARS_MODEL, or a provisional model of TOPICSTARS_TOPICS until one is trained.

    Only a change of setting has an effect, so a restart undoes no rename or rollback.
    """
    if model:
        await registry.add(model, "imported")
    if (version := model.version if model else None) != await registry.noted_setting():
        await (registry.activate(version, "setting") if version else registry.lift("setting"))
        await registry.note_setting(version)
    if seeds:
        await _serve_provisional(registry, seeds)


async def choose(registry: Registry, version: str) -> Active:
    """Activates a version. If a newer one has served, this is a rollback, and it is held."""
    wanted, active = await registry.describe(version), await registry.active()
    if active and active["version"] == version:
        return active
    if active and wanted["origin"] == "trained" and not wanted["activated_at"]:
        wanted = await _with_later_edits(registry, wanted, active)
    is_rollback = any(
        other["activated_at"] and other["created_at"] > wanted["created_at"]
        for other in await registry.versions()
    )
    return await registry.activate(wanted["_id"], "rollback" if is_rollback else None)


async def _serve_provisional(registry: Registry, seeds: Seeds) -> None:
    active = await registry.active()
    if active and (
        active["hold"] or active["version"] not in await registry.provisional_versions()
    ):
        return
    model = provisional_model(seeds)
    if not active or _seeds(await registry.load(active["version"])) != _seeds(model):
        await registry.add(model, "provisional")
        await registry.switch(active, model.version, None)


async def _with_later_edits(registry: Registry, waiting: Version, active: Active) -> Version:
    """A version that waited for approval lacks the renames and merges made since it was trained."""
    model, serving = await registry.load(waiting["_id"]), await registry.describe(active["version"])
    earlier = [Topic.from_json(topic) for topic in serving["topics"]]
    edited = replace(model, topics=carry_edits(model.topics, earlier))
    if edited.topics == model.topics:
        return waiting
    await registry.add(edited, "edited", parent=model.version)
    return await registry.describe(edited.version)


def _seeds(model: Model) -> dict[str, tuple[str, ...]]:
    return {topic.id: topic.seeds for topic in model.topics}
